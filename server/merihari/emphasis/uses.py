"""Which blocks use each key, as one sorted array. An edit copies the array, but never sorts it again."""

from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Numbers = NDArray[np.int64]

# An entry is a key of 35 bits, then a block, then which use of the key in that block it is.
_BLOCK_SHIFT, _KEY_SHIFT = 4, 28
_MOST_IN_A_BLOCK = (1 << _BLOCK_SHIFT) - 1
_BLOCK_MASK = (1 << _KEY_SHIFT - _BLOCK_SHIFT) - 1


class Splice(NamedTuple):
    """Blocks `start:old_end` gave way to `start:new_end`."""

    start: int
    old_end: int
    new_end: int

    def moved(self, blocks: Numbers) -> Numbers:
        """The new places of the blocks that stayed."""
        stayed = blocks[(blocks < self.start) | (blocks >= self.old_end)]
        return np.where(stayed >= self.old_end, stayed + (self.new_end - self.old_end), stayed)


def entries_of(keys: ArrayLike, blocks: ArrayLike) -> Numbers:
    """One for each use, in the order given, which must be that of the text. A block's 17th use counts as its 16th."""
    entries = np.asarray(keys, np.int64) << _KEY_SHIFT | np.asarray(blocks, np.int64) << _BLOCK_SHIFT
    order = entries.argsort(kind="stable")
    ordered = entries[order]
    entries[order] += np.minimum(np.arange(len(entries)) - ordered.searchsorted(ordered), _MOST_IN_A_BLOCK)
    return entries


def keys_of(entries: Numbers) -> Numbers:
    return entries >> _KEY_SHIFT


class Uses:
    """Never changed once made, so threads may share it."""

    def __init__(self, entries: Numbers | None = None) -> None:
        self.entries = np.zeros(0, np.int64) if entries is None else entries

    def before(self, keys: Numbers, blocks: Numbers | int = 0) -> Numbers:
        """The number of entries that come before each key's uses in that block."""
        return self.entries.searchsorted(keys << _KEY_SHIFT | blocks << _BLOCK_SHIFT)

    def counts(self, keys: Numbers) -> Numbers:
        return self.before(keys + 1) - self.before(keys)

    def earlier_uses(self, entries: Numbers) -> Numbers:
        earlier: Numbers = self.entries.searchsorted(entries) - self.before(keys_of(entries))
        return earlier

    def blocks(self, keys: Numbers, most: int | None = None) -> Numbers:
        """The blocks of all the uses of these keys, or of the first `most` of each."""
        counts = self.counts(keys) if most is None else np.minimum(self.counts(keys), most)
        rows = np.repeat(self.before(keys) - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        blocks: Numbers = self.entries[rows] >> _BLOCK_SHIFT & _BLOCK_MASK
        return blocks

    def edited(self, gone: Numbers, new: Numbers, splice: Splice | None = None) -> Self:
        """`gone` and `new` are sorted and have no repeats. With a `splice`, the later blocks move in between."""
        entries = _without(self.entries, self.entries.searchsorted(gone))
        if splice and (shift := splice.new_end - splice.old_end):
            is_later = (entries & _BLOCK_MASK << _BLOCK_SHIFT) >= splice.old_end << _BLOCK_SHIFT
            entries = np.where(is_later, entries + (shift << _BLOCK_SHIFT), entries)
        return type(self)(_with(entries, new))


def distinct(numbers: Numbers) -> Numbers:
    """Sorted. `np.unique` hashes them first, which takes several times as long."""
    ordered = np.sort(numbers)
    return ordered[np.append(True, ordered[1:] != ordered[:-1])] if len(ordered) else ordered


# For a keystroke's few entries, joining slices is one plain copy, where `np.delete` and `np.insert` go through a mask.
_FEW = 200


def _without(entries: Numbers, rows: Numbers) -> Numbers:
    if len(rows) > _FEW:
        return np.delete(entries, rows)
    cuts = [-1, *rows.tolist(), len(entries)]
    return np.concatenate([entries[start + 1 : end] for start, end in pairwise(cuts)]) if len(rows) else entries


def _with(entries: Numbers, new: Numbers) -> Numbers:
    rows = entries.searchsorted(new)
    if len(new) > _FEW:
        return np.insert(entries, rows, new)
    pieces = []
    for index, (start, end) in enumerate(pairwise([0, *rows.tolist(), len(entries)])):
        pieces += [entries[start:end], new[index : index + 1]]
    return np.concatenate(pieces) if len(new) else entries
