"""The commands, environments and comments of one block, each with how deep it stands."""

from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Kind
from merihari.patterns import lazy_regex
from merihari.syntaxes.latex import inline
from merihari.syntaxes.latex.blocks import KINDS, LEVELS
from merihari.syntaxes.latex.nesting import CODE, COMMENT, NAME, QUOTES, TRANSPARENT, VERBATIM, reach
from merihari.syntaxes.scanner.syntax import names

KNOWN_ENVIRONMENTS = {*KINDS, *QUOTES, *TRANSPARENT} | names("flushleft flushright array subequations landscape exe")
KNOWN_COMMANDS = {*inline.KNOWN, *LEVELS} | names(
    """caption ecaption multicolumn multirow hline cline toprule midrule bottomrule includegraphics epsfile epsfbox
    makebox parbox raisebox shortstack scalebox resizebox textcolor centerline lstinputlisting verbatiminput
    inputminted"""
)

_TOKEN = lazy_regex(
    rf"(?P<comment>{COMMENT})|{VERBATIM}|\\begin{NAME}|(?P<closes>\\end[ ]*+\{{[^{{}}]*+\}}|\}}|\\[\])])|(?P<opens>\{{)"
    r"|\\(?P<command>[A-Za-z@]++|[^\W\x00-\x7f]++)\*?|(?P<dollar>\$\$?)|(?P<math>\\[\[(])|\\[\s\S]"
)


class Command(NamedTuple):
    """One with no name and no environment is a comment."""

    start: int
    end: int  # of its name
    name: str
    environment: str
    depth: int  # of groups, environments and math
    is_math: bool


def commands(text: str) -> Iterator[Command]:
    position = 0
    opened: list[str] = []
    while token := _TOKEN.search(text, position):
        position, part, environment = token.end(), token.lastgroup, (token["name"] or "").rstrip("*")
        if part in ("comment", "command", "name"):
            is_math = "math" in opened or "dollar" in opened
            yield Command(*token.span(), token["command"] or "", environment, len(opened), is_math)
        if environment in CODE:
            position = reach(text, token.start()) or len(text)
        elif part == "closes" or (part == "dollar" and opened[-1:] == [part]):
            del opened[-1:]
        elif part in ("name", "opens", "dollar", "math"):
            opened.append("math" if KINDS.get(environment) is Kind.MATH else part)
