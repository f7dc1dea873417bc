"""An open document, and what is known about one version of it."""

import asyncio
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from merihari.analysis import Analyzer
from merihari.emphasis.highlight import Highlight
from merihari.errors import CancelledError
from merihari.lsp.positions import Lines
from merihari.lsp.preferences import Preferences
from merihari.order.finding import Finding
from merihari.text.document import Document, Syntax
from merihari.text.prose import Span


@dataclass(frozen=True)
class Revision:
    lines: Lines
    version: int
    cursor: int | None = None  # where the edit that made it ended
    # An editor counts versions afresh when a document is reopened, so a fix names its text by this instead.
    stamp: str = field(default_factory=lambda: uuid4().hex)


@dataclass(eq=False)
class Snapshot:
    """One revision under one set of preferences. Its results are filled in as they arrive."""

    revision: Revision
    document: Document | None = None
    highlights: tuple[Highlight, ...] = ()
    findings: tuple[Finding, ...] = ()
    superseded: asyncio.Event = field(default_factory=asyncio.Event)
    highlighted: asyncio.Event = field(default_factory=asyncio.Event)  # also set when none will ever come

    def supersede(self) -> None:
        self.superseded.set()
        self.highlighted.set()

    def checkpoint(self) -> None:
        if self.superseded.is_set():
            raise CancelledError

    def highlights_in(self, span: Span) -> list[Highlight]:
        return [each for each in self.highlights if each.start <= span[1] and span[0] <= each.end]


@dataclass(eq=False)
class Buffer:
    uri: str
    language: str
    syntax: Syntax
    path: Path | None
    snapshot: Snapshot
    editor_settings: dict[str, object] = field(default_factory=dict)
    preferences: Preferences | None = None
    analyzer: Analyzer | None = None  # None for an excluded document
    faults: tuple[str, ...] = ()  # in its settings, dismissals or models
    failure: str | None = None  # why its text could not be analysed
    sent_tokens: tuple[str, list[int]] = ("", [])
    configuring: asyncio.Lock = field(default_factory=asyncio.Lock)
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def highlighted(self) -> Snapshot | None:
        """The present text's snapshot once it has its highlights, or None if that text goes first."""
        revision = self.snapshot.revision
        while (snapshot := self.snapshot).revision is revision:
            await snapshot.highlighted.wait()
            if not snapshot.superseded.is_set():
                return snapshot
            if snapshot is self.snapshot:  # closed
                break
        return None
