"""The commands inside one LaTeX paragraph, taken out."""

import re

from merihari.patterns import lazy_regex
from merihari.syntaxes.latex.nesting import (
    COMMENT,
    DEFINERS,
    DISPLAY,
    LISTS,
    NAME,
    QUOTES,
    SKIPPED,
    TRANSPARENT,
    VERBATIM,
    definition_end,
    group_end,
    reach,
)
from merihari.syntaxes.scanner.inline import BOLD, LINK, RUBY, STRUCK, STYLED, RunBuilder
from merihari.syntaxes.scanner.syntax import names

MATH = r"\$(?>[^$\\%]++|\\[\s\S]|%[^\n]*+)++\$|\\\((?>[^\\]++|\\[^()])*+\\\)"


def _each(mark: int, commands: str) -> dict[str, int]:
    return dict.fromkeys(names(commands), mark)


# These show their argument.
_WRAPPERS = (
    _each(BOLD, "textbf textgt kenten bou 圏点 傍点")
    | _each(STYLED, "emph textit textsl underline ul uline uwave mbox hbox fbox textsc")
    | _each(STRUCK, "sout st")
    | _each(0, "textrm textsf textmc textup textmd textnormal text")
    | _each(RUBY, "ruby jruby ルビ")
)
# These hold to the end of their group.
_DECLARATIONS = (
    _each(BOLD, "bf bfseries gt gtfamily dg")
    | _each(STYLED, "em it itshape sl slshape sc scshape")
    | _each(0, "rm sf mc rmfamily sffamily mcfamily normalfont tiny scriptsize footnotesize small normalsize large")
    | _each(0, "noindent indent par relax protect leavevmode sloppy centering xspace inhibitglue hfill quad qquad")
    | _each(0, "newpage clearpage cleardoublepage smallskip medskip bigskip break nobreak allowbreak newline item")
)
_SILENT = names(
    """footnote footnotetext footnotemark thanks label index glossary marginpar nocite vspace hspace linebreak pagebreak
    nolinebreak nopagebreak todo color setlength setcounter addtocounter affiref"""
)
_NOUNS = names("texttt ref eqref pageref autoref cref Cref figref tabref secref LaTeX TeX LaTeXe")
KNOWN = {*_WRAPPERS, *_DECLARATIONS, *_NOUNS, *_SILENT}
_HOLD_PROSE = TRANSPARENT | LISTS | QUOTES
_SYMBOLS = {"ldots": "…", "dots": "…", "textbackslash": "\\", "S": "§"}

_TOKEN = lazy_regex(
    rf"(?=[\\%${{}}~#`'])(?:(?P<comment>{COMMENT}\n?[ \t]*+)|(?P<noun>{MATH}|{VERBATIM}|#[^#\n]{{1,200}}#)"
    rf"|(?P<display>{DISPLAY})|(?P<begin>\\begin{NAME})|(?P<skipped>{SKIPPED})"
    r"|\\(?P<command>[A-Za-z@]++|[^\W\x00-\x7f]++)\*?|\\(?P<escaped>[%&$#_{}])"
    r"|(?P<space>~|\\[ \n]|\\\\\*?(?:\[[^\]\n]*+\])?)"
    r"|(?P<quote>``|'')|(?P<sign>\\[\s\S]?)|(?P<code>\{\s*+\\tt(?:family)?(?![A-Za-z]))|(?P<opens>\{)|(?P<closes>\})|\$)"
)
_ARGUMENT = lazy_regex(rf"(?>\[[^\[\]]{{0,300}}\])*+(?:(?>[ ]*+{COMMENT}\n)*+[ ]*+\n?[ ]*+(?=\{{))?")
_SPACES = lazy_regex(r"[ \t]*+(?:\n[ \t]*+)?")
_DIMENSION = lazy_regex(r"[ ]*+=?[ ]*+-?[\d.]++[ ]*+(?:pt|mm|cm|em|ex|zw|zh|in)")
_DELIMITED = lazy_regex(r"([|!+@])[^\n{}$%]*?\1")
_SHORT_VERBATIM = lazy_regex(r"\|[^|\n$]*+\|")
_DECLARES = lazy_regex(rf"\{{\\(?:{'|'.join([*_DECLARATIONS, 'tt'])})(?![A-Za-z])")
_CITED_AS_A_NOUN = lazy_regex(r"(?<![^\s、，。．,.])\\[^{]++\{[^{}]*+\}\s*+[ぁ-ゖ]")


def read_inline(run: RunBuilder, start: int, end: int) -> RunBuilder:
    source, position, mark = run.source, start, 0
    outer: list[tuple[int, bool]] = []  # for each open group: the mark outside it, and whether a reading follows
    for quoted in _SHORT_VERBATIM.finditer(source, start, end):  # as \MakeShortVerb sets up
        run.keep_out(*quoted.span())
    while token := _TOKEN.search(source, position, end):
        run.text(position, token.start(), mark)
        at, position, kind = token.start(), token.end(), token.lastgroup
        if kind == "command":
            name = token["command"]
            if name in _DECLARATIONS:
                mark |= _DECLARATIONS[name]
                position = _past(_SPACES, source, position, end)
            elif name in _WRAPPERS and source.startswith("{", opens := _past(_ARGUMENT, source, position, end), end):
                outer.append((mark, _WRAPPERS[name] == RUBY))
                mark, position = mark | _WRAPPERS[name], opens + 1
            else:
                position = _command(run, name, at, position, end, mark)
        elif kind == "begin" and token["name"].rstrip("*") in _HOLD_PROSE:
            position = _command(run, "begin", at, at + len("\\begin"), end, mark)
        elif kind in ("begin", "skipped", "display"):  # in a group, where blocks are not looked for
            closes = position if kind == "display" else reach(source, at)
            run.is_broken = not closes or closes > end
            position = min(closes or end, end)
            run.unknown(at, position, mark)
        elif kind == "opens":
            outer.append((mark, False))
        elif kind == "closes" and outer:
            mark, has_reading = outer.pop()
            position = arguments_end(run, position, end) if has_reading else position
        elif kind == "noun" and token[0].startswith("\\href") and source.startswith("{", position, end):
            outer.append((mark, False))
            mark, position = mark | LINK, position + 1
        elif kind == "noun":
            run.atom(_content(token[0]), at, position, mark)
        elif kind == "code" and (closes := group_end(source, at, end)):
            run.atom(source[position : closes - 1], at, closes, mark)
            position = closes
        elif kind == "escaped":
            run.spelled(token["escaped"], at, position, mark)
        elif kind == "space":
            run.spelled("\n", at, position, mark)
        elif kind == "quote":
            run.spelled("“" if token[0] == "``" else "”", at, position, mark)
        elif kind == "sign":  # an accent takes the letter after it
            run.keep_out(at, position + 1)
        elif kind != "comment":
            run.is_broken = True
        if run.is_broken:
            return run
    run.text(position, end, mark)
    run.is_broken = bool(outer)
    return run


def arguments_end(run: RunBuilder, start: int, limit: int) -> int:
    """Past all that may be arguments, since the command's own number of them is not known."""
    source, position = run.source, start
    while source.startswith("{", opens := _past(_ARGUMENT, source, position, limit), limit):
        if position > start and source[opens - 1].isspace() and _DECLARES.match(source, opens):
            return position  # {\bf …} on the next line
        if not (closes := group_end(source, opens, limit)):
            run.is_broken = True
            return limit
        position = closes
    return opens


def _command(run: RunBuilder, name: str, at: int, after: int, limit: int, mark: int) -> int:
    source = run.source
    if name in _SYMBOLS:
        run.spelled(_SYMBOLS[name], at, after, mark)
        return _past(_SPACES, source, after, limit)
    if name in DEFINERS:
        closes = definition_end(source, name, after, limit)
        run.is_broken |= not closes
        run.unknown(at, closes or limit, mark)
        return closes or limit
    is_citation = "cite" in name and name != "nocite"
    end = arguments_end(run, after, limit)
    if name in _NOUNS or (is_citation and _CITED_AS_A_NOUN.match(source, at, limit)):
        run.atom(source[after:end].strip("{}") or name, at, end, mark)
    elif not (is_citation or name in _SILENT) and (quoted := _DELIMITED.match(source, end, limit)):
        run.unknown(at, end := quoted.end(), mark)  # perhaps some package's verbatim command
    elif end == after and (end := _past(_DIMENSION, source, after, limit)) == after:
        run.unknown(at, after, mark)
        end = _past(_SPACES, source, after, limit)
        run.keep_out(after, end + 1)  # it may take the next letter as its argument
    elif not (is_citation or name in _SILENT or name.endswith(("index", "label", "skip", "kern"))):
        run.unknown(at, end, mark)
    return end


def _content(noun: str) -> str:
    if noun[0] != "\\" or noun[1] == "(":
        return noun.strip("$#").removeprefix("\\(").removesuffix("\\)")
    return noun[:-1].rpartition("{" if noun[-1] == "}" else noun[-1])[2]


def _past(pattern: re.Pattern[str], source: str, start: int, limit: int) -> int:
    return match.end() if (match := pattern.match(source, start, limit)) else start
