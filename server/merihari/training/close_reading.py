"""How well a language model reads a writer's own posts: slips are planted in them, and its cures are counted."""

import asyncio
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, pairwise
from typing import NamedTuple

from merihari.analysis import OpenDocument, Version
from merihari.document.blocks import Document, Kind
from merihari.document.edits import apply
from merihari.document.moves import move_blocks
from merihari.document.silence import silenced_passages
from merihari.document.units import Unit, runs_of_units
from merihari.errors import RefusedError
from merihari.llm.model import BrokenAnswerError
from merihari.llm.reader import Reader
from merihari.rules import editor_remark, paragraph_order, paragraph_place

Move = tuple[Unit, int]  # and the block that it goes before

_FARTHEST = 5  # places in a section
_FARTHEST_SECTION = 3
_SHORTEST_STRAY = 40  # characters; a shorter paragraph might stand anywhere
_MOST_TRIED = 10


class Case(NamedTuple):
    published: str
    given: Version

    @property
    def has_slip(self) -> bool:
        return self.given.source != self.published


def _swaps(document: Document) -> Iterator[Move]:
    for run in runs_of_units(document):
        yield from ((second, first.first_block) for first, second in pairwise(run))


def _moves(document: Document) -> Iterator[Move]:
    for run in runs_of_units(document):
        for at, first in enumerate(run):
            for last in run[at + 2 : at + _FARTHEST + 1]:
                yield from ((first, last.last_block + 1), (last, first.first_block))


def _strays(document: Document) -> Iterator[Move]:
    runs = runs_of_units(document)
    for at, run in enumerate(runs):
        near = runs[max(at - _FARTHEST_SECTION, 0) : at + _FARTHEST_SECTION + 1]
        for unit in (unit for unit in run if len(run) > 1 and len(document.shown(unit.first_block)) >= _SHORTEST_STRAY):
            for host in (other[len(other) // 2] for other in near):
                between = document.blocks[slice(*sorted((unit.first_block, host.first_block)))]
                if any(block.kind is Kind.HEADING for block in between):
                    yield unit, host.last_block + 1


def cases_from(published: Iterable[Version], seed: int) -> Iterator[Case]:
    """In turn a swap, a move within a section, a stray in another section, and a text left as it is."""
    chance, kinds = random.Random(seed), cycle((_swaps, _moves, _strays, None))
    for version in published:
        document = version.document()
        if silenced_passages(document) or not any(_swaps(document)):  # the model would not see all of its order
            continue
        kind = next(kinds)
        moves = (list(kind(document)) or list(_swaps(document))) if kind else []
        planted = _planted(document, chance.sample(moves, min(len(moves), _MOST_TRIED)))
        yield Case(version.source, OpenDocument(planted, version.syntax, version.setup).current)


def _planted(document: Document, moves: Iterable[Move]) -> str:
    for unit, before in moves:
        with suppress(RefusedError):
            return apply(document.source, move_blocks(document, unit.blocks, before))
    return document.source


async def read_all(
    versions: Sequence[Version], reader: Reader, jobs: int, on_each: Callable[[], None]
) -> list[Version | None]:
    """Each with its reading, or None if the model's answer was broken. It is asked about `jobs` at once."""
    turns = asyncio.Semaphore(jobs)

    def quietly(message: str, share: float) -> None:
        pass

    async def read(version: Version) -> Version | None:
        async with turns:
            try:
                return version.with_reading(await version.read_closely(reader, None, quietly))
            except (BrokenAnswerError, RefusedError):
                return None
            finally:
                on_each()

    await reader.require_fitness(quietly)
    return await asyncio.gather(*map(read, versions))


def tally(case: Case, version: Version) -> Counter[str]:
    """Of what the writer would be shown."""
    findings = version.findings()
    fixes = (each.preferred_fix for each in findings if each.code in (paragraph_order.CODE, paragraph_place.CODE))
    cures = [apply(version.source, fix.edits).split() == case.published.split() for fix in fixes if fix]
    remarks = sum(each.code == editor_remark.CODE for each in findings)
    return Counter(cured=int(any(cures)), other_moves=cures.count(False), remarks=remarks)
