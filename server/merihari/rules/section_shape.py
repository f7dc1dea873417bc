"""A section is empty, a level of heading is skipped, or the closing section sits under a topic."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile

from merihari.document.blocks import Block, Document, Kind, nonempty, per_block
from merihari.document.edits import Edit
from merihari.document.enclosures import enclosures
from merihari.document.outline import title_heading
from merihari.document.prose import Mark
from merihari.messages import _, ngettext, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.outline import parents
from merihari.rules.rule import Context, Rule

CODE = "section-shape"

_MOST_EMPTY = 1 / 4  # of a file's sections. With more, the draft is still a plan
_FEWEST_ALIKE = 2  # chapters that show where a summary goes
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
    sections, pages = [index for index, _title in nonempty(_titles(document))], document.page_starts()
    yield from _empty(document, sections)
    yield from _skipped(document, sections)
    yield from _odd_summaries(document, sections)
    for start, stop in pairwise([0, *pages, len(document.blocks)]):
        yield from _nested_closing(document, sections[bisect_left(sections, start) : bisect_left(sections, stop)])


@per_block
def _titles(document: Document, block: Block) -> str:
    """Of a section's heading. A line that only looks like one may be a label or a subtitle."""
    is_marked = block.kind is Kind.HEADING and block.prose and document.syntax.has_marked_level(document, block)
    return block.prose[0].shown() if is_marked else ""


def _is_in_a_box(document: Document, index: int) -> bool:
    """Then it is the box's title, at whatever level looks best. A wrapper around most of the file is no box."""
    file, own = document.origin(index)
    around = (each for each in enclosures(file) if each.first_block <= own < each.last_block)
    boxes = (each for each in around if file.blocks[each.first_block].kind in (Kind.EDGE, Kind.MARKUP))
    return any(
        2 * (last - first) < len(file.blocks) and opener != "merihari-disable" for first, last, opener, _at in boxes
    )


def _empty(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    """The last heading of a file is still to be written under."""
    levels = document.levels
    empty = [
        one
        for one, other in pairwise(sections)
        if other == one + 1 and levels[other] <= levels[one] and document.touches_next(one)
    ]
    for file, group in groupby(empty, lambda index: document.origin(index)[0]):
        own = list(group)
        for index in own if len(own) <= max(len(file.levels) * _MOST_EMPTY, 1) else ():
            title, is_link = _titles(document)[index], (document.blocks[index].prose[0].marks & Mark.LINK.value).all()
            needs_no_text = is_link or title == file.title or _BACK_MATTER.match(title) or _NEEDS_NO_TEXT.search(title)
            if not needs_no_text and not _is_in_a_box(document, index) and not _is_in_a_box(document, index + 1):
                message = _("The section “{heading}” is empty.").format(heading=document.written(index))
                yield _finding(document, index, message)._replace(waits_for_writer=True)


def _skipped(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    """A writer who skips a level by habit, or for a label that keeps coming, has chosen the heading for its size."""
    levels, above, known = document.levels, parents(document), set(sections)
    steps: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index in sections:
        if above[index] in known:
            steps[levels[above[index]], levels[index]].append(index)
    for (outer, inner), every in steps.items():
        if inner > outer + 1 and (outer, outer + 1) in steps:
            found = [at for at in every if not _is_in_a_box(document, at) and not _is_in_a_box(document, above[at])]
            groups = [list(own) for _parent, own in groupby(found, above.__getitem__)]
            texts = Counter(_titles(document)[index] for index in sections if levels[index] == inner)
            if len(groups) <= _MOST_SKIPS and all(texts[_titles(document)[index]] == 1 for index in found):
                for own in groups:
                    message = _("This heading skips a level under “{parent}”.")
                    yield _too_deep(
                        document, own, message.format(parent=document.written(above[own[0]])), outer + 1 - inner
                    )


def _nested_closing(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    above, titles = parents(document), _titles(document)
    index = next((at for at in reversed(sections) if not _BACK_MATTER.match(titles[at])), None)
    if index is None or not _CLOSING.fullmatch(titles[index]) or (parent := above[index]) not in sections:
        return
    topics = [at for at in sections if above[at] == above[parent] and at != title_heading(document)]
    is_the_only_one = not any(_ANY_SUMMARY.search(titles[at]) for at in sections if at < index)
    if parent in topics[1:] and is_the_only_one and not any(_is_in_a_box(document, at) for at in (index, parent)):
        message = _("“{heading}” closes the whole text, but stands under “{parent}”.")
        message = message.format(heading=document.written(index), parent=document.written(parent))
        yield _too_deep(document, [index], message, document.levels[parent] - document.levels[index])


def _odd_summaries(document: Document, sections: Sequence[int]) -> Iterator[Finding]:
    """The summary that each chapter has is a level deeper in one."""
    levels, by_title = document.levels, defaultdict(list)
    for index, following in zip(sections, [*sections[1:], None], strict=False):
        if _ANY_SUMMARY.search(title := _titles(document)[index]):
            by_title[title].append((index, 0 if following is None else levels[following]))
    for same in by_title.values():
        usual = min(levels[index] for index, _next in same)
        deeper = [pair for pair in same if levels[pair[0]] > usual]
        if len(deeper) == 1 and len(same) > _FEWEST_ALIKE and deeper[0][1] < usual:
            index = deeper[0][0]
            if levels.get(parent := parents(document)[index], 0) >= usual and not _is_in_a_box(document, index):
                message = _(
                    "“{heading}” stands under “{parent}”, but in the other chapters it is a section of its own."
                )
                message = message.format(heading=document.written(index), parent=document.written(parent))
                yield _too_deep(document, [index], message, usual - levels[index])


def _too_deep(document: Document, found: Sequence[int], message: str, by: int) -> Finding:
    edits = [_relevelled(document, at, by) for index in found for at in _with_subheadings(document, index)]
    title = ngettext("Promote the heading", "Promote the headings", len(found))
    return _finding(document, found[0], message)._replace(
        related=(Related(document.blocks[parents(document)[found[0]]].span, _("The heading above it")),),
        fixes=(Fix(title, tuple(filter(None, edits))),) if all(edits) else (),
    )


def _with_subheadings(document: Document, index: int) -> list[int]:
    later, above = (at for at in document.levels if at > index), parents(document)
    return [index, *(at for at in takewhile(lambda at: above[at] >= index, later) if _titles(document)[at])]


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
        "A heading has nothing under it, a level of heading is skipped, "
        "or a final まとめ or おわりに sits under a topic."
    ),
    _check,
    concerns=(),
    reads_whole_book=True,
)
