"""Which heading each block is under."""

from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_document


@per_document
def parents(document: Document) -> list[int]:
    """For each block, the index of the nearest heading above it that outranks it, or -1."""
    found: list[int] = []
    above: list[tuple[int, int]] = []
    for index, _is in nonempty(_are_headings(document)):
        level = document.syntax.heading_level(document, document.blocks[index])
        found += [above[-1][1] if above else -1] * (index - len(found))
        while above and above[-1][0] >= level:
            above.pop()
        found.append(above[-1][1] if above else -1)
        above.append((level, index))
    return found + [above[-1][1] if above else -1] * (len(document.blocks) - len(found))


@per_block
def _are_headings(document: Document, block: Block) -> bool:
    return block.kind is Kind.HEADING
