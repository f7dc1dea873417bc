"""Re:VIEW, in which many Japanese technical books are written."""

import re
from collections.abc import Iterable

from merihari.document.blocks import Block, Document, Kind, Markers
from merihari.document.prose import Span
from merihari.document.ties import Tie, ties_matching
from merihari.patterns import lazy_regex
from merihari.settings import Notation
from merihari.syntaxes.review import blocks
from merihari.syntaxes.scanner.syntax import BOLD_LINE_LEVEL, ScannedSyntax, touches

_LINE = lazy_regex(r"\S(?:[^\r\n]*\S)?")
_LEVEL = lazy_regex("=+")
_TIES = lazy_regex(
    r"(?P<next>\A//(?:noindent|label|tsize|olnum|firstlinenum))"
    r"|(?P<part>\A//printendnotes)|(?P<following>^#@(?:require|defvar))"
    rf"|(?P<unknown>\A//(?!(?:{'|'.join(blocks.KNOWN)})\b)[a-z]++)",
    re.MULTILINE,
)
_HIDING = lazy_regex(
    rf"@<(?:{blocks.CODE})>{blocks.ARGUMENT}|(?P<hidden>^#@\+\+\+[\s\S]*?(?:^#@---|\Z)|^#@.*+"
    r"|^//comment(?:.*\{[ ]*+$[\s\S]*?^//\}|.*+)"
    rf"|@<(?:comment|hidx|raw|embed)>{blocks.ARGUMENT}"
    rf"|\A//(?!(?:{'|'.join(blocks.KNOWN)})\b)[a-z]++.*\{{[ ]*+$[\s\S]*+)",
    re.MULTILINE,
)


class Review(ScannedSyntax):
    name = "review"
    suffixes = (".re",)
    language_ids = ("review",)
    comments = (("#@#", ""),)
    emphasis = lazy_regex(r"@<(?:b|strong|bou)>\{((?>[^\\}\n]|\\.){1,500}+)\}")
    hides_passage = lazy_regex(r"#@\+\+\+")
    containers = ((r"^#@\+\+\+", r"^#@---"), (r"^//beginchild", r"^//endchild"), (r"^#@map", r"^#@end"))
    verbatim = lazy_regex(rf"@<(?:{blocks.CODE})>{blocks.ARGUMENT}")
    hiding = _HIDING
    main_files = ("catalog.yml",)
    labelling = lazy_regex(
        rf"^#@.*+|@<(?:{blocks.CODE})>{blocks.ARGUMENT}|@<(?:img|imgref|table|list|eq)>\{{(?P<cites>[^{{}}\n]++)\}}"
        r"|^//(?:image|graph|table|imgtable|list|listnum|texequation|program|terminal|output)\[(?P<label>[^\]\n?]++)\]",
        re.MULTILINE,
    )
    labels_are_local = True
    level_signs = lazy_regex(r"(?<![^\r\n\ufeff])(?P<signs>=++)(?=[\s{])")
    closes_section = lazy_regex(r"=++\[/")
    closed = lazy_regex(rf"(?>(?!{blocks.OPENER})[^\n]*+\n)*+")
    can_be_bold = lazy_regex(r"[^@{}\\]++")

    def reach(self, text: str, start: int) -> int | None:
        return blocks.reach(text, start)

    def parse(self, piece: str) -> Iterable[Block]:
        return blocks.parse(piece, 0, len(piece))

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        return ties_matching(_TIES, text)

    def heading_level(self, document: Document, heading: Block) -> int:
        signs = _LEVEL.match(document.source, heading.start)
        return len(signs[0]) if signs else BOLD_LINE_LEVEL

    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        """An inline command must close on the line where it opens."""
        lines = [
            ScannedSyntax.markers(self, document, line.span(), notation)
            for line in _LINE.finditer(document.source, *span)
        ]
        return sum(lines, ()) if all(lines) else ()

    def bold_markers(self, source: str, start: int, end: int) -> tuple[str, str] | None:
        return None if touches("#", source, start, end) else ("@<b>{", "}")
