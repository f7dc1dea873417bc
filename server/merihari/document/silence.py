"""Comments with which the writer silences a passage, for every rule or for those that they name."""

from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, per_document
from merihari.patterns import lazy_regex

EMPHASIS = "emphasis"  # names the highlights, as a rule's code names its findings

_DIRECTIVE = lazy_regex(r"merihari-(disable-next|disable|enable)((?:[ \t,]{1,20}[a-z]+(?:-[a-z]+)*){0,20})[ \t]{0,20}")
_LINE_END = lazy_regex(r"[\r\n]|\Z")
_LOOK_AROUND = 24  # characters, for the comment's marks
_LOOK_BACK = 2000  # and for inline code


class _Directive(NamedTuple):
    verb: str
    codes: list[str]  # none for every rule
    block: int
    offset: int


class SilencedPassage(NamedTuple):
    blocks: range  # from its comment on; one that is never ended runs past the last block
    offset: int  # of its comment
    only_next: bool  # its last block, and any heading on the way there


def silenced_blocks(document: Document, code: str) -> frozenset[int]:
    silenced = (
        index
        for blocks, offset, only_next in _passages(document, code)
        for index in blocks
        if not only_next or index == blocks[-1] or _is_heading_after(document.blocks[index], offset)
    )
    return frozenset(silenced) - {len(document.blocks)}


def _is_heading_after(block: Block, offset: int) -> bool:
    return block.kind is Kind.HEADING and block.start > offset


def silenced_passages(document: Document) -> list[SilencedPassage]:
    """Those of any rule."""
    codes = {"", *(code for directive in _directives(document) for code in directive.codes)}
    return sorted({each for code in codes for each in _passages(document, code)}, key=lambda each: each.offset)


def _passages(document: Document, code: str) -> Iterator[SilencedPassage]:
    """From each `merihari-disable` to `merihari-enable`, and from `merihari-disable-next` to the next prose."""
    blocks, upcoming = document.blocks, 0
    disabled: _Directive | None = None
    for directive in _directives(document):
        verb, codes, index, offset = directive
        if codes and code not in codes:
            continue
        if verb == "disable-next":
            upcoming = max(upcoming, index)
            while upcoming < len(blocks) and not _has_prose_after(blocks[upcoming], offset):
                upcoming += 1
            yield SilencedPassage(range(index, upcoming + 1), offset, True)
        elif verb == "disable":
            disabled = disabled or directive
        elif disabled:
            yield SilencedPassage(range(disabled.block, index + 1), disabled.offset, False)
            disabled = None
    if disabled:
        yield SilencedPassage(range(disabled.block, len(blocks) + 1), disabled.offset, False)


@per_document
def _directives(document: Document) -> list[_Directive]:
    found = []
    for match in _DIRECTIVE.finditer(document.source):
        index = document.block_at(match.start())
        if index >= 0 and _fills_a_comment(document, *match.span()) and not _is_quoted(document, index, match.start()):
            found.append(_Directive(match[1], match[2].replace(",", " ").split(), index, match.start()))
    return found


def _fills_a_comment(document: Document, start: int, end: int) -> bool:
    source = document.source
    before, after = source[max(start - _LOOK_AROUND, 0) : start].rstrip(), source[end : end + _LOOK_AROUND].lstrip()
    return any(
        before.endswith(opener) and (after.startswith(closer) if closer else _LINE_END.match(source, end))
        for opener, closer in document.syntax.comments
    )


def _is_quoted(document: Document, index: int, offset: int) -> bool:
    """One that is only shown, in code, directs nothing."""
    block = document.blocks[index]
    if block.kind in (Kind.CODE, Kind.MATH, Kind.MATTER) and offset < block.end:
        return True
    start = max(block.start, offset - _LOOK_BACK)
    shown = document.syntax.without_verbatim(
        document.source[start : max(min(block.end, offset + _LOOK_BACK), offset + 9)]
    )
    return not shown.startswith("merihari-", offset - start)


def _has_prose_after(block: Block, offset: int) -> bool:
    return block.kind is not Kind.HEADING and bool(block.prose) and block.start + block.prose[-1].ends[-1] > offset
