"""A document as its order is judged: a letter without its envelope, and a last sentence with its full stop."""

from dataclasses import replace

import numpy as np

from merihari.document.blocks import Block, Document, Kind, per_document
from merihari.document.letters import LACKS_ONLY_A_STOP, LONGEST_LETTER, letter

_LONGEST_NAME = 20


def body_of(document: Document) -> Document:
    """It has the same source and offsets."""
    return _body(document) or document


@per_document
def _body(document: Document) -> Document | None:
    """None if that is the document itself, which would outlive its version if it kept itself."""
    blocks, title = document.blocks, document.title
    if found := letter(document):
        blocks, title = tuple(blocks[at] for at in (*found.subject, *found.body)), title if found.subject else ""
    last = len(blocks) - 1
    while last > 0 and _trails(blocks[last]):
        last -= 1
    # A longer text would lose what is kept of its blocks on every keystroke at its end.
    if 0 < last < LONGEST_LETTER and _lacks_its_stop(blocks[last - 1], blocks[last]):
        blocks = (*blocks[:last], _with_stop(blocks[last]), *blocks[last + 1 :])
    return None if blocks is document.blocks else replace(document, blocks=blocks, title=title)


def _trails(block: Block) -> bool:
    """Whether it is a name, a note or markup, which may stand under the last paragraph."""
    if block.kind is not Kind.PARAGRAPH:
        return block.kind in (Kind.MATTER, Kind.MARKUP, Kind.NOTE)
    text = block.prose[0].text
    return len(text) <= _LONGEST_NAME and "。" not in text and not LACKS_ONLY_A_STOP.search(text)


def _lacks_its_stop(previous: Block, last: Block) -> bool:
    """The models take such a paragraph for a greeting or a title, and would send it to the top."""
    if not previous.kind is last.kind is Kind.PARAGRAPH or not previous.prose[0].text.endswith("。"):
        return False
    text = last.prose[0].text
    return text[-1].isalnum() and ("。" in text or bool(LACKS_ONLY_A_STOP.search(text)))


def _with_stop(block: Block) -> Block:
    prose = block.prose[0]
    starts, ends = (np.append(edges, prose.ends[-1]) for edges in (prose.starts, prose.ends))
    marks = np.append(prose.marks, np.uint8(0))
    return block._replace(prose=(replace(prose, text=prose.text + "。", starts=starts, ends=ends, marks=marks),))
