"""Which of the likely phrases to show.

A phrase must pass a fixed bar and find room among its neighbours. Nothing is ranked across the whole document,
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
    bar: float  # the chance that a phrase needs
    lone_bar: float  # the same for the best phrase of a document that would otherwise have no emphasis
    room: float  # characters of bold and of likelier phrases nearby at which a phrase gives way


class Offer(NamedTuple):
    """What one run of prose has, and could have."""

    text: str
    bold: Sequence[Span]
    phrases: Sequence[Phrase]

    def bold_wordings(self) -> list[str]:
        return [self.text[start:end].strip("「」『』").lower() for start, end in self.bold]

    def wording(self, phrase: Phrase) -> str:
        return self.text[phrase.start : phrase.end].lower()


class _Stressed(NamedTuple):
    place: int  # in the document's prose
    size: int
    chance: float
    run: int
    phrase: Phrase | None  # none for the author's own bold


def select(offers: Sequence[Offer], amount: Amount) -> list[tuple[int, Phrase]]:
    """Each phrase to show in a whole document, in order, with the index of its run."""
    if any(offer.bold or any(phrase.chance >= amount.bar for phrase in offer.phrases) for offer in offers):
        return select_in_part(offers, amount)
    lone = [(run, phrase) for run, offer in enumerate(offers) for phrase in offer.phrases]
    return nlargest(1, (pair for pair in lone if pair[1].chance >= amount.lone_bar), lambda pair: pair[1].chance)


def select_in_part(offers: Sequence[Offer], amount: Amount, taken: Iterable[str] = ()) -> list[tuple[int, Phrase]]:
    """The same for part of a text, given the wordings that the rest has taken. It is exact `REACH` from its ends."""
    marks = _marks(offers, amount.bar, taken)
    shown, near, far = [], 0, 0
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
                beside, size = beside + (other.run == run), size + other.size
        spacing = _CHARACTERS_A_TERM if phrase.is_term else _CHARACTERS_A_CLAUSE
        if beside <= len(offers[run].text) // spacing and size < amount.room:
            shown.append((run, phrase))
    return shown


def _marks(offers: Sequence[Offer], bar: float, taken: Iterable[str]) -> list[_Stressed]:
    """The bold, and the phrases that pass the bar. Any wording is offered once, and not at all if it is bold."""
    said = {*taken, *(wording for offer in offers if offer.bold for wording in offer.bold_wordings())}
    marks, place = [], 0
    for run, offer in enumerate(offers):
        for start, end in offer.bold:
            marks.append(_Stressed(place + start, max(end - start, _LEAST_ROOM), 1.0, run, None))
        for phrase in offer.phrases:
            if phrase.chance >= bar and (wording := offer.wording(phrase)) not in said:
                said.add(wording)
                marks.append(
                    _Stressed(place + phrase.start, max(len(wording), _LEAST_ROOM), phrase.chance, run, phrase)
                )
        place += len(offer.text)
    return sorted(marks, key=attrgetter("place"))
