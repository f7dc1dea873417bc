"""Taking or dismissing what any rule reports."""

import asyncio
from collections.abc import Sequence

from merihari.document.edits import Edit
from merihari.document.prose import Span
from merihari.errors import RefusedError
from merihari.lsp import configuration
from merihari.lsp.editing import STALE, Outcome, Target, apply_edits
from merihari.lsp.session import Session
from merihari.messages import _
from merihari.rules import paragraph_place
from merihari.rules.finding import Finding
from merihari.rules.overlaps import FixSet
from merihari.workspace import dismissals


async def fix(ls: Session, target: Target, code: str, index: int) -> Outcome:
    """That fix of each of the rule's findings in the span."""
    findings = await _findings(target, code)
    fixes = FixSet(each for finding in findings for each in finding.fixes[index : index + 1])
    if not fixes:
        raise RefusedError(_(STALE))
    # A paragraph that goes far would otherwise vanish from the screen.
    goes_far = code == paragraph_place.CODE and len(findings) == 1
    return await apply_edits(ls, target, fixes.edits, _pasted_at(fixes.edits) if goes_far else None)


async def dismiss(ls: Session, target: Target, code: str) -> Outcome:
    fingerprints = [finding.fingerprints[0] for finding in await _findings(target, code)]
    await asyncio.to_thread(dismissals.dismiss, target.buffer.path, ls.folder_of(target.buffer.path), fingerprints)
    await configuration.refresh(ls, ls.buffers.values())
    return Outcome()


def _pasted_at(edits: Sequence[Edit]) -> Span | None:
    """Where the text of a cut and paste begins afterwards."""
    growth = 0
    for start, end, text in sorted(edits):
        if text.strip():
            return (start + growth + len(text) - len(text.lstrip()),) * 2
        growth += len(text) - (end - start)
    return None


async def _findings(target: Target, code: str) -> list[Finding]:
    every = await asyncio.to_thread(target.analysis.findings)
    if found := [finding for finding in every if finding.code == code and target.holds(finding.span)]:
        return found
    raise RefusedError(_(STALE))
