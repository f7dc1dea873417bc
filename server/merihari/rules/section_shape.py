"""A section is empty, a level of heading is skipped, or the closing section sits under a topic."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from merihari.document.blocks import Document, Kind, per_chapter
from merihari.document.edits import Edit
from merihari.document.enclosures import enclosures
from merihari.document.prose import Mark
from merihari.messages import _, ngettext, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.outline import headings, parents
from merihari.rules.rule import Context, Rule

CODE = "section-shape"

_MOST_EMPTY = 1 / 4  # of a file's sections. With more, the draft is still a plan
_MOST_SKIPS = 2  # sections that skip the same level

_NUMBER = r"[\W\d]*+(?:第?[\d一二三四五六七八九十]++[章節]\W*+)?"
_SUMS_UP = "まとめ|おわりに|終わりに|最後に|さいごに|結び|むすび|結論|あとがき"
_CLOSING = lazy_regex(rf"{_NUMBER}(?:{_SUMS_UP})(?:と[^、。]{{1,8}})?\W*+")
_ANY_SUMMARY = lazy_regex(_SUMS_UP)
_BACK_MATTER = lazy_regex(
    rf"{_NUMBER}(?:参考|参照|文献|引用|関連[記リ]|謝辞|脚注|注釈|出典|索引|目次|付録|リンク|(?i:references?|toc|contents|bibliography))"
)
# A divider, a name of code that shares the next one's text, or a line that says all that it has to.
_NEEDS_NO_TEXT = lazy_regex(r"\A(?:[\W_]*+\Z|\W{3})|[:：] ?\S|[。！!]\Z")


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    are_sections = _are_sections(document)
    sections = [index for index in headings(document) if are_sections[index]]
    pages = document.page_starts()
    for _file, own in groupby(sections, lambda index: document.origin(index)[0]):
        yield from _empty(document, list(own))
    yield from _skipped(document, sections)
    for _page, own in groupby(sections, lambda index: bisect_right(pages, index)):
        yield from _nested_closing(document, list(own))


@per_chapter
def _are_sections(document: Document) -> list[bool]:
    """A line that only looks like a heading may be a label or a subtitle, and one in a box is the box's title."""
    found = [False] * len(document.blocks)
    for index in headings(document):
        block = document.blocks[index]
        found[index] = bool(block.prose) and document.syntax.has_marked_level(document, block)
    for first, last, *_rest in enclosures(document) if any(found) else ():
        is_box = document.blocks[first].kind in (Kind.EDGE, Kind.MARKUP) and "merihari-" not in document.shown(first)
        if is_box and sum(found[first:last]) < sum(found) / 2:
            found[first:last] = [False] * (last - first)
    return found


def _empty(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    """The last heading of a file is still to be written under."""
    levels = headings(document)
    empty = [
        one
        for one, other in pairwise(sections)
        if other == one + 1 and levels[other] <= levels[one] and document.touches_next(one)
    ]
    for index in empty if len(empty) <= max(len(sections) * _MOST_EMPTY, 1) else ():
        text, marks = document.blocks[index].prose[0].text, document.blocks[index].prose[0].marks
        if (marks & Mark.LINK.value).all():
            continue
        if text != document.origin(index)[0].title and not _BACK_MATTER.match(text) and not _NEEDS_NO_TEXT.search(text):
            message = _("The section “{heading}” is empty.").format(heading=document.written(index))
            yield _finding(document, index, message)._replace(waits_for_writer=True)


def _skipped(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    """A writer who skips a level by habit, or for a label that keeps coming, has chosen the heading for its size."""
    levels, above, known = headings(document), parents(document), set(sections)
    steps: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index in sections:
        if above[index] in known:
            steps[levels[above[index]], levels[index]].append(index)
    for (outer, inner), found in steps.items():
        if inner > outer + 1 and (outer, outer + 1) in steps:
            groups = [list(own) for _parent, own in groupby(found, above.__getitem__)]
            texts = Counter(document.shown(index) for index in sections if levels[index] == inner)
            if len(groups) <= _MOST_SKIPS and all(texts[document.shown(index)] == 1 for index in found):
                for own in groups:
                    message = _("This heading skips a level under “{parent}”.")
                    yield _too_deep(
                        document, own, message.format(parent=document.written(above[own[0]])), outer + 1 - inner
                    )


def _nested_closing(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    above, levels = parents(document), headings(document)
    body = [index for index in sections if not _BACK_MATTER.match(document.shown(index))]
    if not body or not _CLOSING.fullmatch(document.shown(index := body[-1])) or (parent := above[index]) not in body:
        return
    topics = [at for at in body if above[at] == above[parent] and document.shown(at) != document.title]
    if parent in topics[1:] and not any(_ANY_SUMMARY.search(document.shown(at)) for at in body[:-1]):
        message = _("“{heading}” closes the whole text, but stands under “{parent}”.")
        message = message.format(heading=document.written(index), parent=document.written(parent))
        yield _too_deep(document, [index], message, levels[parent] - levels[index])


def _too_deep(document: Document, found: Sequence[int], message: str, by: int) -> Finding:
    edits = [_relevelled(document, at, by) for index in found for at in _with_subheadings(document, index)]
    title = ngettext("Promote the heading", "Promote the {count} headings", len(found)).format(count=len(found))
    return _finding(document, found[0], message)._replace(
        related=(Related(document.blocks[parents(document)[found[0]]].span, _("The heading above it")),),
        fixes=(Fix(title, tuple(filter(None, edits))),) if all(edits) else (),
    )


def _with_subheadings(document: Document, index: int) -> list[int]:
    later, above = (at for at in headings(document) if at > index), parents(document)
    return [index, *(at for at in takewhile(lambda at: above[at] >= index, later) if _are_sections(document)[at])]


def _relevelled(document: Document, index: int, by: int) -> Edit | None:
    file, own = document.origin(index)
    edit, shift = file.syntax.relevel(file, file.blocks[own], by), document.blocks[index].start - file.blocks[own].start
    return edit and Edit(edit.start + shift, edit.end + shift, edit.text)


def _finding(document: Document, index: int, message: str) -> Finding:
    return Finding(CODE, document.blocks[index].span, message, (index,), (Fingerprint.of(CODE, document.shown(index)),))


RULE = Rule(
    CODE,
    translatable("A section is empty or at the wrong level"),
    translatable(
        "A heading has nothing under it, a level of heading is skipped, or a final まとめ or おわりに sits under a topic."
    ),
    _check,
    concerns=(),
    reads_whole_book=True,
)
