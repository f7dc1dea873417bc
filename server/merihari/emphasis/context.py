"""What the rest of a document says about each word, as a few coarse codes.

Scores depend on nothing else outside a paragraph. The codes seldom change when another paragraph is edited,
so scores can be cached by them, and stay steady while the author types.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Prose
from merihari.document.words import Tag, Words


class Code(IntEnum):
    """The columns of `Run.codes`. Zero means "does not apply"."""

    COUNT = 0  # how often the word is used: 1, 2, 3-4, 5-8, more
    MENTION = 1  # its first use, its second, or a later one
    TERM_COUNT = 2  # the same two for the compound noun that it is part of
    TERM_MENTION = 3
    TITLE = 4  # the word is in the title, or its whole compound is
    HEADING = 5  # the word is in some heading, or in its own section's; then the same for its compound
    BLOCK = 6  # paragraph, list or quote
    BEFORE = 7  # the kind of the block before
    AFTER = 8


class Run(NamedTuple):
    """One paragraph, list item or quoted paragraph."""

    block: int
    prose: Prose
    words: Words
    codes: bytes  # for each word, one byte for each Code
    is_footer: bool = False  # a line under 関連記事 or the like


def tag_set(*tags: Tag) -> NDArray[np.bool_]:
    """A table that tells, when indexed by tags, which are among `tags`."""
    return np.isin(np.arange(len(Tag)), tags)


IN_COMPOUND = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.ADJECTIVAL_NOUN, Tag.PREFIX, Tag.SUFFIX, Tag.ATOM)
CONTENT = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN, Tag.ATOM)
