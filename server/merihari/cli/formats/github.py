"""Findings as GitHub Actions annotations, and all of them in the job's summary, since a step shows about ten."""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from merihari.cli.results import CheckRun, FileResult
from merihari.cli.terminal import emit, visible
from merihari.document.prose import Span
from merihari.messages import _, escaped_for_markdown
from merihari.rules.finding import Finding
from merihari.workspace.git import from_repository

_SUMMARY_BYTES = 900_000  # GitHub drops a step's whole summary past 1 MiB


def write_github(run: CheckRun) -> None:
    rows = []
    for result in run:
        file = from_repository(result.source.path).as_posix()
        for finding in result.findings:
            _annotate(result, file, finding.span, finding.code, finding.message)
            rows.append(_row(result, file, finding))
        for each in result.highlights:
            message = f"{each.phrase} ({each.reason})"
            _annotate(result, file, (each.start, each.end), "emphasis", message)
    for source, reason, is_routine in run.not_read:
        if not is_routine:
            _command("warning", {"file": from_repository(source.path).as_posix(), "title": "Merihari"}, reason)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with Path(summary).open("a", encoding="utf-8") as page:
            page.write(_within_limit(list(_summary(run, rows))))


def _annotate(result: FileResult, file: str, span: Span, code: str, message: str) -> None:
    start, end = map(result.position, span)
    properties: dict[str, object] = {"file": file}
    if result.has_lines:
        properties |= {"line": start.line, "endLine": end.line}
        if start.line == end.line:  # GitHub takes no columns on a range of several lines
            properties |= {"col": start.column, "endColumn": end.column}
    else:
        message = f"{result.place(span[0])}: {message}"
    _command("notice", properties | {"title": f"Merihari ({code})"}, message)


def _command(level: str, properties: dict[str, object], message: str) -> None:
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    emit(f"::{level} {listed}::{_escaped(message)}\n".encode())


def _escaped(text: str, separators: str = "") -> str:
    return visible(re.sub(f"[%\r\n{separators}]", lambda match: f"%{ord(match[0]):02X}", text))


def _summary(run: CheckRun, rows: Sequence[str]) -> Iterator[str]:
    yield from ("", "## Merihari", "", run.summary(), "")
    yield from (f"- {_literal(error)}" for error in run.errors)
    yield from (f"- {_literal(str(each))}" for each in run.not_read if not each.is_routine)
    if rows:
        headings = " | ".join([_("File"), _("Place"), _("Rule"), _("Findings")])
        yield from ("", f"| {headings} |", "| - | - | - | - |", *rows, "")
    yield from (f"- {_literal(str(each))}" for each in run.not_read if each.is_routine)


def _row(result: FileResult, file: str, finding: Finding) -> str:
    place = result.place(finding.span[0])
    return f"| {_literal(file)} | {_literal(place)} | `{finding.code}` | {_literal(finding.message)} |"


def _literal(text: str) -> str:
    return escaped_for_markdown(visible(text))


def _within_limit(lines: Sequence[str]) -> str:
    count = bisect_right(list(accumulate(len(line.encode()) + 1 for line in lines)), _SUMMARY_BYTES)
    ending = ["", _("The rest is in the step's log.")] if count < len(lines) else []
    return "\n".join([*lines[:count], *ending, ""])
