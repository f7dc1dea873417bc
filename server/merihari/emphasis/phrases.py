"""The two things that writers bold: a term, and the clause that carries a claim."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import ATOM, Mark
from merihari.document.words import Tag
from merihari.emphasis import wording
from merihari.emphasis.captions import outside_sentences
from merihari.emphasis.context import ProseRun
from merihari.emphasis.grammar import BRACKETS, edges
from merihari.emphasis.word_table import WordTable
from merihari.patterns import lazy_regex

LONGEST_TERM = 32  # characters
LONGEST_CLAUSE = 60

_SHORTEST_CLAUSE = 8
# A word is worth adding to a phrase if its chance is at least this share of the best nearby.
_WORTH_ADDING = 0.5
_RAGGED_EDGE = 0.55
# Chances are summed as whole numbers, so that a total does not depend on what else is in the batch.
_STEPS = 100_000
_RUBY = Mark.RUBY.value
_OFF_LIMITS = int(Mark.BOLD | Mark.LINK | Mark.STYLED | Mark.OPAQUE)
_BRACKET = lazy_regex(f'["{re.escape("".join([*BRACKETS, *BRACKETS.values()]))}]')
_TOO_SLIGHT = lazy_regex(
    r"[ぁ-ゖー]{1,3}|.|(?:図表?|表|リスト|式|例)\s?[\d.-]+|参[照考]|出典|ファイル名|(?i:ok|ng|yes|no|on|off)"
)

_Option = tuple[float, int, int]  # the gain in marking it, its first word and its last


class Phrase(NamedTuple):
    first: int  # a word of its run
    last: int
    start: int  # a character of its run
    end: int
    chance: float  # that an author would bold any one character of it
    is_term: bool
    has_ruby: bool = False


def find_phrases(
    runs: Sequence[ProseRun],
    table: WordTable,
    chances: NDArray[np.float64],
    favourites: NDArray[np.bool_],
    least: float,
) -> list[list[Phrase]]:
    """For each run, the phrases whose chance is at least `least`. They never overlap or touch.

    `chances` has two columns: that a word is in a bold term, and in a bold clause. A term made of the writer's
    `favourites` is wanted even where an editor would call it incidental.
    """
    bases = np.cumsum([0, *(len(run.words) for run in runs)]).tolist()
    firsts = np.concatenate([run.words.sentences[:-1] + base for run, base in zip(runs, bases, strict=False)])
    finder = _Finder(runs, table, firsts, chances, least)
    bounds = [*firsts.tolist(), len(table)]
    found: list[list[Phrase]] = [[] for _ in runs]
    for sentence in finder.promising:
        start, end = bounds[sentence : sentence + 2]
        owner = bisect_right(bases, start) - 1
        run, base = runs[owner], bases[owner]
        rivals = [finder.best(options, run, base, is_term=True) for options in finder.terms(start, end)]
        rivals.append(finder.best(finder.clauses(sentence, start, end), run, base, is_term=False))
        likely = (phrase for phrase in rivals if phrase and phrase.chance >= least)
        fitting = (_in_context(run, each, favourites[base:]) for each in likely)
        found[owner] += _best_of(run.prose.text, list(filter(None, fitting)))
    return found


class _Finder:
    """Running totals over all the words, so that any stretch is weighed in one step."""

    def __init__(
        self,
        runs: Sequence[ProseRun],
        table: WordTable,
        firsts: NDArray[np.intp],
        chances: NDArray[np.float64],
        least: float,
    ) -> None:
        opens = np.zeros(len(table), np.bool_)
        opens[firsts] = True
        flags = edges(table, opens)
        barred = ((table.marks & _OFF_LIMITS) > 0) | (table.tags == Tag.ATOM) | outside_sentences(runs)
        term, clause = np.rint(np.where(barred, 0, chances.T) * _STEPS).astype(np.int64)
        either = term + clause
        floor = least * _STEPS
        self.promising: list[int] = np.flatnonzero(np.maximum.reduceat(either, firsts) >= floor).tolist()
        peaks = np.maximum.reduceat(clause, firsts)
        self._clause_costs = np.where(peaks >= floor * _WORTH_ADDING, peaks * _WORTH_ADDING, 0).tolist()
        self._term_chances = term
        self._term_firsts = _rows(flags.opens_term & (either >= floor * _WORTH_ADDING) & (3 * term >= either))
        self._term_lasts = _rows(flags.closes_term)
        self._clause_firsts = _rows(flags.opens_clause)
        self._clause_lasts = _rows(flags.closes_clause)
        self._start_factors = np.where(flags.opens_cleanly, 1, _RAGGED_EDGE).tolist()
        self._end_factors = np.where(flags.closes_cleanly, 1, _RAGGED_EDGE).tolist()
        self._earliest = flags.earliest_start.tolist()
        self._starts = np.concatenate([run.words.starts for run in runs]).tolist()
        self._ends = np.concatenate([run.words.ends for run in runs]).tolist()
        self._barred = _totals(barred)
        self._outside_term = _totals(~flags.in_term)
        self._substance = _totals(flags.substantial)
        self._grammar = _totals(flags.grammatical)
        lengths = np.where(table.tags == Tag.SYMBOL, 0, table.lengths)
        self._size = _totals(lengths)
        self._term = _totals(term * lengths)
        self._clause = _totals(clause * lengths)

    def terms(self, start: int, end: int) -> Iterator[list[_Option]]:
        """From each likely noun, the stretches of whole compounds."""
        mass, size, outside, substance = self._term, self._size, self._outside_term, self._substance
        for first, lasts in self._stretches(self._term_firsts, self._term_lasts, start, end, LONGEST_TERM):
            cost = _WORTH_ADDING * int(self._term_chances[first])
            yield [
                (mass[last + 1] - mass[first] - cost * (size[last + 1] - size[first]), first, last)
                for last in lasts
                if outside[last + 1] == outside[first] and substance[last + 1] > substance[first]
            ]

    def clauses(self, sentence: int, start: int, end: int) -> list[_Option]:
        """The best holds most of the sentence's likely words, and fewest of the others."""
        cost = self._clause_costs[sentence]
        if not cost:
            return []
        mass, size, substance, grammar = self._clause, self._size, self._substance, self._grammar
        options = []
        for first, lasts in self._stretches(self._clause_firsts, self._clause_lasts, start, end, LONGEST_CLAUSE):
            for last in lasts:
                length = size[last + 1] - size[first]
                gain = mass[last + 1] - mass[first] - cost * length
                if gain <= 0 or length < _SHORTEST_CLAUSE or first < self._earliest[last]:
                    continue
                if substance[last + 1] - substance[first] > 1 and grammar[last + 1] > grammar[first]:
                    options.append((gain * self._start_factors[first] * self._end_factors[last], first, last))
        return options

    def best(self, options: list[_Option], run: ProseRun, base: int, is_term: bool) -> Phrase | None:
        for gain, first, last in sorted(options, reverse=True):
            start, end = self._starts[first], self._ends[last]
            if gain > 0 and _reads_whole(run.prose.text[start:end]) and not _has(run, start, end, _OFF_LIMITS):
                mass = self._term[last + 1] - self._term[first] + self._clause[last + 1] - self._clause[first]
                chance = mass / (self._size[last + 1] - self._size[first]) / _STEPS
                return Phrase(first - base, last - base, start, end, chance, is_term, _has(run, start, end, _RUBY))
        return None

    def _stretches(
        self, firsts: list[int], lasts: list[int], start: int, end: int, longest: int
    ) -> Iterator[tuple[int, list[int]]]:
        for first in firsts[bisect_left(firsts, start) : bisect_left(firsts, end)]:
            reach = bisect_right(self._ends, self._starts[first] + longest, first, end)
            reach = bisect_right(self._barred, self._barred[first], first, reach + 1) - 1
            yield first, lasts[bisect_left(lasts, first) : bisect_left(lasts, reach)]


def _rows(flags: NDArray[np.bool_]) -> list[int]:
    rows: list[int] = np.flatnonzero(flags).tolist()
    return rows


def _totals(values: NDArray[Any]) -> list[int]:
    return [0, *values.cumsum(dtype=np.int64).tolist()]


def _has(run: ProseRun, start: int, end: int, marks: int) -> bool:
    """A word's own mark is that of its first character, and the author's may begin inside it."""
    return any(mark & marks for mark in set(run.prose.marks[start:end].tobytes()))


def _reads_whole(text: str) -> bool:
    """Its brackets pair up. A pair around all of it is better left outside."""
    awaited: list[tuple[str, int]] = []
    for match in _BRACKET.finditer(text):
        if awaited and awaited[-1][0] == match[0]:
            if awaited.pop()[1] == 0 and match.end() == len(text):
                return False
        elif match[0] in BRACKETS or match[0] == '"':
            awaited.append((BRACKETS.get(match[0], '"'), match.start()))
        else:
            return False
    return not awaited and not _TOO_SLIGHT.fullmatch(text)


def _in_context(run: ProseRun, phrase: Phrase, favourites: NDArray[np.bool_]) -> Phrase | None:
    text, words = run.prose.text, run.words
    if not phrase.is_term:
        return None if wording.is_refuted(text, phrase.end) else phrase
    start, end = wording.whole_term(text, phrase.start, phrase.end)
    if wording.is_incidental(text, start, end) and not favourites[phrase.first : phrase.last + 1].all():
        return None
    if (start, end) == (phrase.start, phrase.end):
        return phrase
    quoted = text[start:end]
    if _has(run, start, end, _OFF_LIMITS) or ATOM in quoted or quoted != quoted.strip() or not _reads_whole(quoted):
        return None
    first, last = int(words.ends.searchsorted(start, "right")), int(words.ends.searchsorted(end))
    return Phrase(first, last, start, end, phrase.chance, True, _has(run, start, end, _RUBY))


def _best_of(text: str, phrases: list[Phrase]) -> list[Phrase]:
    """A sentence makes one point, though it may define several terms."""
    taken: set[int] = set()
    kept: list[Phrase] = []
    # Of two that are about as likely, the longer says more.
    for phrase in sorted(phrases, key=lambda phrase: -phrase.chance * (phrase.end - phrase.start) ** 0.15):
        is_wanted = not kept or (phrase.is_term and wording.is_defined(text, phrase.end))
        if is_wanted and taken.isdisjoint(range(phrase.first, phrase.last + 1)):
            taken.update(range(phrase.first - 1, phrase.last + 2))
            kept.append(phrase)
    return sorted(kept)
