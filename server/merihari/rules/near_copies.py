"""Finds texts that share most of their wording, without comparing each with every other."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.cache import cached_by_text
from merihari.patterns import lazy_regex

_SKETCH = 24  # hashes that stand for a text
_LEAST_SHARED = 4
_EARLIER_HOLDERS = 2  # of each hash, that a text is compared with
_INDEX_BITS = 20
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
_NOT_A_LETTER = lazy_regex(r"[\W_]+")


class Sketched(NamedTuple):
    """A text and its smallest hashes, which are a sample that alike texts largely agree on."""

    text: str
    hashes: NDArray[np.uint64]

    @classmethod
    def of(cls, text: str) -> "Sketched":
        return cls(text, _grams(text, 3)[:_SKETCH].copy())


def near_copies(texts: Sequence[Sketched], least: float) -> Iterator[tuple[int, int, float]]:
    """Earlier index, later index and likeness, in the order of the later text."""
    if len(texts) < 2:
        return
    sketches = [each.hashes for each in texts]
    # A hash's low bits give way to its text's index, since sorting plain numbers is many times faster.
    indices = np.repeat(np.arange(len(texts), dtype=np.uint64), list(map(len, sketches)))
    both = np.sort(np.concatenate(sketches) << _INDEX_BITS | indices)
    hashes, owners = both >> _INDEX_BITS, both & (1 << _INDEX_BITS) - 1
    sharing = [
        (owners[step:] * len(texts) + owners[:-step])[hashes[step:] == hashes[:-step]]
        for step in range(1, _EARLIER_HOLDERS + 1)
    ]
    pairs, shared = np.unique(np.concatenate(sharing), return_counts=True)
    for pair in pairs[shared >= _LEAST_SHARED].tolist():
        later, earlier = divmod(pair, len(texts))
        if (alike := likeness(texts[earlier].text, texts[later].text)) >= least:
            yield earlier, later, alike


@cached_by_text
def likeness(one: str, other: str) -> float:
    """The share of their pairs of letters that two texts have in common."""
    first, second = _grams(one, 2), _grams(other, 2)
    return 2 * len(np.intersect1d(first, second, assume_unique=True)) / max(len(first) + len(second), 1)


def _grams(text: str, length: int) -> NDArray[np.uint64]:
    letters = np.frombuffer(_NOT_A_LETTER.sub("", text).encode("utf-32-le"), np.uint32).astype(np.uint64)
    count = max(len(letters) - length + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for at in range(length):
        hashes += letters[at : at + count] * _MIXERS[at]
    return np.unique(hashes)
