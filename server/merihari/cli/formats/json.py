"""Findings for a script: one JSON object."""

import json

from merihari.cli.checked import Checked
from merihari.cli.run import Run
from merihari.cli.terminal import ACTIVE, emit
from merihari.document.prose import Span
from merihari.rules.finding import Finding

VERSION = 1


def write_json(run: Run) -> None:
    files = [_file(checked) for checked in run]
    not_read = [{"path": each.source.name, "message": each.reason} for each in run.not_read]
    emit_json({"version": VERSION, "files": files, "errors": run.errors, "unread": not_read})


def emit_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    # `json` escapes only ASCII's controls. The line breaks that remain are its own.
    lines = (ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) for line in text.split("\n"))
    emit("\n".join(lines).encode() + b"\n")


def _file(checked: Checked) -> dict[str, object]:
    # `findings` is the first release's list: exchanging `first` and `second` is the fix for each.
    swaps = checked.findings if checked.has_lines else ()
    findings = [_finding(checked, each) | each.swap._asdict() for each in swaps if each.swap]
    diagnostics = [_finding(checked, each) | _links(checked, each) for each in checked.findings]
    emphasis = [
        {"phrase": each.phrase, "message": each.reason} | _place(checked, (each.start, each.end))
        for each in checked.highlights
    ]
    lists = {"findings": findings, "diagnostics": diagnostics, "emphasis": emphasis}
    return {"path": checked.source.name, "pairs": len(checked.verdicts), **lists}


def _finding(checked: Checked, finding: Finding) -> dict[str, object]:
    about = {"code": finding.code, "message": finding.message, "statistical": finding.statistical}
    return {**about, **_place(checked, finding.span)}


def _links(checked: Checked, finding: Finding) -> dict[str, object]:
    edits = fix.edits if checked.has_lines and (fix := finding.preferred_fix) else ()
    return {
        "related": [related.span for related in finding.related],
        "edits": [{"span": (start, end), "text": text} for start, end, text in edits],
    }


def _place(checked: Checked, span: Span) -> dict[str, object]:
    named = {} if checked.has_lines else {"place": checked.place(span[0])}
    return {**checked.position(span[0])._asdict(), "span": span, **named}
