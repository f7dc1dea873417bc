"""The one shape of what any rule reports. The server, `--fix`, `--diff` and every output format work from it."""

from typing import NamedTuple

from merihari.document.book import Chapter
from merihari.document.edits import Edit
from merihari.document.prose import Span

_OPENING = 200  # characters of each text that a fingerprint keeps


class Fix(NamedTuple):
    title: str
    edits: tuple[Edit, ...]
    on_request: bool = False  # it changes or deletes the writer's words, so it is never the preferred fix
    new_order: tuple[int, ...] = ()  # of a move: the paragraphs to preview, as blocks, in the order that results


class Related(NamedTuple):
    span: Span
    note: str
    chapter: Chapter | None = None  # that the span is in, if that is another file


class Fingerprint(NamedTuple):
    """What a dismissal stores. Texts are matched by likeness, so it survives moves and small edits."""

    code: str
    texts: tuple[str, ...]

    @classmethod
    def of(cls, code: str, *texts: str) -> "Fingerprint":
        return cls(code, tuple(text[:_OPENING] for text in texts))


class Swap(NamedTuple):
    """A fix that exchanges two spans, as the JSON output's `findings` give it."""

    first: Span
    second: Span
    margin: float


class Finding(NamedTuple):
    code: str
    span: Span  # the telling words
    message: str
    blocks: tuple[int, ...]  # that it is about, ascending. Its fixes are offered there, and silencing one silences it
    fingerprints: tuple[Fingerprint, ...]  # dismissing it stores the first; any one that is stored silences it
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    statistical: bool = False  # no words show it
    swap: Swap | None = None
    waits_for_writer: bool = False  # it is no news while they are typing in its block or just below it
    model: str | None = None  # the language model that gave it

    @property
    def related_here(self) -> list[Related]:
        return [each for each in self.related if not each.chapter]

    @property
    def preferred_fix(self) -> Fix | None:
        return next((fix for fix in self.fixes if not fix.on_request), None)
