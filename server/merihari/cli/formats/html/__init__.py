"""One self-contained page for a writer or their editor. It runs no script and fetches nothing."""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from merihari.cli.formats.html.document_view import DocumentView
from merihari.cli.formats.html.elements import Html, join, tag
from merihari.cli.formats.html.outline import outline
from merihari.cli.results import CheckRun, FileResult
from merihari.cli.terminal import emit, visible
from merihari.document.blocks import Kind
from merihari.document.edits import Edit
from merihari.document.redaction import redaction_of, without_invisible
from merihari.messages import _, language
from merihari.rules import RULES
from merihari.rules.finding import Finding, Fix

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""

_CONTEXT = 24  # characters on each side of an edit
_LONGEST_EDIT = 120
_BLOCKS_SHOWN = 8


class _Card(NamedTuple):
    anchor: str
    code: str
    content: Html


class _Article(NamedTuple):
    """One document's parts of the page. They are strings, so that a run of many files keeps no document alive."""

    anchor: str
    name: str
    title: str
    counts: Html
    cards: list[_Card]
    text: Html

    @classmethod
    def of(cls, result: FileResult, anchor: str) -> "_Article":
        view, name = DocumentView(result, anchor), visible(result.source.name)
        counts = (
            _count(_("Pairs checked"), len(result.verdicts)),
            _count(_("Findings"), len(result.findings), "findings"),
            _count(_("Highlights"), len(result.highlights)),
        )
        cards = [
            _Card(f"{anchor}-f{number}", finding.code, _card(view, number, finding))
            for number, finding in enumerate(result.findings, 1)
        ]
        text = join(
            _section(_("Outline"), outline(view)),
            _section(_("Document"), view.whole()),
        )
        return cls(anchor, name, view.redaction.title() or name, tag("dl", *counts), cards, text)

    def header(self) -> Html:
        return tag("header", tag("p.path", self.name), tag("h1", self.title, lang="ja"), self.counts)

    def folded(self) -> Html:
        """A browser opens it when a link leads inside."""
        names = tag("span", tag("b", self.title, lang="ja"), tag("span.path", self.name))
        return tag("details.document", tag("summary", names, self.counts), self.text)


def write_html(run: CheckRun) -> None:
    articles = [_Article.of(result, f"d{number}") for number, result in enumerate(run, 1)]
    report = _("Merihari report")
    body = tag(
        "body",
        tag("header.masthead", tag("b", report), tag("span", run.summary())),
        *(tag("p.error", visible(error)) for error in run.errors),
        *(tag("p.error", visible(str(each))) for each in run.not_read),
        tag("main", *_main(articles)),
        tag("footer", _("These are suggestions. Read both ways, and take only those that you agree with.")),
    )
    styles = Html(files(__name__).joinpath("report.css").read_text("utf-8"))
    title = f"{articles[0].title} - {report}" if len(articles) == 1 else report
    head = tag("head", Html(_HEAD), tag("title", title), tag("style", styles))
    emit(f"<!doctype html>\n{tag('html', head, body, lang=language())}\n".encode())


def _main(articles: Sequence[_Article]) -> Iterator[Html]:
    """Findings come first. Of several files, the full texts follow all the findings, folded away."""
    cards = [card for article in articles for card in article.cards]
    linked = {card.anchor: _linked(cards, index) for index, card in enumerate(cards)}

    def findings(article: _Article) -> Html:
        return _section(_("Findings"), *(linked[card.anchor] for card in article.cards))

    if len(articles) == 1:
        yield tag("article", articles[0].header(), findings(articles[0]), articles[0].text)
        return
    with_findings = [article for article in articles if article.cards]
    if with_findings:
        yield tag("nav.index", _by_rule(cards), _by_file(with_findings))
    yield from (tag("article", article.header(), findings(article), id=article.anchor) for article in with_findings)
    if articles:
        yield tag("article.documents", _section(_("Full texts"), *(article.folded() for article in articles)))


def _linked(cards: Sequence[_Card], index: int) -> Html:
    steps = tag(
        "p.steps",
        tag("a", _("Previous"), href=f"#{cards[index - 1].anchor}", rel="prev") if index else "",
        tag("span", f"{index + 1:,} / {len(cards):,}"),
        tag("a", _("Next"), href=f"#{cards[index + 1].anchor}", rel="next") if index + 1 < len(cards) else "",
    )
    return tag("div.finding", steps if len(cards) > 1 else "", cards[index].content, id=cards[index].anchor)


def _by_rule(cards: Sequence[_Card]) -> Html:
    rows = []
    for code, rule in RULES.items():
        if own := [card for card in cards if card.code == code]:
            name = tag("a", tag("code", code), href=f"#{own[0].anchor}")
            rows.append((join(name, " ", _(rule.summary)), len(own)))
    return _table(_("Rule"), rows)


def _by_file(articles: Sequence[_Article]) -> Html:
    return _table(_("File"), [(tag("a", each.name, href=f"#{each.anchor}"), len(each.cards)) for each in articles])


def _table(heading: str, rows: Sequence[tuple[Html, int]]) -> Html:
    cells = (tag("tr", tag("td", label), tag("td.findings", f"{count:,}")) for label, count in rows)
    return tag("table", tag("tr", tag("th", heading), tag("th", _("Findings"))), *cells)


def _section(heading: str, *content: Html) -> Html:
    return tag("section", tag("h2", heading), *content) if any(content) else Html()


def _count(label: str, number: int, style: str = "") -> Html:
    return tag(f"div.{style if number else ''}", tag("dt", label), tag("dd", f"{number:,}"))


def _card(view: DocumentView, number: int, finding: Finding) -> Html:
    """A finding's reason, the text that it is about, and what each fix would make of it."""
    document, first_fix = view.document, next(iter(finding.fixes), None)
    reason = tag(
        "h3",
        tag("span.badge", str(number)),
        tag("span", view.message(finding)),
        tag("a", view.place(finding.span[0]), href=view.link(max(document.block_at(finding.span[0]), 0))),
    )
    rule = tag("p.rule", tag("code", finding.code), " ", _(RULES[finding.code].summary))
    new_order = first_fix.new_order if first_fix else ()
    related = {document.block_at(each.span[0]) for each in finding.related_here} - {-1}
    blocks = sorted(new_order or {*finding.blocks, *related})
    before = tag("div.before", tag("h4", _("As written")), *_paragraphs(view, blocks, new_order))
    fixes = () if view.redaction.is_hidden(finding.span) else finding.fixes  # an edit may quote the text
    after = [_fixed(view, fix) for fix in fixes if fix.new_order or fix.edits]
    return join(
        reason, rule, *_elsewhere(finding), tag("div.orders", before, tag("div.after", *after) if after else "")
    )


def _elsewhere(finding: Finding) -> Iterator[Html]:
    """The places in other chapters, each with its words."""
    for span, note, chapter in finding.related:
        if chapter and not (redaction := redaction_of(chapter.document)).is_hidden(span):
            document = redaction.document
            place = chapter._replace(document=document).place(span[0])
            words = _shortened(document.written(document.block_at(span[0])), _LONGEST_EDIT)
            yield tag("p.rule", visible(f"{note} ({place}): "), tag("q", words, lang="ja"))


def _fixed(view: DocumentView, fix: Fix) -> Html:
    title = tag("h4", fix.title)
    if fix.new_order:
        return join(title, *_paragraphs(view, fix.new_order, fix.new_order))
    return join(title, tag("div.paragraph.edited", *_edited(view.document.source, sorted(fix.edits)), lang="ja"))


def _paragraphs(view: DocumentView, blocks: Sequence[int], new_order: Sequence[int]) -> Iterator[Html]:
    """The paragraph that travels furthest has its own colour. Those that it passes are cut short, if they are many."""
    old_order = sorted(new_order)
    moved = max(old_order, key=lambda block: abs(new_order.index(block) - old_order.index(block)), default=None)
    for place, block in enumerate(blocks):
        skipped = view.document.blocks[blocks[place - 1] + 1 : block] if 0 < place < _BLOCKS_SHOWN - 1 else ()
        if any(each.kind is Kind.PARAGRAPH for each in skipped):
            yield tag("p.gap", "⋮")
        if view.redaction.is_hidden(view.document.blocks[block].span):
            yield tag("p.gap", _("(hidden text)"))
        elif place < _BLOCKS_SHOWN - 1 or place == len(blocks) - 1:
            kind = "first" if block == moved else "second.brief" if len(blocks) > 3 else "second"
            yield tag(f"div.paragraph.{kind}", view.block(block), lang="ja")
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
