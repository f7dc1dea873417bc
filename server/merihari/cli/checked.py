"""What `check` learns about one document. Every output format is written from this."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from merihari.analysis import Setup
from merihari.cli.sources import Source
from merihari.document.blocks import Document
from merihari.document.coverage import Unread, unread
from merihari.emphasis.highlight import Highlight
from merihari.errors import MerihariError
from merihari.order.report import Verdict
from merihari.rules.finding import Finding
from merihari.workspace import dismissals
from merihari.workspace.configuration import find_settings, is_excluded
from merihari.workspace.files import SavedText

_WORTH_A_THREAD = 30_000  # characters


class Position(NamedTuple):
    """Both count from 1, and a column is a code point."""

    line: int
    column: int


@dataclass(frozen=True)
class Checked:
    source: Source
    saved: SavedText
    document: Document
    verdicts: tuple[Verdict, ...]
    findings: tuple[Finding, ...]
    highlights: tuple[Highlight, ...]
    problem: str | None  # what went wrong without stopping the check
    warning: str | None
    unread: Unread | None

    def position(self, offset: int) -> Position:
        line = self.document.line_at(offset)
        return Position(line, offset - self.document.line_starts[line - 1] + 1)

    @property
    def has_lines(self) -> bool:
        """Whether positions and edits are the file's own. In a Word document, `place` leads the writer there."""
        return self.document.syntax.is_text

    def place(self, offset: int) -> str:
        return self.document.syntax.place(self.document, offset)


class Request(NamedTuple):
    overrides: Mapping[str, object]
    highlights: bool
    edits: bool  # the run is for --fix or --diff


def check(request: Request, source: Source) -> Checked | None:
    """None if the settings exclude the document."""
    settings = find_settings(source.path, request.overrides)
    if not source.is_stream() and is_excluded(source.path, settings):
        return None
    warning = source.why_not_editable() if request.edits else source.why_not_read()
    if warning and request.edits and source.is_named:
        raise MerihariError(warning)
    try:
        dismissed, problem = dismissals.load_for(source.path), None
    except MerihariError as error:
        dismissed, problem = dismissals.Dismissals(), str(error)
    saved, version = source.open(Setup(settings, dismissed))
    version.setup.load()
    if len(version.document().source) > _WORTH_A_THREAD:
        # The networks leave the interpreter free for much of their time, so two cores can share the work.
        with ThreadPoolExecutor(2) as cores:
            for part in [version.highlights] * request.highlights + version.order_parts():
                cores.submit(part)  # it fills caches, and whatever it raises is raised again below
    highlights = version.highlights() if request.highlights else ()
    findings = tuple(finding._replace(fixes=()) if warning else finding for finding in version.findings())
    document, verdicts = version.document(), version.order().verdicts
    return Checked(source, saved, document, verdicts, findings, highlights, problem, warning, unread(document))
