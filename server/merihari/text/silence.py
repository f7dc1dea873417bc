"""Comments with which the writer silences a passage."""

import re
from collections.abc import Iterator

from merihari.text.document import Block, Document, Kind

_DIRECTIVE = re.compile(r"merihari-(disable-next|disable|enable)\s{0,20}(?:-->|\*/\})")
_COMMENT_OPENS = re.compile(r"(?:<!--|\{/\*)\s*\Z")


def silenced_blocks(document: Document) -> frozenset[int]:
    """The blocks from each `merihari-disable` to `merihari-enable`, and the one after `merihari-disable-next`."""
    blocks = document.blocks
    silenced: set[int] = set()
    disabled_from: int | None = None
    upcoming = 0
    for verb, index, position in _directives(document):
        if verb == "disable-next":
            upcoming = max(upcoming, index)
            while upcoming < len(blocks) and not _has_prose_after(blocks[upcoming], position):
                upcoming += 1
            silenced.update(range(upcoming, min(upcoming + 1, len(blocks))))
        elif verb == "disable" and disabled_from is None:
            disabled_from = index
        elif verb == "enable" and disabled_from is not None:
            silenced.update(range(disabled_from, index + 1))
            disabled_from = None
    if disabled_from is not None:
        silenced.update(range(disabled_from, len(blocks)))
    return frozenset(silenced)


def _directives(document: Document) -> Iterator[tuple[str, int, int]]:
    """Each directive's verb, block and offset. One that is only quoted, in code, directs nothing."""
    source = document.source
    for match in _DIRECTIVE.finditer(source):
        if not (comment := _COMMENT_OPENS.search(source, max(match.start() - 24, 0), match.start())):
            continue
        index = document.block_at(comment.start())
        if index >= 0 and not _is_quoted(document, document.blocks[index], comment.start()):
            yield match[1], index, match.end()


def _is_quoted(document: Document, block: Block, position: int) -> bool:
    if block.kind in (Kind.CODE, Kind.MATH, Kind.MATTER):
        return True
    if document.syntax == "plain":
        return False
    before = document.source[max(block.start, position - 2000) : position]
    return len(re.findall("`+", before)) % 2 == 1


def _has_prose_after(block: Block, position: int) -> bool:
    return block.kind is not Kind.HEADING and bool(block.prose) and block.start + block.prose[-1].ends[-1] > position
