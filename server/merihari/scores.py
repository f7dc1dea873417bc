"""The public result of `merihari.analyze`. Offsets are code points, end exclusive."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pair:
    first: tuple[int, int]
    second: tuple[int, int]
    margin: float  # above zero when the swap reads better
    flagged: bool


@dataclass(frozen=True)
class Analysis:
    pairs: tuple[Pair, ...]
    words: tuple[tuple[int, int, float], ...]  # start, end, emphasis score
    emphasis: tuple[tuple[int, int], ...]
