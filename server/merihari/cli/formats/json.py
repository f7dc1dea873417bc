"""Findings for a script: one JSON object."""

import json

from merihari.cli.results import CheckRun, FileResult, Position
from merihari.cli.terminal import ACTIVE, emit
from merihari.document.prose import Span
from merihari.rules.finding import Finding

VERSION = 1


def write_json(run: CheckRun) -> None:
    files = [_file(result) for result in run]
    not_read = [{"path": each.source.name, "message": each.reason} for each in run.not_read]
    emit_json({"version": VERSION, "files": files, "errors": run.errors, "unread": not_read})


def emit_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    # `json` escapes only ASCII's controls. The line breaks that remain are its own.
    lines = (ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) for line in text.split("\n"))
    emit("\n".join(lines).encode() + b"\n")


def _file(result: FileResult) -> dict[str, object]:
    # `findings` lists only the swaps: exchanging `first` and `second` is the fix for each.
    swaps = result.findings if result.has_lines else ()
    findings = [_finding(result, each) | each.swap._asdict() for each in swaps if each.swap]
    diagnostics = [_finding(result, each) | _links(result, each) for each in result.findings]
    emphasis = [
        {"phrase": each.phrase, "message": each.reason} | _place(result, (each.start, each.end)) | _by(each.model)
        for each in result.highlights
    ]
    lists = {"findings": findings, "diagnostics": diagnostics, "emphasis": emphasis}
    return {"path": result.source.name, "pairs": len(result.verdicts), **lists}


def _finding(result: FileResult, finding: Finding) -> dict[str, object]:
    about = {"code": finding.code, "message": finding.message, "statistical": finding.statistical}
    return {**about, **_place(result, finding.span), **_by(finding.model)}


def _by(model: str | None) -> dict[str, object]:
    return {"model": model} if model else {}


def _links(result: FileResult, finding: Finding) -> dict[str, object]:
    edits = fix.edits if result.has_lines and (fix := finding.preferred_fix) else ()
    elsewhere = [
        {"path": result.source.name_for(chapter.path), **Position.of(chapter.document, span[0])._asdict(), "span": span}
        for span, _note, chapter in finding.related
        if chapter
    ]
    return {
        "related": [related.span for related in finding.related_here],
        **({"elsewhere": elsewhere} if elsewhere else {}),
        "edits": [{"span": (start, end), "text": text} for start, end, text in edits],
    }


def _place(result: FileResult, span: Span) -> dict[str, object]:
    named = {} if result.has_lines else {"place": result.place(span[0])}
    return {**result.position(span[0])._asdict(), "span": span, **named}
