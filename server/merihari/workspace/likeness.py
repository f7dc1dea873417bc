"""Whether a finding is one that was dismissed, though its paragraphs may have been edited since."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from merihari.rules.finding import Fingerprint

# One paragraph may be half rewritten while the other stands, or both may be touched up.
_EACH_ALIKE, _MEAN_ALIKE = 0.45, 0.7

Bigrams = NDArray[np.int64]


class LikenessIndex:
    """The bigrams of every first text in one sorted array, so that a question touches only those that it shares."""

    def __init__(self, stored: Sequence[Fingerprint]) -> None:
        self._stored, self._exact = stored, frozenset(stored)
        bigrams = [_bigrams(texts[0]) for _, texts in stored]
        self._sizes = np.array(list(map(len, bigrams)))
        every = np.concatenate(bigrams)
        order = every.argsort()
        self._bigrams, self._owners = (
            every[order],
            np.repeat(np.arange(len(stored), dtype=np.int32), self._sizes)[order],
        )

    def has(self, fingerprint: Fingerprint) -> bool:
        if fingerprint in self._exact:
            return True
        own = [_bigrams(text) for text in fingerprint.texts]
        starts, ends = (self._bigrams.searchsorted(own[0], side) for side in ("left", "right"))
        sharers = np.concatenate([self._owners[start:end] for start, end in zip(starts, ends, strict=True)])
        likeness = 2 * np.bincount(sharers, minlength=len(self._sizes)) / (self._sizes + len(own[0]))
        candidates = (self._stored[index] for index in np.flatnonzero(likeness >= _EACH_ALIKE).tolist())
        return any(
            _are_alike(own, list(map(_bigrams, texts)))
            for code, texts in candidates
            if code == fingerprint.code and len(texts) == len(own)
        )


def _are_alike(own: Sequence[Bigrams], stored: Sequence[Bigrams]) -> bool:
    straight, crossed = list(map(_likeness, own, stored)), map(_likeness, own, stored[::-1])
    # Two paragraphs that resemble each other must not pass for the kept pair once they are swapped.
    return min(straight) >= _EACH_ALIKE and sum(straight) >= max(_MEAN_ALIKE * len(own), sum(crossed))


def _bigrams(text: str) -> Bigrams:
    letters = np.frombuffer(f"\n{text}\n".encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    return np.unique(letters[:-1] << 21 | letters[1:])


def _likeness(one: Bigrams, other: Bigrams) -> float:
    return 2 * len(np.intersect1d(one, other, assume_unique=True)) / (len(one) + len(other))
