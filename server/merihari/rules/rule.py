"""What a rule is, and what it is given."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from merihari.document.blocks import Document
from merihari.emphasis.model import EmphasisModel
from merihari.errors import Checkpoint
from merihari.llm.reading import Reading
from merihari.messages import translatable
from merihari.order.review import OrderReport
from merihari.rules.finding import Finding
from merihari.settings import Settings

Concern = Literal["sequence", "reference", "length", "emphasis"]


class Context(NamedTuple):
    document: Document
    settings: Settings
    checkpoint: Checkpoint
    reading: Reading
    # Each is worked out, or loaded, only if a rule asks.
    order: Callable[[], OrderReport]
    emphasis_model: Callable[[], EmphasisModel]


class Rule(NamedTuple):
    code: str
    summary: str  # like the other texts here it is `translatable`, so pass it through `_` to show it
    description: str  # for a reader who has not seen the manual
    check: Callable[[Context], Iterable[Finding]]
    concerns: tuple[Concern, ...] = ("sequence", "reference")  # rules that share one never speak of the same block
    dismiss: str = translatable("Keep this as it is")
    fix_all: str | None = None  # if its preferred fixes are safe to take unseen
    reads_whole_book: bool = False  # then its document may be a `Book`, and it reads nothing else of its context
