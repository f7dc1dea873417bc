"""The changes to a Word file that can be tracked. Each has an extent in the transcript, which no other may touch."""

from typing import NamedTuple, TypeAlias

from merihari.document.prose import Span
from merihari.syntaxes.word.package import Element


class TextChange(NamedTuple):
    """The text of a span, which may be empty, gives way to other text in the same paragraph."""

    extent: Span
    span: Span
    text: str
    follows: bool = False  # new text that replaces nothing goes after the words before it, and not before the next
    properties: Element | None = None  # of such text: its neighbour's, as they were before any highlight
    starts_paragraph: bool = False


class StyleChange(NamedTuple):
    extent: Span
    paragraph: Element
    style: str


class Removal(NamedTuple):
    """Whole paragraphs are deleted."""

    extent: Span
    paragraphs: list[Element]
    above: Element | None  # the paragraph whose mark goes in place of the last one's


class Move(NamedTuple):
    extent: Span  # with all that it passes
    removal: Removal
    arriving: list[Element]  # the removal's paragraphs, with the empty ones on the side that needs them
    beside: Element
    follows: bool  # they go after that paragraph, and not before
    above: Element | None  # the paragraph there whose mark is new, in place of the last one's


Change: TypeAlias = TextChange | StyleChange | Removal | Move


class UntrackableError(Exception):
    """The fix gets its comment alone."""


def require(is_safe: object) -> None:
    if not is_safe:
        raise UntrackableError
