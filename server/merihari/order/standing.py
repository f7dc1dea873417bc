"""Which pairs statistics alone may doubt."""

import re

from merihari.text.document import Document

_FINISHED = re.compile(r"[。！？!?」』][）)]?$")


def stands_alone(document: Document, first: int) -> bool:
    """Both paragraphs are whole sentences. The order of captions, labels and fragments says little."""
    return all(_FINISHED.search(block.prose[0].text[-2:]) for block in document.blocks[first : first + 2])
