"""The two things that writers bold: a term, and the clause that carries a claim."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.context import IN_COMPOUND, Run
from merihari.emphasis.grammar import BRACKETS, Edges, edges
from merihari.emphasis.table import WordTable
from merihari.text.prose import Mark
from merihari.text.words import Tag, key

LONGEST_TERM = 24  # characters
LONGEST_CLAUSE = 60

_SHORTEST_CLAUSE = 8
# A word is worth adding to a phrase if its chance is at least this share of the best nearby.
_WORTH_ADDING = 0.6
_RAGGED_EDGE = 0.55
_OFF_LIMITS = Mark.BOLD | Mark.LINK | Mark.STYLED
_BRACKET = re.compile(f'["{re.escape("".join([*BRACKETS, *BRACKETS.values()]))}]')
_ONLY_KANA = re.compile("[ぁ-ゖー]{1,3}|.")


class Phrase(NamedTuple):
    first: int  # a word of its run
    last: int
    start: int  # a character of its run
    end: int
    chance: float  # that an author would bold any one character of it
    is_term: bool


def find_phrases(
    runs: Sequence[Run], table: WordTable, chances: NDArray[np.float64], least: float
) -> list[list[Phrase]]:
    """For each run, the phrases whose chance is at least `least`. They never overlap.

    `chances` has two columns: that a word is in a bold term, and in a bold clause.
    """
    bases = np.cumsum([0, *(len(run.words) for run in runs)])
    firsts = np.concatenate([run.words.sentences[:-1] + base for run, base in zip(runs, bases, strict=False)])
    opens = np.zeros(len(table), np.bool_)
    opens[firsts] = True
    flags, bounds = edges(table, opens), np.append(firsts, len(table))
    barred = ((table.marks & _OFF_LIMITS) > 0) | (table.tags == Tag.ATOM)
    either = chances.sum(1) * ~barred
    nominal = IN_COMPOUND[table.tags] | (table.keys == key("の")) | (table.tags == Tag.SYMBOL)
    found: list[list[Phrase]] = [[] for _ in runs]
    for sentence in np.flatnonzero(np.maximum.reduceat(either, firsts) >= least):
        rows = slice(bounds[sentence], bounds[sentence + 1])
        owner = int(bases.searchsorted(rows.start, "right")) - 1
        spans = _Sentence(runs[owner], int(rows.start - bases[owner]), either[rows], barred[rows])
        own = Edges(*(flag[rows] for flag in flags))
        rivals = [*spans.terms(own, chances[rows, 0], nominal[rows], least), *spans.clause(own, chances[rows, 1])]
        found[owner] += _without_overlaps([phrase for phrase in rivals if phrase.chance >= least])
    return found


class _Sentence:
    def __init__(self, run: Run, first: int, chances: NDArray[np.float64], barred: NDArray[np.bool_]) -> None:
        words = slice(first, first + len(chances))
        self._prose, self._first, self._open = run.prose, first, ~barred
        self._starts, self._ends = run.words.starts[words].tolist(), run.words.ends[words].tolist()
        self._lengths = run.words.ends[words] - run.words.starts[words]
        self._chances = chances
        self._barred = _totals(barred)
        self._characters, self._mass = _totals(self._lengths), _totals(chances * self._lengths)

    def terms(self, flags: Edges, own: NDArray[np.float64], nominal: NDArray[np.bool_], least: float) -> list[Phrase]:
        """From each likely noun, the best stretch of whole compounds."""
        likely = flags.opens_term & (self._chances >= least * _WORTH_ADDING) & (own >= self._chances / 3)
        if not likely.any():
            return []
        outside, substance, mass = _totals(~nominal), _totals(flags.substantial), _totals(own * self._lengths)
        terms = []
        for first, lasts in self._spans(likely, flags.closes_term, LONGEST_TERM):
            cost = _WORTH_ADDING * float(own[first])
            gains = [
                (
                    mass[last + 1] - mass[first] - cost * (self._characters[last + 1] - self._characters[first]),
                    first,
                    last,
                )
                for last in lasts
                if outside[last + 1] == outside[first] and substance[last + 1] > substance[first]
            ]
            terms += self._best(gains, True)
        return terms

    def clause(self, flags: Edges, own: NDArray[np.float64]) -> list[Phrase]:
        """The stretch that holds most of the sentence's likely words and fewest of the others."""
        gain = _totals((own - _WORTH_ADDING * (own * self._open).max()) * self._lengths)
        substance = _totals(flags.substantial)
        clean_start, clean_end = flags.opens_cleanly.tolist(), flags.closes_cleanly.tolist()
        gains = [
            ((gain[last + 1] - gain[first]) * _RAGGED_EDGE ** (2 - clean_start[first] - clean_end[last]), first, last)
            for first, lasts in self._spans(flags.opens_clause, flags.closes_clause, LONGEST_CLAUSE)
            for last in lasts
            if self._ends[last] - self._starts[first] >= _SHORTEST_CLAUSE and substance[last + 1] - substance[first] > 1
        ]
        return self._best(gains, False)

    def _spans(
        self, opens: NDArray[np.bool_], closes: NDArray[np.bool_], longest: int
    ) -> Iterator[tuple[int, list[int]]]:
        lasts = np.flatnonzero(closes).tolist()
        for first in np.flatnonzero(opens).tolist():
            reach = bisect_left(self._ends, self._starts[first] + longest + 1)
            near = lasts[bisect_left(lasts, first) : bisect_left(lasts, reach)]
            yield first, [last for last in near if self._barred[last + 1] == self._barred[first]]

    def _best(self, gains: list[tuple[float, int, int]], is_term: bool) -> list[Phrase]:
        for gain, first, last in sorted(gains, reverse=True):
            start, end = self._starts[first], self._ends[last]
            text = self._prose.text[start:end]
            if gain > 0 and _reads_whole(text, is_term) and not (self._prose.marks[start:end] & _OFF_LIMITS).any():
                mass, characters = (totals[last + 1] - totals[first] for totals in (self._mass, self._characters))
                return [Phrase(self._first + first, self._first + last, start, end, mass / characters, is_term)]
        return []


def _totals(values: NDArray[np.generic]) -> list[float]:
    return [0, *values.cumsum().tolist()]


def _reads_whole(text: str, is_term: bool) -> bool:
    if is_term and ("、" in text or _BRACKET.search(text) or _ONLY_KANA.fullmatch(text)):
        return False
    awaited: list[str] = []
    for bracket in _BRACKET.findall(text):
        if awaited[-1:] == [bracket]:
            awaited.pop()
        elif bracket in BRACKETS or bracket == '"':
            awaited.append(BRACKETS.get(bracket, bracket))
        else:
            return False
    return not awaited


def _without_overlaps(phrases: list[Phrase]) -> list[Phrase]:
    taken: set[int] = set()
    kept = []
    # Of two that are about as likely, the longer says more.
    for phrase in sorted(phrases, key=lambda phrase: -phrase.chance * (phrase.end - phrase.start) ** 0.15):
        if taken.isdisjoint(range(phrase.first, phrase.last + 1)):
            taken.update(range(phrase.first - 1, phrase.last + 2))
            kept.append(phrase)
    return sorted(kept)
