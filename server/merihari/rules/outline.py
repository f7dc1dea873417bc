"""Which heading each block is under."""

from merihari.document.blocks import Document, per_document


@per_document
def parents(document: Document) -> list[int]:
    """For each block, the index of the nearest heading above it that outranks it, or -1."""
    found: list[int] = []
    above: list[tuple[int, int]] = []
    levels, pages = document.levels, set(document.page_starts())
    for index in sorted(pages.union(levels)):
        found += [above[-1][1] if above else -1] * (index - len(found))
        while above and (index in pages or above[-1][0] >= levels[index]):
            above.pop()
        found.append(above[-1][1] if above else -1)
        if index in levels:
            above.append((levels[index], index))
    return found + [above[-1][1] if above else -1] * (len(document.blocks) - len(found))
