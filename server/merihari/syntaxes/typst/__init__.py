"""Typst. Its code is not run."""

from collections.abc import Iterable, Iterator

from merihari.document.blocks import Block, Document, Include, Kind
from merihari.document.cache import cached_by_text
from merihari.document.prose import Span
from merihari.document.ties import Tie
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import RunBuilder, known_words, with_tight_lists
from merihari.syntaxes.scanner.syntax import BOLD_LINE_LEVEL, ScannedSyntax, first_heading, touches
from merihari.syntaxes.typst import nesting
from merihari.syntaxes.typst.blocks import parse
from merihari.syntaxes.typst.inline import IN_A_WORD, INLINE
from merihari.syntaxes.typst.ties import hidden, ties

_LEVEL = lazy_regex(r"(=++)|#heading(?:\([^()]*?(?:level|depth): *+(\d))?")
_TITLE = lazy_regex(r'(?:(?<![\w-])title: *+|#title)(?:"([^"\n]*+)"|(?=\[))')
_COMMENT = lazy_regex(rf'(?P<kept>"[^"\n]*+"|{nesting.URL})|{nesting.LINE_COMMENT}|/\*[\s\S]*?\*/')
_INCLUDE = lazy_regex(
    rf"{nesting.RAW}|{nesting.URL}|{nesting.LINE_COMMENT}|/\*[\s\S]*?(?:\*/|\Z)|\\."
    r'|(?:#|(?<=[:=({,])\s*+)(?P<include>include(?:[ (]*+"(?P<name>[^"\n]++)"(?![ ]*+\+)|[ (]++(?P<code>[^\n]++)))'
)
_IN_A_WORD = lazy_regex(IN_A_WORD * 2)


class Typst(ScannedSyntax):
    name = "typst"
    suffixes = (".typ",)
    language_ids = ("typst",)
    comments = (("//", ""), ("/*", "*/"))
    emphasis = lazy_regex(r"\*([^*]{1,500})\*|#(?:strong|kenten|bou)\[([^\[\]]{1,500})\];?")
    verbatim = lazy_regex(rf"{nesting.RAW}|{nesting.MATH}|\\.")
    indent_continues = True
    displays_stay_in_paragraph = True
    include_words = ("include",)
    main_files = ("*.typ",)
    # Without a prefix, @name may be a work in the bibliography.
    labelling = lazy_regex(
        rf"{nesting.RAW}|{nesting.URL}|{nesting.LINE_COMMENT}|\\.|ref\(<(?P<may_cite>[\w・:.-]++)>|<(?P<label>[\w・:.-]++)>"
        r"|@(?:(?P<cites>(?:fig|img|tab|tbl|table|sec|chap|eq)[:-][\w・:.-]*\w)|(?P<may_cite2>[\w・:.-]*\w))"
    )
    level_signs = lazy_regex(r"(?<![^\s\ufeff])(?P<signs>=++)(?=\s)")
    work_opening = lazy_regex(r"#(?:set |show:|outline\()")
    closed = lazy_regex(rf"(?>{nesting.FLAT}|\n)*+")
    can_be_bold = lazy_regex(r"(?![-+=] |\d++\. )(?>[^\\#$`*_@<>\[\]/]++|/(?![/ ])|`[^`]++`|\$[^\s$][^$]*+\$)++(?<!/)")

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        blocks = self.scan(text, 0)
        opening = next((block.start for block in blocks if block.prose), len(text))
        return blocks, _title(text[:opening]) or first_heading(blocks)

    def reach(self, text: str, start: int) -> int | None:
        return nesting.reach(text, start, len(text))

    def seems_half_typed(self, text: str, start: int, closes: int) -> bool:
        return nesting.closes_at_an_opener(text, start, closes)

    def includes(self, document: Document, text: str) -> Iterator[Include]:
        for found in _INCLUDE.finditer(text):
            if name := found["name"]:
                yield Include.of(found.span("include"), name, (name.removeprefix("/"),))
            elif found["code"] and found[0].startswith("#"):
                yield Include(found.span("include"), found["code"].strip(), (), ())

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        return ties(text, kind)

    def hidden(self, text: str, kind: Kind) -> Iterable[Span]:
        return hidden(text, kind)

    def parse(self, piece: str) -> Iterable[Block]:
        return with_tight_lists(piece, parse(piece, 0, len(piece)))

    def heading_level(self, document: Document, heading: Block) -> int:
        if not (opening := _LEVEL.match(document.source, heading.start, heading.end)):
            return BOLD_LINE_LEVEL
        return len(opening[1]) if opening[1] else int(opening[2] or 1)

    def bold_markers(self, source: str, start: int, end: int) -> tuple[str, str] | None:
        if touches("/\\*_#@", source, start, end) or source.startswith("/", start) or source.startswith("<", end):
            return None
        if not any(_IN_A_WORD.match(source, edge - 1) for edge in (start, end) if edge):
            return "*", "*"
        return "#strong[", "];" if source.startswith(("(", "[", ".", ";"), end) else "]"


@cached_by_text
def _title(opening: str) -> str:
    """Templates and `set document` take it as an argument."""
    opening = _COMMENT.sub(lambda match: match["kept"] or "", opening)
    if not (argument := _TITLE.search(opening)):
        return ""
    if argument[1] is not None:
        return argument[1]
    closes = nesting.group_end(opening, argument.end(), len(opening))
    return known_words(INLINE.read(RunBuilder(opening, 0), argument.end() + 1, closes - 1).finish()) if closes else ""
