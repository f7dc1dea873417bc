"""Whether so little of a document is read as prose that having no findings says nothing about it."""

from collections import Counter
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_document
from merihari.document.hidden import hidden_in
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex

_JAPANESE = lazy_regex("[ぁ-ゖァ-ヺー一-鿿々]+")
_LEAST_SHARE_READ = 0.25
_MOST_IN_ONE_BLOCK = 1 / 3
# In characters. Fewer are a caption, or a word quoted in an English text, and no surprise.
_FEWEST_OF_ALL, _FEWEST_UNREAD, _FEWEST_SWALLOWED = 15, 40, 60
_FEWEST_IN_A_BOX = 3  # paragraphs

_NO_PROSE = translatable("It has no Japanese prose, so nothing was checked.")
_MARKUP = translatable("markup that is unknown or not closed")
_HOLDERS = {
    Kind.TABLE: translatable("tables"),
    Kind.CODE: translatable("code"),
    Kind.MATH: translatable("equations"),
    Kind.IMAGE: translatable("figures or text boxes"),
    Kind.LINK: translatable("links"),
    Kind.NOTE: translatable("footnotes"),
    Kind.FOREIGN: translatable("paragraphs that are not Japanese"),
}


class Unread(NamedTuple):
    reason: str
    offset: int | None  # where the most Japanese text is passed over. None if the document has none to read


@per_document
def unread(document: Document) -> Unread | None:
    """None if it is read well enough."""
    if reason := document.syntax.not_read(document):
        return Unread(reason, 0)
    read = sum(_read(document))
    missed = dict(nonempty(passed_over(document)))
    total = read + sum(missed.values())
    is_little = read < total * _LEAST_SHARE_READ and total - read >= (_FEWEST_UNREAD if read else _FEWEST_OF_ALL)
    swallowing = {index: count for index, count in missed.items() if _swallows(document, index, count, total)}
    if not (is_little or swallowing):
        return _in_one_box(document, read) if read else Unread(_(_NO_PROSE), None)
    missed = missed if is_little else swallowing
    by_holder: Counter[str] = Counter()
    for index, count in missed.items():
        by_holder[_holder(document.blocks[index])] += count
    holder = by_holder.most_common(1)[0][0]
    largest = max((index for index in missed if _holder(document.blocks[index]) == holder), key=missed.__getitem__)
    offset = document.blocks[largest].start
    place = document.syntax.place(document, offset)
    where = _(holder)
    reason = _(
        "Only {read:,} of its {total:,} Japanese characters were read as prose. Most of the rest is in "
        "{where}, as at {place}, and was not checked."
    ).format(read=read, total=total, where=where, place=place)
    return Unread(reason, offset)


def _swallows(document: Document, index: int, count: int, total: int) -> bool:
    """One unknown environment, or a fence that is never closed, holds much of the text."""
    if count < max(total * _MOST_IN_ONE_BLOCK, _FEWEST_SWALLOWED):
        return False
    block = document.blocks[index]
    is_last_code = block.kind is Kind.CODE and index == len(document.blocks) - 1
    is_unclosed = (
        is_last_code and document.source.count(document.source[block.start : block.start + 3], *block.span) == 1
    )
    return is_unclosed or block.kind in (Kind.MARKUP, Kind.QUOTE)


def _in_one_box(document: Document, read: int) -> Unread | None:
    """A whole chapter may be wrapped in one for its layout."""
    counts = _read(document)
    block = document.blocks[counts.index(most := max(counts))]
    if block.kind is not Kind.QUOTE or len(block.prose) < _FEWEST_IN_A_BOX or read - most >= read * _LEAST_SHARE_READ:
        return None
    place = document.syntax.place(document, block.start)
    reason = _(
        "Most of its prose is in the quotation or box at {place}, where the order of paragraphs is not checked."
    ).format(place=place)
    return Unread(reason, block.start)


def _holder(block: Block) -> str:
    return _HOLDERS.get(block.kind, _MARKUP)


@per_block
def _read(document: Document, block: Block) -> int:
    return sum(_count(prose.text) for prose in block.prose)


@per_block
def passed_over(document: Document, block: Block) -> int:
    """Its Japanese characters, if it has no prose. Front matter and comments are for no reader, so are not missed."""
    if block.prose or block.kind is Kind.MATTER:
        return 0
    comments = hidden_in(document, block) if block.kind is Kind.MARKUP else []
    return _count(document.source[block.start : block.end]) - sum(_count(document.source[a:b]) for a, b in comments)


def _count(text: str) -> int:
    return sum(map(len, _JAPANESE.findall(text)))
