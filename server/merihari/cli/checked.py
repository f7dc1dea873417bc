"""What `check` learns about one document. Every output format is written from this."""

import re
from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from merihari import dismissals
from merihari.analysis import Analyzer
from merihari.cli.sources import Source
from merihari.configuration import find_settings, is_excluded
from merihari.emphasis.highlight import Highlight
from merihari.errors import MerihariError
from merihari.files import SavedText
from merihari.order.finding import Finding, Verdict
from merihari.text.document import Document

CODE = "paragraph-order"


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

    def position(self, offset: int) -> Position:
        line = bisect_right(self._line_starts, offset)
        return Position(line, offset - self._line_starts[line - 1] + 1)

    def paragraph(self, block: int) -> str:
        return self.document.blocks[block].prose[0].shown()

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.document.source))]


def check(overrides: Mapping[str, object], highlight: bool, source: Source) -> Checked | None:
    """None if the settings exclude the document."""
    settings = find_settings(source.path, overrides)
    if not source.is_stream() and is_excluded(source.path, settings):
        return None
    try:
        dismissed, problem = dismissals.load_for(source.path), None
    except MerihariError as error:
        dismissed, problem = dismissals.Dismissals(), str(error)
    analyzer = Analyzer(settings, dismissed)
    saved, document = source.read()
    analyzer.load()
    highlights = analyzer.highlights(document) if highlight else ()
    return Checked(source, saved, document, *analyzer.order(document), highlights, problem)
