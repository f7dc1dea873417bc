"""Which of the likely phrases to show.

A phrase must pass a fixed threshold and find room among its neighbours. Nothing is ranked across the whole document,
since typing in one paragraph would then move highlights in all the others.
"""

from collections.abc import Iterable, Sequence
from heapq import nlargest
from operator import attrgetter
from typing import NamedTuple

from merihari.document.prose import Span
from merihari.emphasis.phrases import Phrase

REACH = 400  # characters of prose each way, within which emphasis competes for room
_LEAST_ROOM = 15  # that a mark takes, however short: many small ones are as busy as one long one
# In one paragraph. It may well introduce two or three terms, but it seldom makes two claims.
_CHARACTERS_A_TERM, _CHARACTERS_A_CLAUSE = 50, 150


class Amount(NamedTuple):
    threshold: float  # the chance that a phrase needs
    lone_threshold: float  # the same for the best phrase of a document that would otherwise have no emphasis
    room: float  # characters of bold and of likelier phrases nearby at which a phrase gives way


class Candidates(NamedTuple):
    """One run of prose: its bold, and the phrases that could be highlighted."""

    text: str
    bold: Sequence[Span]
    phrases: Sequence[Phrase]

    def bold_texts(self) -> list[str]:
        return [self.text[start:end].strip("「」『』").lower() for start, end in self.bold]

    def text_of(self, phrase: Phrase) -> str:
        return self.text[phrase.start : phrase.end].lower()


class _Emphasised(NamedTuple):
    place: int  # in the document's prose
    size: int
    chance: float
    run: int
    phrase: Phrase | None  # none for the author's own bold


def select(by_run: Sequence[Candidates], amount: Amount) -> list[tuple[int, Phrase]]:
    """Each phrase to show in a whole document, in order, with the index of its run."""
    for candidates in by_run:
        if candidates.bold or any(phrase.chance >= amount.threshold for phrase in candidates.phrases):
            return select_in_part(by_run, amount)
    found = [(run, phrase) for run, candidates in enumerate(by_run) for phrase in candidates.phrases]
    fair = [(run, phrase) for run, phrase in found if phrase.chance >= amount.lone_threshold]
    return nlargest(1, fair, lambda pair: pair[1].chance)


def select_in_part(by_run: Sequence[Candidates], amount: Amount, taken: Iterable[str] = ()) -> list[tuple[int, Phrase]]:
    """The same for part of a text, given the phrases that the rest has taken. It is exact `REACH` from its ends."""
    marks = _marks(by_run, amount.threshold, taken)
    shown = []
    near = far = 0
    for place, _, chance, run, phrase in marks:
        if phrase is None:
            continue
        while marks[near].place < place - REACH:
            near += 1
        while far < len(marks) and marks[far].place <= place + REACH:
            far += 1
        beside = size = 0
        for other in marks[near:far]:
            if other.chance > chance or (other.chance == chance and other.place < place):
                size += other.size
                if other.run == run:
                    beside += 1
        spacing = _CHARACTERS_A_TERM if phrase.is_term else _CHARACTERS_A_CLAUSE
        if beside <= len(by_run[run].text) // spacing and size < amount.room:
            shown.append((run, phrase))
    return shown


def _marks(by_run: Sequence[Candidates], threshold: float, taken: Iterable[str]) -> list[_Emphasised]:
    """The bold, and the phrases that pass the threshold. A phrase is offered once, and never if it is bold."""
    said = {*taken, *(text for candidates in by_run if candidates.bold for text in candidates.bold_texts())}
    marks, place = [], 0
    for run, candidates in enumerate(by_run):
        for start, end in candidates.bold:
            marks.append(_Emphasised(place + start, max(end - start, _LEAST_ROOM), 1.0, run, None))
        for phrase in candidates.phrases:
            if phrase.chance >= threshold and (text := candidates.text_of(phrase)) not in said:
                said.add(text)
                size = max(len(text), _LEAST_ROOM)
                marks.append(_Emphasised(place + phrase.start, size, phrase.chance, run, phrase))
        place += len(candidates.text)
    return sorted(marks, key=attrgetter("place"))
