"""Breaks of one paragraph into two that tear nothing, and change nothing else that a reader sees."""

from merihari.document.blocks import Block, Document, Kind, Syntax, per_document
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit, apply
from merihari.document.enclosures import enclosures
from merihari.document.prose import Mark
from merihari.patterns import lazy_regex

_LINE_END = lazy_regex(r"\r\n?|\n")
_INDENT = lazy_regex(r"[ \t　]*")
_CLOSER = lazy_regex(r"[\]})］》]|</")


def break_before(document: Document, index: int, position: int) -> Edit | None:
    """Start a new paragraph at this position in the prose of paragraph `index`. None if that is unsafe."""
    block = document.blocks[index]
    if index in _enclosed_blocks(document) or not (gap := _gap(document.source, block, position)):
        return None
    line_ends, indent = _separator(document, index)
    # Read alone, a paragraph that its container indents would be code or a quotation.
    alone = Edit(gap[0] - block.start, gap[1] - block.start, line_ends + indent.lstrip(" \t"))
    is_safe = _reads_the_same(document.source[block.start : block.end], document.syntax, alone)
    return Edit(*gap, line_ends + indent) if is_safe else None


@per_document
def _enclosed_blocks(document: Document) -> frozenset[int]:
    """Those in a quotation or in markup that opens in running text. A container holds any number of paragraphs."""
    inside: set[int] = set()
    reached = 0
    for first, last, *_ in sorted(enclosures(document)):
        if document.blocks[first].kind is Kind.PARAGRAPH:
            inside.update(range(max(first, reached), last + 1))
            reached = max(reached, last)
    return frozenset(inside)


def _gap(source: str, block: Block, position: int) -> tuple[int, int] | None:
    """The blank space that the break replaces. Notes and closing markup stay before it, and opening markup after."""
    prose = block.prose[0]
    last = len(prose.text[:position].rstrip()) - 1
    before, after = int(prose.marks[last]), int(prose.marks[position])
    start, end = block.start + int(prose.ends[last]), block.start + int(prose.starts[position])
    between = source[start:end]
    if (before and after) or after & Mark.OPAQUE or (after and _CLOSER.search(between)):
        return None
    if after:
        end -= len(between.lstrip())
    else:
        start += len(between.rstrip())
    is_opaque = any(opens < end - block.start and start - block.start < closes for opens, closes in prose.opaque)
    return None if is_opaque else (start, end)


def _separator(document: Document, index: int) -> tuple[str, str]:
    """The line ends and the indent with which this writer parts paragraphs."""
    source, blocks, block = document.source, document.blocks, document.blocks[index]
    line = document.line_starts[document.line_at(block.start) - 1]
    line += source.startswith("\ufeff", line)
    indent = found[0] if (found := _INDENT.match(source, line)) else ""
    nearest = _LINE_END.search(source, block.start) or _LINE_END.search(source, max(line - 2, 0))
    line_end = nearest[0] if nearest else "\n"
    if not document.syntax.line_break_ends_paragraph:
        return line_end * 2, indent
    gaps = [
        len(_LINE_END.findall(source, blocks[at].end, blocks[at + 1].start))
        for at in (index - 1, index)
        if 0 <= at < len(blocks) - 1 and blocks[at].kind is blocks[at + 1].kind
    ]
    is_wrapped = bool(_LINE_END.search(source, block.start, block.end))
    is_tight = min(gaps) == 1 if gaps else bool(indent)
    return line_end * (1 if is_tight and (indent or not is_wrapped) else 2), indent


@cached_by_text
def _reads_the_same(paragraph: str, syntax: Syntax, edit: Edit) -> bool:
    whole, broken = syntax.read(paragraph), syntax.read(apply(paragraph, [edit]))
    is_parted = all(block.end <= edit.start or block.start >= edit.start for block in broken.blocks)
    are_paragraphs = all(block.kind is Kind.PARAGRAPH for block in broken.blocks)
    return (
        is_parted
        and are_paragraphs
        and _marked_characters(whole) == _marked_characters(broken)
        and not enclosures(broken)
    )


def _marked_characters(document: Document) -> list[tuple[str, int]]:
    runs = (prose for block in document.blocks for prose in block.prose)
    return [each for prose in runs for each in zip(prose.text, prose.marks.tolist(), strict=True) if each[0].strip()]
