"""Findings as GitHub Actions annotations."""

import re

from merihari.cli.checked import CODE, Checked
from merihari.cli.run import Run
from merihari.cli.terminal import emit, visible
from merihari.text.prose import Span


def write_github(run: Run) -> None:
    for checked in run:
        for finding in checked.findings:
            _annotate(checked, finding.underline, CODE, finding.message.text(run.language))
        for each in checked.highlights:
            _annotate(checked, (each.start, each.end), "emphasis", f"{each.phrase} ({each.reason.text(run.language)})")


def _annotate(checked: Checked, span: Span, code: str, message: str) -> None:
    start, end = map(checked.position, span)
    properties = {"file": checked.source.from_here().as_posix(), "line": start.line, "endLine": end.line}
    if start.line == end.line:  # GitHub takes no columns on a range of several lines
        properties |= {"col": start.column, "endColumn": end.column}
    properties["title"] = f"Merihari ({code})"
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    emit(f"::notice {listed}::{_escaped(message)}\n".encode())


def _escaped(text: str, separators: str = "") -> str:
    return visible(re.sub(f"[%\r\n{separators}]", lambda match: f"%{ord(match[0]):02X}", text))
