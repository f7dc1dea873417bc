"""Which of the likely phrases to show.

A phrase must pass a fixed bar and find room among its neighbours. Nothing is ranked across the whole document,
since typing in one paragraph would then move highlights in all the others.
"""

from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from merihari.emphasis.phrases import Phrase
from merihari.text.prose import Span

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


class _Mark(NamedTuple):
    place: int  # in the document's prose
    size: int
    chance: float
    run: int
    phrase: Phrase | None  # none for the author's own bold


def select(offers: Sequence[Offer], amount: Amount) -> list[tuple[int, Phrase]]:
    """Each phrase to show, in order, with the index of its run."""
    marks = _marks(offers, amount.bar)
    if not marks:
        lone = [(run, phrase) for run, offer in enumerate(offers) for phrase in offer.phrases]
        return nlargest(1, (pair for pair in lone if pair[1].chance >= amount.lone_bar), lambda pair: pair[1].chance)
    shown, near, far = [], 0, 0
    for mark in marks:
        if mark.phrase is None:
            continue
        while marks[near].place < mark.place - REACH:
            near += 1
        while far < len(marks) and marks[far].place <= mark.place + REACH:
            far += 1
        stronger = [other for other in marks[near:far] if (other.chance, mark.place) > (mark.chance, other.place)]
        spacing = _CHARACTERS_A_TERM if mark.phrase.is_term else _CHARACTERS_A_CLAUSE
        crowded = sum(other.run == mark.run for other in stronger) > len(offers[mark.run].text) // spacing
        if not crowded and sum(other.size for other in stronger) < amount.room:
            shown.append((mark.run, mark.phrase))
    return shown


def _marks(offers: Sequence[Offer], bar: float) -> list[_Mark]:
    """The bold, and the phrases that pass the bar. Any wording is offered once, and not at all if it is bold."""
    said = {text[start:end].strip("「」『』").lower() for text, bold, _ in offers for start, end in bold}
    marks, place = [], 0
    for run, (text, bold, phrases) in enumerate(offers):
        for start, end in bold:
            marks.append(_Mark(place + start, max(end - start, _LEAST_ROOM), 1.0, run, None))
        for phrase in phrases:
            if phrase.chance >= bar and (wording := text[phrase.start : phrase.end].lower()) not in said:
                said.add(wording)
                marks.append(_Mark(place + phrase.start, max(len(wording), _LEAST_ROOM), phrase.chance, run, phrase))
        place += len(text)
    return sorted(marks, key=lambda mark: mark.place)
