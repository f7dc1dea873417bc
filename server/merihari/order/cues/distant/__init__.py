"""Cues that reach over several paragraphs or sections. Each module holds its words, its check and its reasons."""

from merihari.order.cues.distant import (
    alternatives,
    answers,
    code,
    done,
    endings,
    letters,
    minutes,
    names,
    openings,
    references,
    steps,
    times,
)
from merihari.order.cues.distant.breach import Breach
from merihari.order.cues.layout import Layout

MODULES = (steps, openings, letters, endings, names, references, alternatives, done, answers, minutes, times, code)


def breaches(layout: Layout) -> list[Breach]:
    """Several of one reason and one earlier paragraph are one fault, with a choice of what it should follow."""
    return [breach for module in MODULES for breach in module.breaches(layout)] if layout.prose else []
