"""One piece of LaTeX into blocks."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Block, Kind
from merihari.document.prose import trimmed
from merihari.document.units import ATTACHED
from merihari.patterns import lazy_regex
from merihari.syntaxes.latex.inline import MATH, arguments_end, read_inline
from merihari.syntaxes.latex.nesting import (
    CODE,
    COMMENT,
    DISPLAY,
    GROUP,
    LISTS,
    NAME,
    QUOTES,
    SKIPPED,
    TRANSPARENT,
    VERBATIM,
    group_end,
    reach,
)
from merihari.syntaxes.scanner.inline import RunBuilder, heading, japanese, paragraph, widened
from merihari.syntaxes.scanner.syntax import BLANK_LINES, end_of, names

LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
HEADING = rf"\\(?P<level>{'|'.join(LEVELS)})\*?[ ]*+(?:\[[^\]\n]*+\])?[ ]*+(?=\{{)"
BACK_MATTER = names(
    """appendix backmatter bibliography bibliographystyle printbibliography printindex printglossary printglossaries
    theendnotes acknowledgment"""
)
# These bring in a file, or begin or print a part of the work.
DIVIDERS = BACK_MATTER | names(
    """input include subfile subfileinclude import subimport includepdf maketitle titlepage frontmatter mainmatter
    tableofcontents listoffigures listoftables"""
)
KINDS = {
    **dict.fromkeys([*CODE, "algorithm", "algorithmic", "listing", "tabbing"], Kind.CODE),
    **dict.fromkeys(names("equation eqnarray align alignat flalign gather multline displaymath math"), Kind.MATH),
    **dict.fromkeys(names("table tabular tabularx longtable wraptable sidewaystable"), Kind.TABLE),
    **dict.fromkeys(names("figure wrapfigure picture tikzpicture center minipage"), Kind.IMAGE),
    **dict.fromkeys(["thebibliography", "biography", "comment"], Kind.MARKUP),
    **dict.fromkeys(LISTS, Kind.LIST),
}

_STRUCTURE = (
    rf"(?P<heading>{HEADING})|(?P<begin>\\begin{NAME})|(?P<skipped>{SKIPPED})"
    r"|(?P<edge>\\end[ ]*+\{[^{}\n]*+\}|\\endinput(?![A-Za-z]))"
    r"|(?P<item>\\item(?![A-Za-z])\s*+(?:\[(?>[^\[\]]|\[[^\[\]]*+\]){0,300}+\])?)|(?P<par>\\par(?![A-Za-z]))"
    rf"|(?P<math>{DISPLAY})"
    rf"|(?P<command>\\(?:includegraphics|lstinputlisting|verbatiminput|inputminted|{'|'.join(DIVIDERS)})(?![A-Za-z]))"
)
_MARK = lazy_regex(rf"{_STRUCTURE}|(?P<blank>{BLANK_LINES})")
_STOPS = re.sub(r"\(\?P<\w+>", "(?:", _STRUCTURE)
_TEXT = lazy_regex(
    rf"(?>[^\\%${{\n]++|\n(?![ \t]*+\n)|{COMMENT}|{GROUP}|(?!{_STOPS}|\$\$|\\\[)(?:{VERBATIM}|{MATH}|\\[^\n]?))*+"
)
_TAKE_NO_OPTIONS = QUOTES | names("document abstract jabstract small footnotesize normalsize sloppypar framed shaded")
_OPTIONS = lazy_regex(
    rf"(?>(?>[ \t]*+{COMMENT}\n)*+[ \t]*+\n?[ \t]*+(?:<[^<>\n]{{1,40}}>|\[(?>[^\]{{]++|\{{[^{{}}]*+\}})*+\]))*+"
)
_GROUPED = lazy_regex(rf"\{{[\s\S]{{0,200}}?\\begin{NAME}")
_COMMENT_LINES = lazy_regex(rf"(?>\s*+{COMMENT})*+")
_NAMES_A_PLACE = "(?:[a-z]*(?:label|index)|addcontentsline|markboth|markright)"
_LABELS = lazy_regex(rf"(?>[ \t]*+\n?[ \t]*+(?:\\{_NAMES_A_PLACE}(?>{GROUP})++|%(?=[ ]*\n)))*+")


def parse(piece: str) -> list[Block]:
    blocks: list[Block] = []
    for part, start, end in _parts(piece, 0, len(piece), frozenset()):
        for block in _blocks(piece, part, *trimmed(piece, start, end)):
            if block.start >= block.end:
                continue
            if blocks and (merged := _with_its_markup(piece, blocks[-1], block)):
                blocks[-1] = merged
            else:
                blocks.append(block)
    return blocks


def _parts(piece: str, start: int, limit: int, entered: frozenset[str]) -> Iterator[tuple[str, int, int]]:
    """Stretches of text, and what stands between them. An environment is one part, unless it is `entered`."""
    position = start
    while position < limit:
        position = end_of(_TEXT, piece, position, limit)
        if position < limit and piece[position] == "{" and (closes := group_end(piece, position, limit)):
            position = closes
            continue
        if position == limit:
            break
        mark = _MARK.match(piece, position, limit)
        part, end = _marked_part(piece, mark, limit, entered) if mark else ("broken", None)
        if end is None or end > limit:
            # Nothing after it is sure to be prose, and searching on from each opener would take quadratic time.
            yield "broken", start, limit
            return
        yield "text", start, end if part == "par" else position
        yield part, end if part == "par" else position, end
        start = position = end
    yield "text", start, limit


def _marked_part(piece: str, mark: re.Match[str], limit: int, entered: frozenset[str]) -> tuple[str, int | None]:
    part = mark.lastgroup or ""
    if part == "heading":
        closes = group_end(piece, mark.end(), limit)
        return part, closes and end_of(_LABELS, piece, closes, limit)
    if part == "begin" and ((name := mark["name"].rstrip("*")) in TRANSPARENT or name in entered):
        end = mark.end() if name in _TAKE_NO_OPTIONS else _options_end(piece, mark.end(), limit)
        return "edge", end_of(_LABELS, piece, end, limit)
    if part in ("begin", "skipped"):
        return part, reach(piece, mark.start())
    has_arguments = part == "command" and piece[mark.end()] in "[{"
    return part, _options_end(piece, mark.end(), limit) if has_arguments else mark.end()


def _options_end(piece: str, start: int, limit: int) -> int:
    """Options and overlays may stand on the next line too, since LaTeX looks for them there."""
    position = end_of(_OPTIONS, piece, start, limit)
    while piece.startswith("{", position, limit):
        position = end_of(_OPTIONS, piece, arguments_end(RunBuilder(piece, 0), position, limit), limit)
    return position


def _blocks(piece: str, part: str, start: int, end: int) -> Iterator[Block]:
    mark = _MARK.match(piece, start) if part in ("heading", "begin") else None
    if part == "text":
        yield from _text_blocks(piece, start, end)
    elif mark and part == "heading":
        closes = group_end(piece, mark.end(), end) or end
        yield heading(read_inline(RunBuilder(piece, start), mark.end(), closes), start, end)
    elif mark:
        name = mark["name"].rstrip("*")
        runs = _runs(piece, start, end, name in LISTS) if name in LISTS or name in QUOTES else ()
        is_table = name == "center" and "\\begin{tabular" in piece[start:end]
        yield Block(Kind.TABLE if is_table else KINDS.get(name, Kind.QUOTE), start, end, japanese(runs))
    elif part == "command":
        name = piece[start : start + 16]
        is_code = name.startswith(("\\lst", "\\verbatim", "\\inputminted"))
        yield Block(Kind.CODE if is_code else Kind.IMAGE if "graphics" in name else Kind.EDGE, start, end)
    elif piece.startswith(("\\end{document}", "\\endinput"), start):
        yield Block(Kind.MATTER, start, end)
    else:
        yield Block({"math": Kind.MATH, "edge": Kind.EDGE, "item": Kind.EDGE}.get(part, Kind.MARKUP), start, end)


def _text_blocks(piece: str, start: int, end: int) -> Iterator[Block]:
    """Lines of comment above and below a paragraph are not part of it."""
    opens = end_of(_COMMENT_LINES, piece, start, end)
    closes = end
    while (line := piece.rfind("\n", opens, closes)) >= 0 and piece[line:closes].lstrip(" \t\n").startswith("%"):
        closes = line
    first, last = trimmed(piece, opens, closes)
    yield Block(Kind.MARKUP, start, opens)
    if first < last:
        block = paragraph(read_inline(RunBuilder(piece, first), first, last), first, last)
        # An environment in a group, as in {\small …}, still goes with its paragraph.
        grouped = _GROUPED.match(piece, first, last) if block.kind is Kind.MARKUP else None
        if grouped and group_end(piece, first, last) == last:
            block = Block(KINDS.get(grouped["name"].rstrip("*"), Kind.QUOTE), first, last)
        yield block
    yield Block(Kind.MARKUP, *trimmed(piece, closes, end))


def _with_its_markup(piece: str, first: Block, second: Block) -> Block | None:
    """Spacing, labels and comments that touch a figure or an equation go where it goes."""
    markup, other = (first, second) if first.kind is Kind.MARKUP else (second, first)
    if markup.kind is not Kind.MARKUP or other.kind not in ATTACHED or "merihari-" in piece[markup.start : markup.end]:
        return None
    return widened(other, first.start, second.end)


def _runs(piece: str, start: int, end: int, is_list: bool) -> Iterator[RunBuilder]:
    """One for each item of a list, or each paragraph of a quote."""
    run = RunBuilder(piece, start)
    for part, first, last in _parts(piece, start, end, LISTS | QUOTES):
        if part == "text" and not run.is_broken:
            read_inline(run, *trimmed(piece, first, last))
        elif part in ("item", "edge") or (part == "blank" and not is_list):
            yield run
            run = RunBuilder(piece, start)
        elif part == "math":
            run.unknown(first, last)
        else:
            run.keep_out(first, last)
            run.is_broken |= part == "broken"
    yield run
