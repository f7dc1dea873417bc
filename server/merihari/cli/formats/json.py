"""Findings for a script: one JSON object."""

import json

from merihari.cli.checked import CODE, Checked
from merihari.cli.run import Run
from merihari.cli.terminal import ACTIVE, emit
from merihari.messages import Language
from merihari.text.prose import Span

VERSION = 1


def write_json(run: Run) -> None:
    files = [_file(checked, run.language) for checked in run]
    emit_json({"version": VERSION, "files": files, "errors": run.errors})


def emit_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    # `json` escapes only ASCII's controls. The line breaks that remain are its own.
    lines = (ACTIVE.sub(lambda match: f"\\u{ord(match[0]):04x}", line) for line in text.split("\n"))
    emit("\n".join(lines).encode() + b"\n")


def _file(checked: Checked, language: Language) -> dict[str, object]:
    findings = [
        {
            "code": CODE,
            "message": finding.message.text(language),
            "statistical": finding.cue is None,
            **_place(checked, finding.underline),
            "first": finding.first,
            "second": finding.second,
            "margin": finding.margin,
        }
        for finding in checked.findings
    ]
    emphasis = [
        {"phrase": each.phrase, "message": each.reason.text(language), **_place(checked, (each.start, each.end))}
        for each in checked.highlights
    ]
    return {"path": checked.source.name, "pairs": len(checked.verdicts), "findings": findings, "emphasis": emphasis}


def _place(checked: Checked, span: Span) -> dict[str, object]:
    return {**checked.position(span[0])._asdict(), "span": span}
