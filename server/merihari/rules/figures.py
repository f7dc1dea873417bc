"""A manuscript's figures and tables, whether their numbers are typed or assigned, and which of them it cites."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from merihari.discourse.figures import TypedNumber, typed_numbers
from merihari.document.blocks import Document, Kind, nonempty, per_document
from merihari.document.hidden import is_in_comment
from merihari.document.labels import Label, labels
from merihari.document.prose import Span
from merihari.patterns import lazy_regex

EXHIBITS = {Kind.IMAGE: "図", Kind.TABLE: "表"}

_TO = lazy_regex(r"[\s}>`~]*?(?:[〜～]|から|\$\\sim\$|--|-)[^。、，,]{0,24}")


class Typed(NamedTuple):
    block: int
    span: Span
    numeral: Span
    number: TypedNumber

    @property
    def value(self) -> int:
        return self.number.numbers.start


class Named(NamedTuple):
    block: int
    span: Span
    name: str
    key: tuple[str, object]  # with its file, where a name holds only there

    @property
    def keys(self) -> tuple[tuple[str, object], ...]:
        """Those by which a label may be cited, from its own file or another."""
        return self.key, (self.key[0], None)


class Figure(NamedTuple):
    block: int
    span: Span  # of its number, its label or else its caption
    kind: str  # 図, 表 or 図表
    is_cited: bool


@per_document
def typed_captions(document: Document) -> list[Typed]:
    """A picture's text and the line below it may both give the number."""
    found: list[Typed] = []
    for each in _typed(document):
        last = found[-1] if found else None
        is_again = last and last.number[:3] == each.number[:3] and _is_one_exhibit(document, last.block, each.block)
        if each.number.is_caption and not is_again:
            found.append(each)
    return found


@per_document
def typed_citations(document: Document) -> list[Typed]:
    return [each for each in _typed(document) if not each.number.is_caption]


@per_document
def _typed(document: Document) -> list[Typed]:
    def placed(index: int, span: Span) -> Span:
        return document.blocks[index].start + span[0], document.blocks[index].start + span[1]

    every = (
        Typed(index, placed(index, each.span), placed(index, each.numeral), each)
        for index, own in nonempty(typed_numbers(document))
        for each in own
    )
    return [each for each in every if not is_in_comment(document, each.span[0])]


def _is_one_exhibit(document: Document, first: int, last: int) -> bool:
    return last - first <= 1 and sum(block.kind in EXHIBITS for block in document.blocks[first : last + 1]) == 1


def named(document: Document, role: str) -> list[Named]:
    return _named(document).get(role, [])


@per_document
def _named(document: Document) -> dict[str, list[Named]]:
    def placed(index: int, label: Label) -> Named:
        file, base = document.origin(index)[0], document.blocks[index].start
        other_file, _bar, name = label.name.rpartition("|") if file.syntax.labels_are_local else ("", "", label.name)
        key = "".join(name.lower().split()), file if file.syntax.labels_are_local and not other_file else None
        return Named(index, (base + label.span[0], base + label.span[1]), label.name, key)

    found: dict[str, list[Named]] = {}
    for index, own in nonempty(labels(document)):
        for label in own:
            found.setdefault(label.role, []).append(placed(index, label))
    return found


@per_document
def figures(document: Document) -> list[Figure]:
    """Those that have a number."""
    citations = [each.number for each in typed_citations(document)]
    cited = {(*each.series, number) for each in citations for number in each.numbers}
    typed = [
        Figure(each.block, each.span, each.number.kind, (*each.number.series, each.value) in cited)
        for each in typed_captions(document)
    ]
    return typed + list(_labelled(document, cited))


def _labelled(document: Document, typed: set[tuple[str, str, int]]) -> Iterator[Figure]:
    by_block: dict[int, list[Named]] = {}
    for each in (*named(document, "label"), *named(document, "caption")):
        if document.blocks[each.block].kind in EXHIBITS:
            by_block.setdefault(each.block, []).append(each)
    cited = {each.key for role in ("cites", "may_cite") for each in named(document, role)} | _in_ranges(document)
    captions, counts = Counter(each.block for each in named(document, "caption")), Counter[str]()
    by_chapter = {kind for kind, prefix, _number in typed if prefix}  # whose numbers cannot be told by counting
    for index, own in sorted(by_block.items()):
        kind = EXHIBITS[document.blocks[index].kind]
        numbers = range(counts[kind] + 1, counts[kind] + 1 + (captions[index] or 1))
        counts[kind] = numbers[-1]
        is_typed = kind in by_chapter or any((kind, "", number) in typed for number in numbers)
        has_label = len(own) > captions[index]
        if has_label or document.is_whole:  # or else a file that is not read may hold its label
            yield Figure(index, own[0].span, kind, is_typed or any(not cited.isdisjoint(each.keys) for each in own))


def _in_ranges(document: Document) -> set[tuple[str, object]]:
    """The labels that lie between two that are cited as the ends of a range."""
    keys = [each.key for each in named(document, "label")]
    places, found = {key: at for at, key in enumerate(keys)}, set()
    for first, last in pairwise(named(document, "cites")):
        if first.key in places and last.key in places and _TO.fullmatch(document.source, first.span[1], last.span[0]):
            found.update(keys[places[first.key] : places[last.key]])
    return found
