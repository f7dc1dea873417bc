"""Where LaTeX's groups, environments and conditionals end."""

import re
from functools import lru_cache
from string import digits, punctuation

from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.syntax import names

COMMENT = r"%[^\n]*+"
_DELIMITED = "|".join(rf"{mark}[^{mark}\n]*+{mark}" for mark in map(re.escape, punctuation.replace("{", "") + digits))
_OPTIONS = r"(?:\[[^\]\n]{0,200}\])?"
# Where the delimiter is not in ASCII, the rest of its line stands in for what it encloses.
VERBATIM = (
    rf"\\(?:(?:sp)?verb\*?+|(?:Verb\*?+|lstinline){_OPTIONS}|(?:mint(?:inline)?|SaveVerb){_OPTIONS}\{{[^{{}}\n]++\}}"
    r"|(?:url|nolinkurl|path|href)(?=[{|!+]))"
    rf"(?:(?<!verb)\{{(?>[^{{}}\n]++|\{{[^{{}}\n]*+\}})*+\}}|\{{[^{{\n]*+\{{|{_DELIMITED}|[^ -~\n][^\n]*+)"
)
_FLAT = rf"[^{{}}\\%]++|(?=\\[vVlmuphsSn])(?:{VERBATIM})|\\[\s\S]|{COMMENT}"
_INNER_GROUP = r"\{(?>[^{}\\%]++|\\(?![vV]erb|url|lstinline|mint)[\s\S]|\{[^{}\\%]*+\})*+\}"
GROUP = rf"\{{(?>{_FLAT}|{_INNER_GROUP})*+\}}"  # deeper ones are counted
NAME = r"[ ]*+\{(?P<name>[^{}\n]{1,40})\}"
SKIPPED = r"\\if(?:false\b|[ ]?0)"  # writers comment out with these
CODE = names(
    """verbatim Verbatim BVerbatim LVerbatim SaveVerbatim VerbatimOut spverbatim lstlisting minted alltt verbatimtab
    boxedverbatim tcblisting luacode filecontents comment"""
)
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
# How many groups follow the name that each defines.
DEFINERS = {
    **dict.fromkeys(names("def gdef edef xdef newcommand renewcommand providecommand DeclareRobustCommand"), 1),
    **dict.fromkeys(names("newenvironment renewenvironment NewDocumentCommand RenewDocumentCommand"), 2),
    **dict.fromkeys(names("ProvideDocumentCommand DeclareDocumentCommand"), 2),
    **dict.fromkeys(names("NewDocumentEnvironment RenewDocumentEnvironment"), 3),
}

_BEFORE_A_GROUP = lazy_regex(rf"(?>[^{{}}\\%\[]++|\\[\s\S]|{COMMENT}|\[(?>[^\]{{]++|\{{[^{{}}]*+\}})*+\]|\[)*+(?=\{{)")
_NAMED_IN_BRACES = lazy_regex(rf"(?>\s++|{COMMENT})*+\{{")
_BEGIN = lazy_regex(rf"\\begin{NAME}")
_BRACE = lazy_regex(rf"(?>{_FLAT})*+([{{}}])")
_GROUP = lazy_regex(GROUP)
_CONDITIONAL = lazy_regex(
    rf"{COMMENT}|\\(?:(?P<opens>if(?!f\b|thenelse))|(?P<closes>fi\b)|(?P<turns>else\b)|.)", re.ASCII
)
_SKIPPED = lazy_regex(SKIPPED)
_LONGEST_GROUP = 100_000


def reach(text: str, start: int) -> int | None:
    """The end of the group, environment or conditional that opens at `start`."""
    if text[start] == "{":
        return group_end(text, start, len(text))
    if begin := _BEGIN.match(text, start):
        name = begin["name"]
        return begin.end() if name.rstrip("*") in TRANSPARENT else _environment_end(text, begin.end(), name)
    return conditional_end(text, start, at_else=True) if _SKIPPED.match(text, start) else start + 1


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


def definition_end(text: str, command: str, start: int, limit: int) -> int | None:
    """`start` is just after the command, which is one of `DEFINERS`."""
    position: int | None = start
    for _ in range(DEFINERS[command] + bool(_NAMED_IN_BRACES.match(text, start, limit))):
        between = _BEFORE_A_GROUP.match(text, position, limit) if position else None
        position = group_end(text, between.end(), limit) if between else None
    return position


def _environment_end(text: str, start: int, name: str) -> int | None:
    edges, depth = _edges(name).finditer(text, start), 1
    if name.rstrip("*") in CODE:  # it may quote its own opener
        return next((edge.end() for edge in edges if edge[1] == "end"), None)
    for edge in edges:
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


def conditional_end(text: str, start: int, at_else: bool) -> int | None:
    depth = 0
    for token in _CONDITIONAL.finditer(text, start):
        depth += (token.lastgroup == "opens") - (token.lastgroup == "closes")
        if not depth or (at_else and depth == 1 and token.lastgroup == "turns"):
            return token.end()
    return None
