"""An open document, and what is known about one version of it."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from merihari.analysis import OpenDocument, Setup, Version
from merihari.document.blocks import Document
from merihari.document.coverage import Unread
from merihari.document.prose import Span
from merihari.emphasis.model import Highlight
from merihari.errors import CancelledError, MerihariError
from merihari.llm.reading import Reading
from merihari.lsp.positions import Lines
from merihari.lsp.preferences import Preferences
from merihari.rules.finding import Finding
from merihari.workspace.shelf import Skipped

_UNDO_STEPS = 1000


@dataclass(frozen=True)
class Revision:
    lines: Lines
    version: int
    # An editor counts versions afresh when a document is reopened, so a fix names its text by this instead.
    stamp: str = field(default_factory=lambda: uuid4().hex)


@dataclass(eq=False)
class Snapshot:
    """One revision under one set of preferences. Its results are filled in as they arrive."""

    revision: Revision
    analysis: Version
    document: Document | None = None
    highlights: tuple[Highlight, ...] = ()
    found: tuple[Finding, ...] = ()
    findings: tuple[Finding, ...] = ()  # those shown, which differ while a sentence is being typed
    unread: Unread | None = None
    skipped: tuple[Skipped, ...] = ()  # files that it names
    is_awaited: asyncio.Event = field(default_factory=asyncio.Event)  # so its analysis should start at once
    superseded: asyncio.Event = field(default_factory=asyncio.Event)
    highlights_ready: asyncio.Event = field(default_factory=asyncio.Event)  # also set when none will ever come
    findings_ready: asyncio.Event = field(default_factory=asyncio.Event)  # the same for its findings

    def supersede(self) -> None:
        self.superseded.set()
        self.is_awaited.set()
        self.highlights_ready.set()
        self.findings_ready.set()

    def checkpoint(self) -> None:
        if self.superseded.is_set():
            raise CancelledError

    def highlights_in(self, span: Span) -> list[Highlight]:
        return [each for each in self.highlights if each.start <= span[1] and span[0] <= each.end]


@dataclass(eq=False)
class Buffer:
    uri: str
    language_id: str
    path: Path | None
    text: OpenDocument
    snapshot: Snapshot
    editor_settings: dict[str, object] = field(default_factory=dict)
    preferences: Preferences | None = None
    setup: Setup | None = None  # None for an excluded document
    faults: tuple[str, ...] = ()  # in its settings, dismissals or models
    failure: str | None = None  # why its text could not be analysed
    shown: Sequence[Finding] = ()  # those last published, shifted by the edits since
    shows_unread: bool = False  # as a diagnostic
    cursor: int | None = None  # where the last edit ended, unless it has been saved since
    last_edit: int | None = None  # the same, saved or not
    # The hashes of the texts whose findings were all shown. Editors do not say which edit is an Undo.
    texts_shown: deque[int] = field(default_factory=lambda: deque(maxlen=_UNDO_STEPS))
    checked_to: int | None = 0  # how far the first check of its order has got. None once that has ended
    needs_refresh: bool = False  # the editor has provisional highlights
    sent_tokens: tuple[str, list[int]] = ("", [])
    sent_points: tuple[str, Sequence[object]] = ("", ())
    configuring: asyncio.Lock = field(default_factory=asyncio.Lock)
    configured: asyncio.Event = field(default_factory=asyncio.Event)  # or closed before it was
    answering_screen: asyncio.Lock = field(default_factory=asyncio.Lock)
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)
    close_reading: asyncio.Task[Reading] | None = None  # the latest, which may have ended

    def stop_close_reading(self) -> None:
        if self.close_reading:
            self.close_reading.cancel()

    @property
    def is_file(self) -> bool:
        """A notebook's cell has a path too."""
        return self.path is not None and self.uri.startswith("file:")

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.uri

    async def with_highlights(self) -> Snapshot | None:
        """The present text's snapshot once it has its highlights, or None if that text goes first."""
        return await self._once(lambda snapshot: snapshot.highlights_ready)

    async def highlights_in(self, span: Span) -> tuple[Highlight, ...] | None:
        """What is on screen does not wait for the rest. None if the present text goes first."""
        revision = self.snapshot.revision
        await self.configured.wait()
        if (snapshot := self.snapshot).revision is not revision:
            return None
        if snapshot.highlights_ready.is_set() or self.setup is None:
            return None if snapshot.superseded.is_set() else tuple(snapshot.highlights_in(span))
        try:
            async with self.answering_screen:
                snapshot.checkpoint()
                found, is_final = await asyncio.to_thread(snapshot.analysis.highlights_in, span, snapshot.checkpoint)
        except CancelledError:
            return None if snapshot is self.snapshot else await self._again_in(revision, span)
        except MerihariError:
            return ()  # the whole analysis meets it too, and reports it
        if snapshot.highlights_ready.is_set() and not snapshot.superseded.is_set():
            return tuple(snapshot.highlights_in(span))
        self.needs_refresh |= not is_final
        return found

    async def _again_in(self, revision: Revision, span: Span) -> tuple[Highlight, ...] | None:
        """New settings replace a snapshot too, but leave the question standing."""
        return await self.highlights_in(span) if self.snapshot.revision is revision else None

    async def with_findings(self) -> Snapshot | None:
        return await self._once(lambda snapshot: snapshot.findings_ready)

    async def _once(self, stage: Callable[[Snapshot], asyncio.Event]) -> Snapshot | None:
        revision = self.snapshot.revision
        while (snapshot := self.snapshot).revision is revision:
            snapshot.is_awaited.set()
            await stage(snapshot).wait()
            if not snapshot.superseded.is_set():
                return snapshot
            if snapshot is self.snapshot:  # closed
                break
        return None
