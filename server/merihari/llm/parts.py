"""A long draft in parts that fit, and the outline that goes with each.

Where it is cut depends on the text there, and not on what came before. So an edit leaves the other parts' questions
as they were, and their answers are found in the cache.
"""

import math
import zlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from merihari.llm.pieces import Piece, shortened

_NOT_A_HEADING = 99  # as a depth
_LONGEST_ROW = 40  # characters


class Section(NamedTuple):
    """A row of the outline, and the pieces that it leads to."""

    row: str
    pieces: Sequence[Piece]


class Part(NamedTuple):
    pieces: Sequence[Piece]
    outline: Sequence[Section] = ()  # of the whole draft; none if this is the whole draft
    section: int = 0  # the row of the outline under which it begins, from 1


def parts_of(pieces: Sequence[Piece], room: int) -> list[Part]:
    """Each has at most `room` characters, and an outline of at most half as many."""
    pieces = [piece._replace(text=shortened(piece.text, room - 1)) for piece in pieces]
    ranges = _ranges(pieces, room)
    if len(ranges) == 1:
        return [Part(pieces)]
    starts = _outlined(pieces, {part.start for part in ranges}, room // 2)
    stops = [next(part.stop for part in ranges if start in part) for start in starts]
    outline = [
        Section(_row(pieces[start]), pieces[start : min(following, stop)])
        for (start, following), stop in zip(pairwise([*starts, len(pieces)]), stops, strict=True)
    ]
    return [
        Part(pieces[part.start : part.stop], outline, max(sum(start <= part.start for start in starts), 1))
        for part in ranges
    ]


def _ranges(pieces: Sequence[Piece], room: int) -> list[range]:
    ends = list(accumulate((len(piece.text) for piece in pieces), initial=0))
    # The highest heading first. Nothing parts a heading from what follows it, if that can be helped.
    merits = [
        (bool(at and pieces[at - 1].depth), _depth(piece), zlib.crc32(piece.text.encode(errors="replace")))
        for at, piece in enumerate(pieces)
    ]
    found, waiting = [], [range(len(pieces))]
    while waiting:
        part = waiting.pop()
        start, end = ends[part.start], ends[part.stop]
        if end - start <= room:
            found.append(part)
            continue
        even = [at for at in part[1:] if start + room // 3 <= ends[at] <= end - room // 3]
        cut = min(even or part[1:], key=merits.__getitem__)
        waiting += [range(cut, part.stop), range(part.start, cut)]
    return found


def _outlined(pieces: Sequence[Piece], part_starts: set[int], room: int) -> list[int]:
    """The headings, and the opening of each part. The deepest give way if there are too many."""
    starts = [at for at, piece in enumerate(pieces) if piece.depth or at in part_starts]
    while (size := sum(len(_row(pieces[at])) for at in starts)) > room:
        deepest = max(_depth(pieces[at]) for at in starts)
        higher = [at for at in starts if _depth(pieces[at]) < deepest]
        starts = higher if len(higher) > 2 else starts[:: math.ceil(size / room)]
    return starts


def _depth(piece: Piece) -> int:
    return piece.depth or _NOT_A_HEADING


def _row(piece: Piece) -> str:
    return shortened(piece.text.partition("\n")[0], _LONGEST_ROW)
