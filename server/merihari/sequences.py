"""What two versions of a sequence have in common."""

from collections.abc import Sequence
from itertools import compress, count
from operator import ne


def shared_ends(old: Sequence[object], new: Sequence[object]) -> tuple[int, int]:
    """How many items both begin with, and how many of the rest both end with."""
    head = shared(old, new)
    return head, shared(old[head:][::-1], new[head:][::-1])


def shared(old: Sequence[object], new: Sequence[object]) -> int:
    """How many items both begin with."""
    return next(compress(count(), map(ne, old, new)), min(len(old), len(new)))
