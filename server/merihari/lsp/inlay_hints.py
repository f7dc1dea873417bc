"""Highlights as a pair of brackets, for editors without semantic tokens."""

from itertools import cycle

from lsprotocol import types

from merihari.lsp.session import Session

# Japanese has a use for every kind of bracket but these.
_BRACKETS = "⟦⟧"


def register(ls: Session) -> None:
    ls.feature(types.TEXT_DOCUMENT_INLAY_HINT)(_hints)


async def _hints(ls: Session, params: types.InlayHintParams) -> list[types.InlayHint]:
    buffer = ls.buffers.get(params.text_document.uri)
    if not buffer:
        return []
    lines = buffer.snapshot.revision.lines
    highlights = await buffer.highlights_in(lines.span(params.range)) or ()
    positions = lines.positions(edge for each in highlights for edge in (each.start, each.end))
    return [types.InlayHint(types.Position(*position), label) for position, label in zip(positions, cycle(_BRACKETS))]
