"""Findings as GitHub Actions annotations."""

import os
import re
from functools import partial
from pathlib import Path

from merihari.cli.checked import Checked
from merihari.cli.folders import repository_of
from merihari.cli.run import Run
from merihari.cli.terminal import emit, visible
from merihari.document.prose import Span
from merihari.messages import Language


def write_github(run: Run) -> None:
    for checked in run:
        # GitHub counts from the repository's root, whichever folder the step runs in.
        root = repository_of(Path(os.path.realpath(checked.source.name))) or Path.cwd()
        annotate = partial(_annotate, checked, checked.source.from_folder(root).as_posix(), run.language)
        for finding in checked.findings:
            annotate(finding.span, finding.code, finding.message.text(run.language))
        for each in checked.highlights:
            annotate((each.start, each.end), "emphasis", f"{each.phrase} ({each.reason.text(run.language)})")


def _annotate(checked: Checked, file: str, language: Language, span: Span, code: str, message: str) -> None:
    start, end = map(checked.position, span)
    properties: dict[str, object] = {"file": file}
    if checked.has_lines:
        properties |= {"line": start.line, "endLine": end.line}
        if start.line == end.line:  # GitHub takes no columns on a range of several lines
            properties |= {"col": start.column, "endColumn": end.column}
    else:
        message = f"{checked.place(span[0]).text(language)}: {message}"
    properties["title"] = f"Merihari ({code})"
    listed = ",".join(f"{key}={_escaped(str(value), ':,')}" for key, value in properties.items())
    emit(f"::notice {listed}::{_escaped(message)}\n".encode())


def _escaped(text: str, separators: str = "") -> str:
    return visible(re.sub(f"[%\r\n{separators}]", lambda match: f"%{ord(match[0]):02X}", text))
