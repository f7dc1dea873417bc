"""AsciiDoc, as Asciidoctor reads it."""

import re
from collections.abc import Iterable

from merihari.document.blocks import Block, Document, Include, Kind, Markers, readable
from merihari.document.edits import Edit
from merihari.document.ties import Tie
from merihari.patterns import lazy_regex
from merihari.syntaxes.asciidoc import blocks, ties
from merihari.syntaxes.asciidoc.includes import includes
from merihari.syntaxes.scanner.syntax import BOLD_LINE_LEVEL, ScannedSyntax, touches

_LEVEL = lazy_regex(r"^(?:([=#]{1,6})[ \t]|([=~^+-])\2++\n\Z)", re.MULTILINE)
_UNDERLINES = "=-~^+"
_ABOVE = lazy_regex(r"\n[ \t\r]*+\n")
_IN_A_URL = lazy_regex(r"://[^ \t\n\[]*+\Z")
_LOOK_BACK = 5000


class AsciiDoc(ScannedSyntax):
    name = "asciidoc"
    suffixes = (".adoc", ".asciidoc")
    language_ids = ("asciidoc",)
    comments = (("//", ""),)
    emphasis = lazy_regex(
        r"(?:\{empty\})?\*\*([^*]{1,500})\*\*|(?<!\w)\*([^*]{1,500})\*(?!\w)|\[\.(?:bou|kenten)\]##?([^#]{1,500})##?"
    )
    meant_as_bold = lazy_regex(r"\*(?<!\*\*)(?=[^\s*][^*]{0,500}+(?<!\s)(?P<closer>\*)(?!\*))")
    containers = ((r"^if(?:n?def::[^\[\n]*+\[\]|eval::)", r"^endif::"),)
    verbatim = lazy_regex(r"`[^`\n]{1,500}`|\+\+\+[^\n]{1,500}?\+\+\+")
    hiding = ties.HIDING
    hides_passage = lazy_regex("if")
    levels_may_skip = False
    include_words = ("include::",)
    main_files = ("*.adoc", "*.asciidoc", "*.asc")
    work_opening = lazy_regex(r"^:(?:doctype|toc):", re.MULTILINE)
    # A section has an id of its own accord, which starts with _, and may be cited by its title.
    labelling = lazy_regex(
        r"^//.*+|`[^`\n]*+`|\[(?:\[|(?:\w*+#|id=\"?))(?P<label>[\w:-]++)|anchor:(?P<label2>[\w:-]++)"
        r"|(?:<<|xref:)(?:(?P<cites>[a-z][a-z0-9_:-]*+)|(?:[^\s#<>]*+#)?(?P<may_cite>[\w:-]++))(?=>>|,|\[)",
        re.MULTILINE,
    )
    level_signs = lazy_regex(r"(?<![^\r\n\ufeff])(?P<signs>={1,6}+)(?=[ \t]++\S)")
    closed = lazy_regex(rf"(?>(?!{blocks.DELIMITER}|{blocks.LEADS_ON}\Z)[^\n]*+\n)*+")
    can_be_bold = lazy_regex(r"(?>[^*`_#^~+\\\[\]{}<>/:]++|[/:](?![/:])|``[^*`]++``)++")

    def reach(self, text: str, start: int) -> int | None:
        return blocks.reach(text, start)

    def seems_half_typed(self, text: str, start: int, closes: int) -> bool:
        return blocks.closes_at_an_opener(text, start, closes)

    def includes(self, document: Document, text: str) -> Iterable[Include]:
        return includes(text)

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        return ties.ties(text, kind)

    def parse(self, piece: str) -> Iterable[Block]:
        return blocks.parse(piece, 0, len(piece))

    def heading_level(self, document: Document, heading: Block) -> int:
        if not (signs := _LEVEL.search(readable(document.source[heading.start : heading.end]))):
            return BOLD_LINE_LEVEL
        return len(signs[1]) if signs[1] else 1 + _UNDERLINES.index(signs[2])

    def bold_markers(self, source: str, start: int, end: int) -> tuple[str, str] | None:
        before = _ABOVE.split(source[max(start - _LOOK_BACK, 0) : start])[-1]
        # Even in backticks, two asterisks pair with the next two. A bare URL runs on to the next space.
        if touches("*`_#^~+\\-'&;", source, start, end) or before.count("**") % 2 or _IN_A_URL.search(before):
            return None
        return "{empty}**" if before.endswith("]") else "**", "**"  # [注] would become the attributes of the bold

    def mend_bold(self, source: str, start: int, end: int) -> Markers:
        """One asterisk works only between words, and Japanese has no spaces to part them."""
        is_in_a_word = (source[max(start - 1, 0) : start].isalnum()) or source[end : end + 1].isalnum()
        return (Edit(start, start, "*"), Edit(end, end, "*")) if is_in_a_word else ()
