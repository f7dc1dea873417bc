"""What can be done at the cursor. It reads only the results that are there, so it never holds up a save."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from merihari.document.blocks import Document, Kind
from merihari.document.manual_moves import can_step, movable_at
from merihari.document.prose import Span
from merihari.document.units import passage, unit_at
from merihari.lsp import best_places, commands
from merihari.lsp.actions import is_in_one_block, workspace_edit
from merihari.lsp.buffer import Buffer, Revision, Snapshot
from merihari.lsp.diagnostics import diagnostic
from merihari.lsp.session import Session, excerpt
from merihari.messages import _
from merihari.rules import RULES, paragraph_break
from merihari.rules.finding import Finding, Fix

_FIX = "quickfix"
_PREVIOUS, _NEXT, _PASSAGE = "refactor.move.previous", "refactor.move.next", "refactor.move.passage"
_PHRASE, _ALL = "refactor.rewrite.emphasize.phrase", "refactor.rewrite.emphasize.all"
_SELECTION, _MUTE = "refactor.rewrite.emphasize.selection", "refactor.rewrite.mute"
_BREAK, _PLACE = "refactor.rewrite.break", "refactor.move.place"
# Not of the kind `source`, which an editor may be set to run on every save.
_READ, _CANCEL, _CLEAR = "refactor.reading.start", "refactor.reading.cancel", "refactor.reading.clear"
_CLIENT_PLACE = "merihari.client.findPlace"  # it has a better list to choose from than a message's buttons
_MOST_PHRASES = 5  # in one menu, when a long passage is selected


class _Offer(NamedTuple):
    title: str
    kind: str
    command: str
    span: Span
    finding: Finding | None = None
    further: tuple[str | int, ...] = ()  # arguments after the span
    fix: Fix | None = None


def register(ls: Session) -> None:
    options = types.CodeActionOptions(
        [_FIX, _PREVIOUS, _NEXT, _PASSAGE, _PLACE, _BREAK, _PHRASE, _ALL, _SELECTION, _MUTE, _READ, _CANCEL, _CLEAR]
    )
    ls.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(_code_actions)


def _code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction | types.Command]:
    uri, only = params.text_document.uri, params.context.only

    def is_wanted(kind: str) -> bool:
        return not only or any(
            not asked or f"{kind}.".startswith(f"{getattr(asked, 'value', asked)}.") for asked in only
        )

    if (buffer := ls.buffers.get(uri)) is None or (document := buffer.snapshot.document) is None:
        return []
    snapshot, revision = buffer.snapshot, buffer.snapshot.revision
    span = revision.lines.span(params.range)
    # What can be done almost anywhere waits to be asked for, or the light bulb would never go out.
    is_asked = params.context.trigger_kind != types.CodeActionTriggerKind.Automatic
    offers = [*_fixes(snapshot, document, span), *_emphasis(snapshot, document, span, is_asked)]
    if any(map(is_wanted, (_PREVIOUS, _NEXT, _PASSAGE))):
        offers += _moves(document, span, is_asked)
    if is_asked and is_wanted(_PLACE) and unit_at(document, span[0]):
        offers.append(
            _Offer(_(best_places.QUESTION), _PLACE, _CLIENT_PLACE if ls.has_own_client else commands.PLACE, span)
        )
    if is_asked and is_wanted(_BREAK) and paragraph_break.can_break(document, span[0]):
        offers.append(_Offer(_("Break this paragraph"), _BREAK, commands.BREAK_PARAGRAPH, span))
    if is_asked:
        offers += _close_reading(ls, buffer, span)
    return [action for offer in offers if is_wanted(offer.kind) and (action := _action(ls, uri, revision, offer))]


def _action(ls: Session, uri: str, revision: Revision, offer: _Offer) -> types.CodeAction | types.Command | None:
    """In the best form that the editor supports, if there is one."""
    command = types.Command(offer.title, offer.command, arguments=[uri, revision.stamp, *offer.span, *offer.further])
    can_run = ls.supports("workspace.apply_edit") or offer.command in commands.WITHOUT_EDITS
    if not ls.supports("text_document.code_action.code_action_literal_support"):
        return command if can_run else None
    if not (can_run or offer.fix):
        return None
    is_preferred = offer.finding and offer.fix and offer.fix is offer.finding.preferred_fix
    return types.CodeAction(
        title=offer.title,
        kind=offer.kind,
        diagnostics=[diagnostic(ls, uri, revision.lines, offer.finding)] if offer.finding else None,
        is_preferred=True if is_preferred and ls.supports("text_document.code_action.is_preferred_support") else None,
        edit=workspace_edit(ls, uri, revision, offer.fix.edits) if offer.fix and not can_run else None,
        command=command if can_run else None,
    )


def _fixes(snapshot: Snapshot, document: Document, span: Span) -> Iterator[_Offer]:
    here = [finding for finding in snapshot.findings if _is_at(document, finding, span)]
    # One rule's fixes have the same title, so a squiggle under the cursor hides the others of its rule.
    touched = [finding for finding in here if finding.span[0] <= span[1] and span[0] <= finding.span[1]]
    codes = {finding.code for finding in touched}
    here = touched + [finding for finding in here if finding.code not in codes]
    for finding in here:
        for index, fix in enumerate(finding.fixes):
            further = finding.code, index
            yield _Offer(fix.title, _FIX, commands.FIX, finding.span, finding, further, fix)
        yield _Offer(_(RULES[finding.code].dismiss), _FIX, commands.DISMISS, finding.span, finding, (finding.code,))
    for code in dict.fromkeys(finding.code for finding in here):
        if (title := RULES[code].fix_all) and sum(finding.code == code for finding in snapshot.findings) > 1:
            yield _Offer(_(title), _FIX, commands.FIX, (0, len(document.source)), further=(code, 0))


def _is_at(document: Document, finding: Finding, span: Span) -> bool:
    spans = [finding.span, *(document.blocks[index].span for index in finding.blocks)]
    spans += [(finding.swap.first[0], finding.swap.second[1])] if finding.swap else []
    return any(start <= span[1] and span[0] <= end for start, end in spans)


def _emphasis(snapshot: Snapshot, document: Document, span: Span, is_asked: bool) -> Iterator[_Offer]:
    here = snapshot.highlights_in(span)[:_MOST_PHRASES]
    for highlight in here:
        phrase, place = excerpt(highlight.phrase, 24), (highlight.start, highlight.end)
        yield _Offer(_("Emphasise “{phrase}”").format(phrase=phrase), _PHRASE, commands.EMPHASIZE, place)
        mute = _("Stop suggesting “{phrase}”").format(phrase=phrase)
        yield _Offer(mute, _MUTE, commands.MUTE_PHRASE, place)
    if is_asked and is_in_one_block(document, span) and span not in ((each.start, each.end) for each in here):
        yield _Offer(_("Emphasise the selection"), _SELECTION, commands.EMPHASIZE_SELECTION, span)
    if snapshot.highlights and (here or is_asked):
        count = len(snapshot.highlights)
        title = _("Emphasise all suggested phrases ({count})").format(count=count)
        yield _Offer(title, _ALL, commands.EMPHASIZE, (0, len(snapshot.revision.lines.text)))


def _close_reading(ls: Session, buffer: Buffer, span: Span) -> Iterator[_Offer]:
    if buffer.close_reading and not buffer.close_reading.done():
        yield _Offer(_("Cancel the close reading"), _CANCEL, commands.CANCEL_READING, span)
    elif model := ls.language_model:
        # In Helix the cursor is a selection of one character.
        if span[1] - span[0] > 1:
            title, sent = _("Close reading: send the selected paragraphs to {model} at {place}"), span
        else:
            title, sent = _("Close reading: send this document to {model} at {place}"), (0, 0)
        yield _Offer(title.format(model=model.name, place=model.place), _READ, commands.READ_CLOSELY, sent)
    if buffer.text.current.reading:
        yield _Offer(_("Clear the close reading's results"), _CLEAR, commands.CLEAR_READING, span)


def _moves(document: Document, span: Span, is_asked: bool) -> Iterator[_Offer]:
    if span[0] < span[1] and (units := passage(document, span)):
        count = len(units)
        title = _("Put these {count} paragraphs in the best order").format(count=count)
        yield _Offer(title, _PASSAGE, commands.REORDER, span)
    if is_asked and (moved := movable_at(document, span[0])):
        is_section = document.blocks[moved.start].kind is Kind.HEADING
        if can_step(document, moved, -1):
            title = _("Swap with the previous section") if is_section else _("Swap with the previous paragraph")
            yield _Offer(title, _PREVIOUS, commands.SWAP_WITH_PREVIOUS, span)
        if can_step(document, moved, 1):
            title = _("Swap with the next section") if is_section else _("Swap with the next paragraph")
            yield _Offer(title, _NEXT, commands.SWAP_WITH_NEXT, span)
