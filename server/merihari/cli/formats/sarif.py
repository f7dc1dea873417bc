"""Findings as SARIF 2.1.0, for code scanning."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from merihari import __version__
from merihari.cli.formats.json import emit_json
from merihari.cli.results import CheckRun, FileResult, Position
from merihari.document.blocks import Document
from merihari.document.book import Chapter
from merihari.document.prose import Span
from merihari.messages import _, translatable
from merihari.rules import RULES
from merihari.rules.finding import Fix
from merihari.workspace.git import from_repository

Object = dict[str, object]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    **{code: (rule.summary, rule.description) for code, rule in RULES.items()},
    "emphasis": (
        translatable("A phrase is worth emphasising"),
        translatable(
            "A term or a claim that carries its paragraph's point. It is a suggestion, and never fails a job."
        ),
    ),
}


def write_sarif(run: CheckRun) -> None:
    results = [entry for result in run for entry in _entries(result)]
    rules = [_rule(code, *map(_, about)) for code, about in _RULES.items()]
    failures = [{"level": "error", "message": _text(error)} for error in run.errors]
    not_read = [{"level": "warning", "message": _text(str(each))} for each in run.not_read]
    only_run = {
        "tool": {"driver": {"name": "Merihari", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": failures + not_read}],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": results,
    }
    emit_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [only_run]})


def _rule(code: str, summary: str, description: str) -> Object:
    """GitHub requires all three texts."""
    return {
        "id": code,
        "shortDescription": _text(summary),
        "fullDescription": _text(description),
        "help": _text(description),
    }


def _entries(result: FileResult) -> Iterator[Object]:
    artifact = _artifact(result.source.path)

    def region(span: Span, document: Document = result.document) -> Object:
        start, end = (Position.of(document, offset) for offset in span)
        return {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}

    def locations(span: Span, chapter: Chapter | None = None) -> list[Object]:
        if result.has_lines:
            file, document = (_artifact(chapter.path), chapter.document) if chapter else (artifact, result.document)
            return [{"physicalLocation": {"artifactLocation": file, "region": region(span, document)}}]
        place = {"name": result.place(span[0])}
        return [{"physicalLocation": {"artifactLocation": artifact}, "logicalLocations": [place]}]

    def entry(code: str, message: str, span: Span) -> Object:
        return {"ruleId": code, "level": "note", "message": _text(message), "locations": locations(span)}

    def described(fix: Fix) -> Object:
        replacements = [
            {"deletedRegion": region((start, end)), "insertedContent": {"text": text}} for start, end, text in fix.edits
        ]
        changes = [{"artifactLocation": artifact, "replacements": replacements}]
        return {"description": _text(fix.title), "artifactChanges": changes}

    for finding in result.findings:
        yield entry(finding.code, finding.message, finding.span) | {
            "relatedLocations": [each for span, _note, file in finding.related for each in locations(span, file)],
            "fixes": [described(fix) for fix in finding.fixes if result.has_lines and not fix.on_request],
        }
    for each in result.highlights:
        yield entry("emphasis", f"{each.phrase} ({each.reason})", (each.start, each.end))


def _artifact(file: Path) -> Object:
    path = from_repository(file)
    return {"uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))}


def _text(message: str) -> Object:
    """Even in a plain message, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r"[\[\]\\]", r"\\\g<0>", message))}
