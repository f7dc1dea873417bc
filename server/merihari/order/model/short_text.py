"""Two more opinions on a mail, a notice or a school essay: a few brief paragraphs, which the corpus lacks."""

from collections.abc import Sequence
from itertools import dropwhile

import numpy as np

from merihari.document.blocks import Document, Kind
from merihari.document.words import words_of
from merihari.order.cues.surroundings import UNSEEN, is_short
from merihari.order.model.flat_blocks import Floats, title_words
from merihari.order.model.traits import gains

_LONGEST_MEAN = 70  # characters; on longer paragraphs, the opinions that learnt from the corpus alone do better


def is_short_prose(document: Document) -> bool:
    """A short text with nothing but brief paragraphs under its title."""
    if not is_short(document):
        return False
    lengths = [len(block.prose[0].text) for block in document.blocks if block.kind is Kind.PARAGRAPH]
    kinds = (block.kind for block in document.blocks if block.kind not in UNSEEN)
    is_prose = all(kind is Kind.PARAGRAPH for kind in dropwhile(lambda kind: kind is Kind.HEADING, kinds))
    return is_prose and sum(lengths) <= _LONGEST_MEAN * len(lengths)


def trait_gains(document: Document, firsts: Sequence[int]) -> list[dict[int, float]]:
    prose = [index for index, block in enumerate(document.blocks) if block.kind is Kind.PARAGRAPH]
    title, paragraphs = title_words(document), [words_of(document.blocks[index].prose[0]) for index in prose]
    return [gains(title, paragraphs, prose.index(first)) for first in firsts]


def trait_scores(weights: Floats, document: Document, firsts: Sequence[int]) -> Floats:
    scores = [weights[list(found)] @ np.array(list(found.values())) for found in trait_gains(document, firsts)]
    return np.array(scores, np.float32)
