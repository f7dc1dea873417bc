"""Plain text, with the ruby and notes of Aozora Bunko and the novel sites."""

from types import MappingProxyType

from merihari.document.blocks import Block, Document, Markers, Part, Syntax
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.settings import Notation
from merihari.syntaxes.plain.blocks import read_plain, read_plain_part
from merihari.syntaxes.plain.lines import heading_level
from merihari.syntaxes.plain.side_dots import notation_for, side_dots
from merihari.syntaxes.ruby import SIDE_DOTS, SIDE_DOTS_NOTE


class Plain(Syntax):
    name = "plain"
    suffixes = (".txt",)
    language_ids = ("plaintext", "novel")
    other_language_ids = ("text", "txt", "")
    comments = (("<!--", "-->"), ("{/*", "*/}"))
    emphasis = lazy_regex(f"{SIDE_DOTS.pattern}|{SIDE_DOTS_NOTE.pattern}()")
    hiding = lazy_regex(r"(?P<hidden><!--[\s\S]*?(?:-->|\Z)|\{/\*[\s\S]*?(?:\*/\}|\Z))")
    hides_passage = lazy_regex(r"<!--|\{/\*")
    legacy_marks = MappingProxyType({ord("﹅"): "・"})
    line_break_ends_paragraph = True

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        return read_plain(text)

    def read_part(self, document: Document, edited: str, before: str, after: str) -> Part | None:
        return read_plain_part(document, edited, before, after)

    def heading_level(self, document: Document, heading: Block) -> int:
        return heading_level(document.source[heading.start : heading.end], heading.prose[0].text == document.title)

    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        return side_dots(document, span, notation)

    def can_stress_ruby(self, document: Document, notation: Notation) -> bool:
        return notation_for(document, notation) == "aozora"
