"""A paragraph that is still being typed is not judged yet."""

import re
import unicodedata

from merihari.order.finding import Finding
from merihari.text.document import Block, Document

_FINISHED = re.compile(r"[。！？!?…‥.:：][」』）)]*\Z|\A[「『].*[」』]\Z|\A(?:拝啓|前略|敬具|草々|記|以上)\Z")


def is_held_back(document: Document, finding: Finding, cursor: int | None) -> bool:
    """`cursor` is where the last edit ended."""
    pair = document.blocks[finding.block : finding.block + 2]
    return cursor is not None and any(_holds(document, block, cursor) and _is_unfinished(block) for block in pair)


def end_of_change(old: str, new: str) -> int:
    """Where an edit ended in `new`, for an editor that sends the whole text."""
    differences = (index for index, (a, b) in enumerate(zip(reversed(old), reversed(new), strict=False)) if a != b)
    return len(new) - next(differences, min(len(old), len(new)))


def _holds(document: Document, block: Block, cursor: int) -> bool:
    # In Markdown, the paragraph goes on after one line break.
    after = document.source[block.end : cursor]
    return block.start <= cursor and not after.strip() and after.count("\n") <= (document.syntax == "markdown")


def _is_unfinished(block: Block) -> bool:
    text = block.prose[0].text
    return not _FINISHED.search(text) and unicodedata.category(text[-1]) != "So"  # ♪ or an emoji ends one too
