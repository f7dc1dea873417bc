"""Findings as diagnostics."""

from lsprotocol import types

from merihari.lsp import unchecked
from merihari.lsp.buffer import Buffer, Snapshot
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.rules.finding import Finding


def publish(ls: Session, buffer: Buffer, snapshot: Snapshot) -> None:
    uri, revision = buffer.uri, snapshot.revision
    found = [diagnostic(ls, uri, revision.lines, finding) for finding in snapshot.findings]
    found += unchecked.diagnostics(ls, buffer, snapshot)
    unchecked.announce(ls, uri, unchecked.reason(ls, buffer, snapshot))
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, revision.version))


def diagnostic(ls: Session, uri: str, lines: Lines, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(types.Location(uri, lines.range(span)), note)
        for span, note in finding.related
    ]
    return types.Diagnostic(
        range=lines.range(finding.span),
        message=finding.message,
        severity=types.DiagnosticSeverity.Information,
        code=finding.code,
        source="merihari",
        related_information=related if ls.supports("text_document.publish_diagnostics.related_information") else None,
    )
