"""LaTeX, as pLaTeX, upLaTeX and LuaLaTeX read it. Macros are not expanded."""

import re
from collections.abc import Iterable

from merihari.document.blocks import Block, Document, Include, Kind, ListItem, readable
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit
from merihari.document.prose import Span, trimmed
from merihari.document.ties import Tie
from merihari.patterns import lazy_regex
from merihari.syntaxes.latex import nesting
from merihari.syntaxes.latex.blocks import HEADING, LEVELS, parse
from merihari.syntaxes.latex.hidden import hidden
from merihari.syntaxes.latex.includes import includes
from merihari.syntaxes.latex.inline import read_inline
from merihari.syntaxes.latex.nesting import COMMENT, GROUP, SKIPPED, VERBATIM
from merihari.syntaxes.latex.ties import ties
from merihari.syntaxes.scanner.inline import RunBuilder, known_words
from merihari.syntaxes.scanner.syntax import ScannedSyntax, first_heading

_HEADING = lazy_regex(HEADING)
# One that a chapter about LaTeX only quotes has a section or a listing before it.
_PREAMBLE = lazy_regex(
    rf"(?>[^\\%{{]++|{COMMENT}|{GROUP}|\{{|\\(?!begin *\{{(?:document|[vV]erbatim|lstlisting|minted)|verb\b).?)*+"
    r"\\begin *\{document\}"
)
_IN_A_LIST = lazy_regex(
    rf"{COMMENT}|{VERBATIM}|\\(?:(?P<begin>begin\b)|(?P<end>end\b)|(?P<item>item\b(?:\[[^\]]*+\])?)|.)", re.ASCII
)
_LIST_EDGE = lazy_regex(r"\\(begin|end)\{(itemize|enumerate|description)\}")
_ITEM = lazy_regex(r"^(\s*+)\\item\b")
_EXCLUDED = lazy_regex(r"\\exclude(?:comment|version)\{([^{}]++)\}")
_CLASS = lazy_regex(
    r"^\ufeff?[ \t]*+\\document(?:class|style)\s*+(?:\[[^\]]*+\])?\s*+\{(?!subfiles|standalone)", re.MULTILINE
)
_TITLE = lazy_regex(r"^[ \t]*+\\j?title(?:\[[^\]\n]*+\])?[ ]*+(?=\{)", re.MULTILINE)


class Latex(ScannedSyntax):
    name = "latex"
    suffixes = (".tex", ".ltx")
    language_ids = ("latex",)
    other_language_ids = ("tex", "plaintex")
    comments = (("%", ""),)
    emphasis = lazy_regex(
        r"(?:\\(?:textbf|textgt|kenten|bou)\{|\{\\(?:bf|bfseries|gt)(?![A-Za-z])\s*+)((?>[^{}]|\{[^{}]*+\}){1,500}+)\}"
    )
    containers = ((r"\\if(?!f\b|thenelse)[a-z0]", r"\\fi(?![A-Za-z])"), (r"\\begingroup", r"\\endgroup"))
    verbatim = lazy_regex(rf"{VERBATIM}|\\[{{}}$%]|\$[^$\n]{{1,500}}\$|``|''")
    closed = lazy_regex(rf"(?>[^\\%{{]++|{COMMENT}|{GROUP}|{VERBATIM}|(?!\\begin *\{{|{SKIPPED})\\.?)*+")
    can_be_bold = lazy_regex(r"(?>[^\\%${}#&^_]++|\\[%&$#_]|\$[^$%]++\$|\\(?:texttt|ref|eqref)\{[^{}%]*+\})++")
    displays_stay_in_paragraph = True
    include_words = ("\\input", "\\include{", "\\include ", "\\includefrom", "\\import", "\\subfile", "\\subi")
    main_files = ("*.tex", "*.ltx")
    work_opening = _CLASS
    labelling = lazy_regex(
        rf"{COMMENT}|{VERBATIM}|\\(?:(?:label|ref|eqref|pageref|[cCv]ref|autoref) *+\{{[^{{}}]*[\\#]"
        r"|label *+\{(?P<label>[^{}]{1,200}+)\}|(?:eq|page|auto|v)?ref\*? *+\{(?P<cites>[^{}]{1,200}+)\}"
        r"|[cC]ref\*?\{(?P<cites_each>[^{}]{1,200}+)\}"
        # The writer's own macro may add a prefix such as fig:, unless the name has one.
        r"|[A-Za-z]*[rR]ef\{(?:(?P<cites2>[A-Za-z]++:[^{}#\\,]{1,200}+)|(?P<may_cite>[^{}]{1,200}+))\}"
        r"|(?P<caption>caption)(?=[ ]*+[\[{])|[^A-Za-z])"
    )

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        body = _body_start(text)
        blocks = [Block(Kind.MATTER, *trimmed(text, 0, body))] if body else []
        scanned = self.scan(text, body)
        last = next((index for index, block in enumerate(scanned) if block[0] is Kind.MATTER), len(scanned))
        blocks += scanned[:last]
        blocks += [Block(Kind.MATTER, *trimmed(text, block.start, len(text))) for block in scanned[last : last + 1]]
        opening = next((block.start for block in blocks if block.prose), len(text))
        return blocks, _title(text[:opening]) or first_heading(blocks)

    def reach(self, text: str, start: int) -> int | None:
        return nesting.reach(text, start)

    def parse(self, piece: str) -> Iterable[Block]:
        return parse(piece)

    def includes(self, document: Document, text: str) -> Iterable[Include]:
        return includes(document, text)

    def is_never_included(self, source: str) -> bool:
        return bool(_CLASS.search(source, 0, _body_start(readable(source))))

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        return ties(text, kind)

    def hidden(self, text: str, kind: Kind) -> Iterable[Span]:
        return hidden(text, kind)

    def hides_passage_in(self, document: Document) -> re.Pattern[str]:
        """A conditional, or an environment that the preamble switches off."""
        excluded = (rf"\\begin *\{{{re.escape(name)}\}}" for name in _EXCLUDED.findall(document.source))
        return re.compile("|".join([r"\\if", *excluded]))

    def leaves_open(self, text: str) -> bool:
        return super().leaves_open(text[_body_start(text) :])

    def heading_level(self, document: Document, heading: Block) -> int:
        command = _HEADING.match(document.source, heading.start)
        return 1 + (LEVELS.index(command["level"]) if command else len(LEVELS))

    def has_marked_level(self, document: Document, heading: Block) -> bool:
        """A run-in heading may stand under any other, and an unnumbered one is chosen for its size."""
        command = _HEADING.match(document.source, heading.start)
        return bool(command and "paragraph" not in command["level"] and document.source[command.end("level")] != "*")

    def relevel(self, document: Document, heading: Block, by: int) -> Edit | None:
        command = _HEADING.match(document.source, heading.start)
        if not command or (level := LEVELS.index(command["level"]) + by) < 0:
            return None
        return Edit(*command.span("level"), LEVELS[level])

    def list_items(self, document: Document, block: Block) -> list[ListItem]:
        items, depth = [], 0
        for command in _IN_A_LIST.finditer(document.source, block.start, block.end):
            depth += {"begin": 1, "end": -1}.get(command.lastgroup or "", 0)
            if command["item"]:
                items.append(ListItem(command.end(), str(depth)))
        return items

    def plain_list_line(self, line: str, open_lists: tuple[bool, ...]) -> tuple[str, tuple[bool, ...]]:
        for edge, name in _LIST_EDGE.findall(line):
            open_lists = (*open_lists, name == "enumerate") if edge == "begin" else open_lists[:-1]
        return _ITEM.sub(r"\1- ", _LIST_EDGE.sub("", line)), open_lists

    def bold_markers(self, source: str, start: int, end: int) -> tuple[str, str] | None:
        return "\\textbf{", "}"


def _body_start(text: str) -> int:
    return preamble.end() if "{document}" in text and (preamble := _PREAMBLE.match(text)) else 0


@cached_by_text
def _title(opening: str) -> str:
    """A paper in two languages has a title in each."""
    titles = []
    for command in list(_TITLE.finditer(opening))[:4]:
        if closes := nesting.group_end(opening, command.end(), len(opening)):
            titles.append(read_inline(RunBuilder(opening, 0), command.end(), closes).finish())
    return known_words(max(titles, key=lambda title: title.is_japanese())) if titles else ""
