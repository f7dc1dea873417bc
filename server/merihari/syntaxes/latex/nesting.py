"""Where LaTeX's groups, environments and conditionals end."""

import re
from functools import lru_cache

from merihari.syntaxes.scanner.syntax import names

COMMENT = r"%[^\n]*+"
_DELIMITED = "|".join(rf"{mark}[^{mark}\n]{{0,500}}+{mark}" for mark in map(re.escape, "|+!/@#\"'=~-:;?$^_*.,`&"))
VERBATIM = (
    rf"\\(?:verb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?|mintinline\{{\w++\}})(?:\{{[^{{}}\n]{{0,500}}+\}}|{_DELIMITED})"
    r"|\\(?:url|path|href)\{[^{}\n]{0,2000}+\}"
)
_FLAT = rf"[^{{}}\\%]++|(?=\\[vlmuph])(?:{VERBATIM})|\\[\s\S]|{COMMENT}"
GROUP = (
    rf"\{{(?>{_FLAT}|\{{(?>[^{{}}\\%]++|\\(?!verb|url)[\s\S]|\{{[^{{}}\\%]*+\}})*+\}})*+\}}"  # deeper ones are counted
)
NAME = r"[ ]*+\{(?P<name>[^{}\n]{1,40})\}"
SKIPPED = r"\\if(?:false\b|[ ]?0)"  # writers comment out with these
CODE = names("verbatim Verbatim BVerbatim lstlisting minted alltt verbatimtab boxedverbatim filecontents comment")
LISTS = names("itemize enumerate description list compactitem compactenum inparaenum enumerates")
QUOTES = names("quote quotation verse")
DISPLAY = r"\$\$(?>[^$]++|\$(?!\$))*+\$\$|\\\[(?>[^\\]++|\\[^\[\]])*+\\\]"
# The paragraphs in these are read as any others are.
TRANSPARENT = names(
    """document abstract jabstract theorem thm lemma lem proof definition defn df dfn corollary cor proposition prop
    remark rem note example exercise exc problem acknowledgment acknowledgments acknowledgement acknowledgements
    appendix appendices multicols sloppypar small footnotesize normalsize singlespace spacing frame block column
    screen itembox shadebox boxnote framed oframed shaded leftbar tcolorbox mdframed CJK"""
)

_BEGIN = re.compile(rf"\\begin{NAME}")
_BRACE = re.compile(rf"(?>{_FLAT})*+([{{}}])")
_GROUP = re.compile(GROUP)
_CONDITIONAL = re.compile(
    rf"{COMMENT}|\\(?:(?P<opens>if(?!f\b|thenelse))|(?P<closes>fi\b)|(?P<turns>else\b)|.)", re.ASCII
)
_SKIPPED = re.compile(SKIPPED)
_LONGEST_GROUP = 100_000


def reach(text: str, start: int) -> int | None:
    """The end of the group, environment or conditional that opens at `start`."""
    if text[start] == "{":
        return group_end(text, start, len(text))
    if begin := _BEGIN.match(text, start):
        name = begin["name"]
        return begin.end() if name.rstrip("*") in TRANSPARENT else _environment_end(text, begin.end(), name)
    return _conditional_end(text, start) if _SKIPPED.match(text, start) else start + 1


def group_end(text: str, start: int, limit: int) -> int | None:
    limit = min(limit, start + _LONGEST_GROUP)
    if whole := _GROUP.match(text, start, limit):
        return whole.end()
    depth, position = 0, start
    while brace := _BRACE.match(text, position, limit):
        depth, position = depth + (1 if brace[1] == "{" else -1), brace.end()
        if not depth:
            return position
    return None


def _environment_end(text: str, start: int, name: str) -> int | None:
    is_code, depth = name.rstrip("*") in CODE, 1
    for edge in _edges(name).finditer(text, start):
        if is_code:
            return edge.end() if edge[1] == "end" else None
        line = text[
            max(text.rfind("\n", max(edge.start() - 200, 0), edge.start()), edge.start() - 200, 0) : edge.start()
        ]
        if "%" not in line.replace("\\%", ""):
            depth += 1 if edge[1] == "begin" else -1
            if not depth:
                return edge.end()
    return None


@lru_cache(256)
def _edges(name: str) -> re.Pattern[str]:
    return re.compile(rf"\\(begin|end) *+\{{{re.escape(name)}\}}")


def _conditional_end(text: str, start: int) -> int | None:
    depth = 0
    for token in _CONDITIONAL.finditer(text, start):
        depth += (token.lastgroup == "opens") - (token.lastgroup == "closes")
        if not depth or (depth == 1 and token.lastgroup == "turns"):
            return token.end()
    return None
