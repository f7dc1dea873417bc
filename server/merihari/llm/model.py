"""A language model as a close reading sees it, however it is reached, and the ways in which asking it fails."""

import unicodedata
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from merihari.errors import MerihariError

LARGEST_PART = 16_000  # characters of a draft in one question
PATIENCE = 600  # seconds for one answer; a model on a CPU is slow

_LONGEST_LINE = 240


class LanguageModel(NamedTuple):
    name: str
    place: str  # where the text goes, without any password
    ask: Callable[[str], Awaitable[str]]
    room: int = LARGEST_PART


class UnusableModelError(MerihariError):
    """It cannot be reached, or is not up to the job. Asking about another document would fail too."""


class BrokenAnswerError(MerihariError):
    """The answer is not what was asked for."""


class CutShortError(Exception):
    """The question did not fit the model's context, whether or not its server said so."""


def one_line(said: str) -> str:
    """A model's or a server's words, short and with nothing that a terminal or a Word document would choke on."""
    letters = (each for each in " ".join(said.split()) if unicodedata.category(each)[0] != "C")
    line = "".join(letters)
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…"
