"""Highlights as semantic tokens, or as a pair of inlay brackets for an editor that has no tokens."""

from collections.abc import Iterable
from itertools import cycle
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from merihari.emphasis.model import Highlight
from merihari.lsp.buffer import Buffer
from merihari.lsp.positions import Lines
from merihari.lsp.session import Session
from merihari.sequences import shared

# A standard type shows in every editor without set-up; the modifier is what a theme can single out.
LEGEND = types.SemanticTokensLegend(token_types=["keyword"], token_modifiers=["emphasis"])

_NUMBERS_PER_TOKEN = 5

# Japanese has a use for every kind of bracket but these.
_BRACKETS = "⟦⟧"


def register(ls: Session) -> None:
    ls.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)(_all_tokens)
    ls.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL_DELTA, LEGEND)(_changed_tokens)
    ls.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)(_tokens_in_range)


async def _all_tokens(ls: Session, params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    if (buffer := ls.buffers.get(params.text_document.uri)) is None:
        return types.SemanticTokens([])
    if (snapshot := await buffer.with_highlights()) is None:
        raise _content_modified()
    if _is_switched_off(ls, buffer):
        return None
    result_id, data = buffer.sent_tokens = uuid4().hex, _encode(snapshot.revision.lines, snapshot.highlights)
    return types.SemanticTokens(data, result_id)


async def _changed_tokens(
    ls: Session, params: types.SemanticTokensDeltaParams
) -> types.SemanticTokens | types.SemanticTokensDelta | None:
    buffer = ls.buffers.get(params.text_document.uri)
    old_id, old = buffer.sent_tokens if buffer else (None, [])
    tokens = await _all_tokens(ls, types.SemanticTokensParams(params.text_document))
    if tokens is None or old_id != params.previous_result_id:
        return tokens
    new = list(tokens.data)
    start = _shared_tokens(old, new)
    end = _shared_tokens(old[start:][::-1], new[start:][::-1])
    edit = types.SemanticTokensEdit(start, len(old) - end - start, new[start : len(new) - end])
    return types.SemanticTokensDelta([] if old == new else [edit], tokens.result_id)


async def _tokens_in_range(ls: Session, params: types.SemanticTokensRangeParams) -> types.SemanticTokens | None:
    if (buffer := ls.buffers.get(params.text_document.uri)) is None:
        return types.SemanticTokens([])
    lines = buffer.snapshot.revision.lines
    if (highlights := await buffer.highlights_in(lines.span(params.range))) is None:
        raise _content_modified()
    return None if _is_switched_off(ls, buffer) else types.SemanticTokens(_encode(lines, highlights))


def _content_modified() -> JsonRpcException:
    """Unlike an empty answer, this leaves the editor's highlights standing until it asks again."""
    return JsonRpcException("the document has changed", types.LSPErrorCodes.ContentModified.value)


def _is_switched_off(ls: Session, buffer: Buffer) -> bool:
    """A null answer is how our own client's status bar tells that from having nothing to stress."""
    return ls.has_own_client and buffer.setup is not None and not buffer.setup.settings.emphasis.enabled


def _encode(lines: Lines, highlights: Iterable[Highlight]) -> list[int]:
    edges = (edge for each in highlights for piece in lines.by_line((each.start, each.end)) for edge in piece)
    positions = lines.positions(edges)
    data, last_line, last_start = [], 0, 0
    for (line, start), (_, end) in zip(positions, positions, strict=True):
        data += [line - last_line, start - last_start if line == last_line else start, end - start, 0, 1]
        last_line, last_start = line, start
    return data


def _shared_tokens(old: list[int], new: list[int]) -> int:
    """How many numbers both begin with, in whole tokens."""
    return shared(old, new) // _NUMBERS_PER_TOKEN * _NUMBERS_PER_TOKEN


def register_inlay_hints(ls: Session) -> None:
    ls.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_hints)


async def _hints(ls: Session, params: types.InlayHintParams) -> list[types.InlayHint]:
    buffer = ls.buffers.get(params.text_document.uri)
    if not buffer:
        return []
    lines = buffer.snapshot.revision.lines
    highlights = await buffer.highlights_in(lines.span(params.range)) or ()
    positions = lines.positions(edge for each in highlights for edge in (each.start, each.end))
    return [types.InlayHint(types.Position(*position), label) for position, label in zip(positions, cycle(_BRACKETS))]
