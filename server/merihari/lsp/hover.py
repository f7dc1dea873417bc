"""Why a phrase is highlighted, and how a passage would read once a fix has moved it."""

from lsprotocol import types

from merihari.lsp.session import Session, excerpt
from merihari.messages import _, escaped_for_markdown

_PREVIEW_LENGTH = 120


def register(ls: Session) -> None:
    ls.feature(types.TEXT_DOCUMENT_HOVER)(_hover)


async def _hover(ls: Session, params: types.HoverParams) -> types.Hover | None:
    buffer = ls.buffers.get(params.text_document.uri)
    if not buffer or not (snapshot := await buffer.with_highlights()) or not (document := snapshot.document):
        return None
    formats = ls.supports("text_document.hover.content_format") or ()
    # The editor lists them best first, and may name one that the protocol does not know yet.
    kind = next((each for each in formats if isinstance(each, types.MarkupKind)), types.MarkupKind.PlainText)

    def literal(text: str) -> str:
        return escaped_for_markdown(text) if kind is types.MarkupKind.Markdown else text

    lines = snapshot.revision.lines
    offset = lines.offset(params.position)
    sections = []
    for finding in snapshot.findings:
        for start, end in (finding.span, *(related.span for related in finding.related_here)):
            if start <= offset <= end and (fix := finding.preferred_fix) and fix.new_order:
                moved = map(document.written, fix.new_order)
                items = (f"{n}. {literal(excerpt(text, _PREVIEW_LENGTH))}" for n, text in enumerate(moved, 1))
                sections.append(
                    ((start, end), "\n".join([literal(_("After the fix, they read in this order:")), "", *items]))
                )
                break
    for highlight in snapshot.highlights_in((offset, offset))[-1:]:
        reason = excerpt(highlight.reason, _PREVIEW_LENGTH)
        sections.append(((highlight.start, highlight.end), literal(reason)))
    if not sections:
        return None
    return types.Hover(
        types.MarkupContent(kind, "\n\n".join(text for _span, text in sections)), lines.range(sections[0][0])
    )
