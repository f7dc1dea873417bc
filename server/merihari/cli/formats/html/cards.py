"""A finding of any rule: its reason, the text that it is about, and what each fix would make of it."""

from collections.abc import Iterator, Sequence

from merihari.cli.formats.html.elements import Html, join, tag, without_invisible
from merihari.cli.formats.html.manuscript import Manuscript
from merihari.document.edits import Edit
from merihari.messages import _
from merihari.rules import RULES
from merihari.rules.finding import Finding, Fix

_CONTEXT = 24  # characters on each side of an edit
_LONGEST_EDIT = 120
_BLOCKS_SHOWN = 8


def card(manuscript: Manuscript, number: int, finding: Finding) -> Html:
    """Without its links to the findings before and after, which may be in other documents."""
    document, first_fix = manuscript.document, next(iter(finding.fixes), None)
    reason = tag(
        "h3",
        tag("span.badge", str(number)),
        tag("span", manuscript.message(finding)),
        tag("a", manuscript.place(finding.span[0]), href=manuscript.link(max(document.block_at(finding.span[0]), 0))),
    )
    rule = tag("p.rule", tag("code", finding.code), " ", _(RULES[finding.code].summary))
    new_order = first_fix.new_order if first_fix else ()
    related = {document.block_at(each.span[0]) for each in finding.related} - {-1}
    blocks = sorted(new_order or {*finding.blocks, *related})
    before = tag("div.before", tag("h4", _("As written")), *_paragraphs(manuscript, blocks, new_order))
    fixes = () if manuscript.published.is_hidden(finding.span) else finding.fixes  # an edit may quote the text
    after = [_fixed(manuscript, fix) for fix in fixes if fix.new_order or fix.edits]
    return join(reason, rule, tag("div.orders", before, tag("div.after", *after) if after else ""))


def _fixed(manuscript: Manuscript, fix: Fix) -> Html:
    title = tag("h4", fix.title)
    if fix.new_order:
        return join(title, *_paragraphs(manuscript, fix.new_order, fix.new_order))
    return join(title, tag("div.paragraph.edited", *_edited(manuscript.document.source, sorted(fix.edits)), lang="ja"))


def _paragraphs(manuscript: Manuscript, blocks: Sequence[int], new_order: Sequence[int]) -> Iterator[Html]:
    """The paragraph that travels furthest has its own colour. Those that it passes are cut short, if they are many."""
    old_order = sorted(new_order)
    moved = max(old_order, key=lambda block: abs(new_order.index(block) - old_order.index(block)), default=None)
    for place, block in enumerate(blocks):
        if manuscript.published.is_hidden(manuscript.document.blocks[block].span):
            yield tag("p.gap", _("(hidden text)"))
        elif place < _BLOCKS_SHOWN - 1 or place == len(blocks) - 1:
            kind = "first" if block == moved else "second.brief" if len(blocks) > 3 else "second"
            yield tag(f"div.paragraph.{kind}", manuscript.block(block), lang="ja")
        elif place == _BLOCKS_SHOWN - 1:
            yield tag("p.gap", "⋮")


def _edited(source: str, edits: Sequence[Edit]) -> Iterator[str]:
    """The source around the edits, since a fix may change nothing but markup."""
    lead = source[max(edits[0].start - _CONTEXT - 1, 0) : edits[0].start].rpartition("\n")[2]
    yield lead if len(lead) <= _CONTEXT else f"…{lead[1:]}"
    for edit, following in zip(edits, [*edits[1:], None], strict=True):
        if edit.end > edit.start:
            yield tag("del", _shortened(source[edit.start : edit.end], _LONGEST_EDIT))
        if edit.text:
            yield tag("ins", _shortened(edit.text, _LONGEST_EDIT).replace("\r\n", "\n").replace("\n", "↵\n"))
        if following:
            yield _shortened(source[edit.end : following.start], 2 * _CONTEXT)
    tail = source[edits[-1].end : edits[-1].end + _CONTEXT + 1].partition("\n")[0].rstrip()
    yield tail if len(tail) <= _CONTEXT else f"{tail[:-1]}…"


def _shortened(text: str, length: int) -> str:
    text = without_invisible(text)
    return text if len(text) <= length else f"{text[: length // 2]} … {text[-length // 2 :]}"
