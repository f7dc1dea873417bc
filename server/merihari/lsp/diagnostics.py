"""Order findings as diagnostics."""

from lsprotocol import types

from merihari.lsp.buffer import Snapshot
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.messages import Message
from merihari.order.finding import Finding

_COUNTERPART = Message("入れ替える相手の段落です", "The other paragraph of the pair")


def publish(ls: Session, uri: str, snapshot: Snapshot) -> None:
    found = [diagnostic(ls, uri, snapshot.revision.lines, finding) for finding in snapshot.findings]
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, snapshot.revision.version))


def diagnostic(ls: Session, uri: str, lines: Lines, finding: Finding) -> types.Diagnostic:
    counterpart = types.Location(uri, lines.range(finding.counterpart))
    return types.Diagnostic(
        range=lines.range(finding.underline),
        message=finding.message.text(ls.language),
        severity=types.DiagnosticSeverity.Information,
        code="paragraph-order",
        source="merihari",
        related_information=[types.DiagnosticRelatedInformation(counterpart, _COUNTERPART.text(ls.language))],
    )
