"""What the model's opinion of some blocks depends on, so that it can be kept until that changes."""

from collections.abc import Hashable, Iterator, Sequence

from merihari.document.blocks import Block, Document, per_block, per_document
from merihari.order.model.flat_blocks import BLOCKS_AFTER, BLOCKS_BEFORE

_BLOCKS_AT_ONCE = 400


def surroundings(document: Document, start: int, stop: int, detail: Hashable = None) -> int:
    """A hash of `detail` and of all that the model reads to judge blocks `start:stop`."""
    texts = block_hashes(document)[max(start - BLOCKS_BEFORE, 0) : stop + BLOCKS_AFTER]
    return hash((document.title, document.syntax, min(start, BLOCKS_BEFORE + 1), stop - start, texts, detail))


@per_document
def block_hashes(document: Document) -> tuple[int, ...]:
    return tuple(_hashes(document))


@per_block
def _hashes(document: Document, block: Block) -> int:
    return hash((block.kind, document.source[block.start : block.end]))


def batches(blocks: Sequence[int], most: int) -> Iterator[list[int]]:
    """Blocks that are near enough to be read together."""
    batch: list[int] = []
    for block in blocks:
        if batch and (
            len(batch) == most or block - batch[0] > _BLOCKS_AT_ONCE or block - batch[-1] > 3 * BLOCKS_BEFORE
        ):
            yield batch
            batch = []
        batch.append(block)
    if batch:
        yield batch
