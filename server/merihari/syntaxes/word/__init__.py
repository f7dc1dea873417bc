"""Word documents. Rules read a transcript of one, and the other modules here lead from it to the file and back.

Those that need python-docx are imported only when a file is opened.
"""

from pathlib import Path

from merihari.document.blocks import Block, Document, Kind, Markers, Syntax, TranscribedFile, per_document
from merihari.document.edits import Edit
from merihari.document.prose import Span
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.settings import Notation
from merihari.syntaxes.word.notation import BOLD, CLOSES, ELSEWHERE, OPENS, UNSTYLED_LEVEL, VERBATIM, read_transcript

_OPENING, _HEADING = 16, 24  # characters that name a place
_NOT_READ = translatable(
    "Text that it takes in from another file was not checked. Open it in Word, and save it with that text in its body."
)


class Word(Syntax):
    name = "word"
    suffixes = (".docx",)
    refused_suffixes = (".doc", ".docm", ".dotx", ".dotm")
    language_ids = ()
    is_text = False
    comments = (("<!--", "-->"),)
    emphasis = lazy_regex(f"{BOLD}([^{BOLD}]*+){BOLD}")
    level_signs = lazy_regex(rf"(?<![^\n])(?P<signs>#{{1,{UNSTYLED_LEVEL - 1}}}+)(?= )")
    containers = ((OPENS, CLOSES),)
    verbatim = lazy_regex(f"{VERBATIM}[^{VERBATIM}]*+{VERBATIM}")

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        return read_transcript(text)

    def transcribe(self, path: Path) -> TranscribedFile:
        from merihari.syntaxes.word.package import open_word_file
        from merihari.syntaxes.word.review import WordDraft

        return WordDraft(open_word_file(path))

    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        return tuple(Edit(edge, edge, BOLD) for edge in span)

    def heading_level(self, document: Document, heading: Block) -> int:
        source = document.source[heading.start : heading.end]
        return len(source) - len(source.lstrip("#")) or UNSTYLED_LEVEL

    def flow_of(self, document: Document, index: int) -> int:
        return _cells(document)[index]

    def not_read(self, document: Document) -> str | None:
        return _(_NOT_READ) if ELSEWHERE in document.source else None

    def place(self, document: Document, offset: int) -> str:
        heading, opening = _heading_and_opening(document, offset)
        if not heading:
            return _("“{opening}”").format(opening=opening)
        return _("“{opening}” under “{heading}”").format(opening=opening, heading=heading)


def _heading_and_opening(document: Document, offset: int) -> tuple[str, str]:
    """The heading above a place, if there is one, and the first words of its paragraph."""
    index = max(document.block_at(offset), 0)
    block, above = document.blocks[index], _headings_above(document)[index]
    run = next((run for run in block.prose if block.start + run.ends[-1] > offset), None)
    heading = "" if above is None or block.kind is Kind.HEADING else _shortened(document.written(above), _HEADING)
    return heading, _shortened(run.written() if run else document.written(index), _OPENING)


@per_document
def _headings_above(document: Document) -> list[int | None]:
    found: list[int | None] = [None]
    for index, block in enumerate(document.blocks):
        found.append(index if block.kind is Kind.HEADING else found[-1])
    return found


@per_document
def _cells(document: Document) -> list[int]:
    """For each block, the one that opens the innermost cell or layout table around it, or -1."""
    found, around = [], [-1]
    for index, block in enumerate(document.blocks):
        if document.source.startswith(OPENS, block.start):
            around.append(index)
        found.append(around[-1])
        if document.source.startswith(CLOSES, block.start) and len(around) > 1:
            around.pop()
    return found


def _shortened(text: str, length: int) -> str:
    shown = "".join(filter(str.isprintable, " ".join(text[: 4 * length].split())))
    return shown if len(shown) <= length else f"{shown[:length]}…"
