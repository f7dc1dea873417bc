"""Checking the documents that `check` is given. Every output format is written from these results."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from merihari.analysis import Setup, Version
from merihari.cli.batch import Batch
from merihari.cli.books import gather
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe
from merihari.document.blocks import Document
from merihari.document.coverage import Unread
from merihari.emphasis.model import Highlight
from merihari.emphasis.points import Point
from merihari.errors import MerihariError
from merihari.llm.model import LanguageModel
from merihari.messages import _, language, ngettext
from merihari.order.review import Verdict
from merihari.rules.finding import Finding
from merihari.syntaxes.unread import why_skipped
from merihari.workspace import dismissals
from merihari.workspace.configuration import find_settings, is_excluded
from merihari.workspace.files import SavedText

if TYPE_CHECKING:
    from merihari.cli.close_reading import CloseReadings

_WORTH_A_THREAD = 30_000  # characters


class Position(NamedTuple):
    """Both count from 1, and a column is a code point."""

    line: int
    column: int

    @classmethod
    def of(cls, document: Document, offset: int) -> "Position":
        line = document.line_at(offset)
        return cls(line, offset - document.line_starts[line - 1] + 1)


@dataclass(frozen=True)
class FileResult:
    """What was learnt about one document."""

    source: Source
    saved: SavedText
    setup: Setup
    document: Document
    verdicts: tuple[Verdict, ...]
    findings: tuple[Finding, ...]
    highlights: tuple[Highlight, ...]
    problems: tuple[str, ...]  # what went wrong without stopping the check
    warning: str | None
    unread: Unread | None
    outline: Sequence[Point] = ()  # only for the HTML report

    def position(self, offset: int) -> Position:
        return Position.of(self.document, offset)

    @property
    def has_lines(self) -> bool:
        """Whether positions and edits are the file's own. In a Word document, `place` leads the writer there."""
        return self.document.syntax.is_text

    def place(self, offset: int) -> str:
        return self.document.syntax.place(self.document, offset)


class CheckOptions(NamedTuple):
    overrides: Mapping[str, object]
    highlights: bool
    outline: bool
    edits: bool  # the run is for --fix or --diff


def _check_file(options: CheckOptions, readings: "CloseReadings | None", source: Source) -> FileResult | None:
    """None if the settings exclude the document."""
    settings = find_settings(source.path, options.overrides)
    if not source.is_stream() and is_excluded(source.path, settings):
        return None
    warning = source.why_not_editable() if options.edits else source.why_not_read()
    if warning and options.edits and source.is_named:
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
            for part in [version.highlights] * options.highlights + version.order_parts():
                cores.submit(part)  # it fills caches, and whatever it raises is raised again below
    version, failure = readings.read(source, source.as_chapter(version)) if readings else (version, None)
    problems = tuple(filter(None, (problem, failure)))
    highlights = version.highlights() if options.highlights else ()
    findings = version.own_findings() if source.contents else version.findings()
    document, verdicts = version.document(), version.order().verdicts
    outline = version.points().outline() if options.outline else ()
    known = document, verdicts, findings, highlights, problems, warning, version.unread(), outline
    return FileResult(source, saved, version.setup, *known)


def _finished(result: FileResult | None) -> FileResult | None:
    """With what a chapter's book adds."""
    if result and result.source.contents:
        version = result.source.as_chapter(Version.of(result.document, result.setup)).with_own_findings(result.findings)
        outline = [row for _rank, row in version.placed(result.outline)] if result.outline else ()
        result = replace(
            result, findings=version.findings(), unread=result.unread and version.unread(), outline=outline
        )
    if result and result.warning:
        result = replace(result, findings=tuple(finding._replace(fixes=()) for finding in result.findings))
    return result


class NotRead(NamedTuple):
    """A file of which little or nothing was read, so that it must not pass for a sound one."""

    source: Source
    reason: str
    is_routine: bool  # a folder may hold hundreds of these, so a log only counts them

    def __str__(self) -> str:
        return f"{self.source.name}: {self.reason}"


class CheckRun:
    """One run of `check`: it yields its documents as they are finished, and keeps the totals so far."""

    def __init__(
        self, paths: Sequence[str], syntax: str | None, options: CheckOptions, model: LanguageModel | None
    ) -> None:
        self.files = self.excluded = self.pairs = self.findings = 0
        unreadable: list[OSError] = []
        is_for_others = bool(model) or options.outline
        sources, self._skipped, gaps = gather(paths, syntax, options.overrides, unreadable.append, is_for_others)
        self.not_read = [NotRead(Source(name), why_skipped(Path(name)), True) for name in self._skipped]
        self._gaps = [NotRead(source, reason, False) for source, reason in gaps]
        self.not_read += self._gaps
        for gap in self._gaps:
            complain(str(gap))
        readings = None
        if model:
            from merihari.cli.close_reading import CloseReadings  # a plain check is quicker without it

            readings = CloseReadings(model)
        # A language model takes one document at a time, and shows its own progress.
        work = partial(_check_file, options, readings)
        self._batch = Batch(work, sources, finish=_finished, progress=not model, parallel=not model)
        self.errors, self.fail = self._batch.errors, self._batch.fail
        for error in unreadable:
            self.fail(describe(error))

    def __iter__(self) -> Iterator[FileResult]:
        for result in self._batch:
            if result is None:
                self.excluded += 1
                continue
            for problem in result.problems:
                self.fail(problem)
            if result.warning:
                complain(result.warning)
            if unread := result.unread:
                is_routine = unread.offset is None and not result.source.is_named
                self.not_read.append(NotRead(result.source, unread.reason, is_routine))
                if not is_routine:
                    complain(str(self.not_read[-1]))
            self.files += 1
            self.pairs += len(result.verdicts)
            self.findings += len(result.findings)
            yield result

    def summary(self) -> str:
        """It gives the number of pairs and of files not read, so that silence means something."""
        pairs = ngettext("{count:,} pair", "{count:,} pairs", self.pairs).format(count=self.pairs)
        files = ngettext("{count:,} file", "{count:,} files", self.files).format(count=self.files)
        findings = ngettext("{count:,} finding", "{count:,} findings", self.findings).format(count=self.findings)
        if self.findings:
            sentence = _("Checked {pairs} of paragraphs in {files}: {findings}.")
        else:
            sentence = _("Checked {pairs} of paragraphs in {files}: no findings.")
        sentences = [sentence.format(pairs=pairs, files=files, findings=findings)]
        if barely_read := len(self.not_read) - len(self._skipped) - len(self._gaps):
            sentence = ngettext(
                "{count:,} file had text that could not be read, or no Japanese prose.",
                "{count:,} files had text that could not be read, or no Japanese prose.",
                barely_read,
            )
            sentences.append(sentence.format(count=barely_read))
        if gaps := len(self._gaps):
            sentence = ngettext("{count:,} included file skipped.", "{count:,} included files skipped.", gaps)
            sentences.append(sentence.format(count=gaps))
        if self.excluded:
            sentence = ngettext("{count:,} file excluded.", "{count:,} files excluded.", self.excluded)
            sentences.append(sentence.format(count=self.excluded))
        if skipped := len(self._skipped):
            sentence = ngettext(
                "Skipped {count:,} manuscript in formats that Merihari does not read.",
                "Skipped {count:,} manuscripts in formats that Merihari does not read.",
                skipped,
            )
            sentences.append(sentence.format(count=skipped))
        if errors := len(self.errors):
            sentence = ngettext("{count:,} error.", "{count:,} errors.", errors)
            sentences.append(sentence.format(count=errors))
        return ("" if language() == "ja" else " ").join(sentences)
