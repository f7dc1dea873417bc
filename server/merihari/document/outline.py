"""A document as a tree: its sections by their headings, and its units within them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.units import unit_from


@dataclass(eq=False)
class Entry:
    """A unit, or a heading with its whole section."""

    blocks: range
    is_section: bool
    children: list["Entry"] = field(default_factory=list)


@per_document
def outline(document: Document) -> list[Entry]:
    blocks = document.blocks
    end, closer = document.end_of_text(), document.syntax.closes_section
    root = Entry(range(end), True)
    open_sections: list[tuple[float, Entry]] = [(float("-inf"), root)]
    pages = set(document.page_starts())

    def close(level: float, stop: int) -> None:
        while open_sections[-1][0] >= level:
            ended = open_sections.pop()[1]
            ended.blocks = range(ended.blocks.start, stop)

    for index, block in enumerate(blocks):
        if index in pages:
            close(0, index)
        if block.kind is Kind.PARAGRAPH:
            open_sections[-1][1].children.append(Entry(unit_from(document, index).blocks, False))
        elif block.kind is Kind.HEADING:
            close(level := document.levels[index], index)
            section = Entry(range(index, end), True)
            open_sections[-1][1].children.append(section)
            open_sections.append((level, section))
        elif closer and block.kind is Kind.EDGE and open_sections[1:] and closer.match(document.source, block.start):
            close(open_sections[-1][0], index + 1)
    return root.children


def walk(entries: Sequence[Entry]) -> Iterator[Entry]:
    """Every entry, in the order of the text."""
    for entry in entries:
        yield entry
        yield from walk(entry.children)


@per_document
def title_heading(document: Document) -> int | None:
    """The block of a heading that names the whole document, and is not merely its first section's."""
    blocks = document.blocks
    first = next((index for index, block in enumerate(blocks) if block.kind in (Kind.HEADING, Kind.PARAGRAPH)), None)
    if first is None or blocks[first].kind is not Kind.HEADING:
        return None
    level = document.levels[first]
    peer = next((index for index, own in document.levels.items() if index > first and own <= level), None)
    is_named = bool(document.title) and document.title in document.shown(first)
    is_stated = blocks[0].kind is Kind.MATTER and document.title in document.source[: blocks[0].end]
    return first if peer is None or (is_named and (is_stated or peer == first + 1)) else None
