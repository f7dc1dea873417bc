"""What can be done at the cursor. It reads only the results that are there, so it never holds up a save."""

from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types

from merihari.lsp import commands
from merihari.lsp.buffer import Snapshot
from merihari.lsp.diagnostics import diagnostic
from merihari.lsp.session import Session
from merihari.lsp.wording import excerpt
from merihari.messages import Message
from merihari.order.finding import Finding
from merihari.text.document import Document
from merihari.text.moves import neighbours, passage
from merihari.text.prose import Span

_FIX = "quickfix"
_PREVIOUS, _NEXT, _PASSAGE = "refactor.move.previous", "refactor.move.next", "refactor.move.passage"
_PHRASE, _ALL = "refactor.rewrite.emphasize.phrase", "refactor.rewrite.emphasize.all"
_MUTE = "refactor.rewrite.mute"
_MOST_PHRASES = 5  # in one menu, when a long passage is selected


class _Offer(NamedTuple):
    title: Message
    kind: str
    command: str
    span: Span
    finding: Finding | None = None


def register(ls: Session) -> None:
    options = types.CodeActionOptions([_FIX, _PREVIOUS, _NEXT, _PASSAGE, _PHRASE, _ALL, _MUTE])
    ls.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)(_code_actions)


def _code_actions(ls: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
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
    offers = [*_fixes(snapshot, span), *_emphasis(snapshot, span, is_asked)]
    if any(map(is_wanted, (_PREVIOUS, _NEXT, _PASSAGE))):
        offers += _moves(document, span, is_asked)
    return [
        types.CodeAction(
            title=(title := offer.title.text(ls.language)),
            kind=offer.kind,
            diagnostics=[diagnostic(ls, uri, revision.lines, offer.finding)] if offer.finding else None,
            is_preferred=offer.command == commands.SWAP or None,
            command=types.Command(title, offer.command, arguments=[uri, revision.stamp, *offer.span]),
        )
        for offer in offers
        if is_wanted(offer.kind)
    ]


def _fixes(snapshot: Snapshot, span: Span) -> Iterator[_Offer]:
    swap = Message("2つの段落を入れ替える", "Swap the two paragraphs")
    keep = Message("この順序のままにする", "Keep this order")
    for finding in snapshot.findings:
        pair = finding.first[0], finding.second[1]
        if pair[0] <= span[1] and span[0] <= pair[1]:
            yield _Offer(swap, _FIX, commands.SWAP, pair, finding)
            yield _Offer(keep, _FIX, commands.KEEP_ORDER, pair, finding)


def _emphasis(snapshot: Snapshot, span: Span, is_asked: bool) -> Iterator[_Offer]:
    here = snapshot.highlights_in(span)[:_MOST_PHRASES]
    for highlight in here:
        phrase, place = excerpt(highlight.phrase, 24), (highlight.start, highlight.end)
        yield _Offer(Message(f"「{phrase}」を強調する", f"Emphasise “{phrase}”"), _PHRASE, commands.EMPHASIZE, place)
        mute = Message(f"「{phrase}」を今後は提案しない", f"Stop suggesting “{phrase}”")
        yield _Offer(mute, _MUTE, commands.MUTE_PHRASE, place)
    if snapshot.highlights and (here or is_asked):
        count = len(snapshot.highlights)
        title = Message(f"候補をすべて強調する（{count}か所）", f"Emphasise all suggested phrases ({count})")
        yield _Offer(title, _ALL, commands.EMPHASIZE, (0, len(snapshot.revision.lines.text)))


def _moves(document: Document, span: Span, is_asked: bool) -> Iterator[_Offer]:
    if span[0] < span[1] and (units := passage(document, span)):
        title = Message(
            f"{len(units)}つの段落を最もよい順に並べる", f"Put these {len(units)} paragraphs in the best order"
        )
        yield _Offer(title, _PASSAGE, commands.REORDER, span)
    if is_asked and neighbours(document, span[0], -1):
        title = Message("前の段落と入れ替える", "Swap with the previous paragraph")
        yield _Offer(title, _PREVIOUS, commands.SWAP_WITH_PREVIOUS, span)
    if is_asked and neighbours(document, span[0], 1):
        yield _Offer(
            Message("次の段落と入れ替える", "Swap with the next paragraph"), _NEXT, commands.SWAP_WITH_NEXT, span
        )
