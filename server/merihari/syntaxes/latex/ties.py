"""What binds a block of LaTeX to its place."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.ties import Bond, Tie
from merihari.syntaxes.latex.blocks import DIVIDERS
from merihari.syntaxes.latex.commands import KNOWN_COMMANDS, KNOWN_ENVIRONMENTS, Command, commands
from merihari.syntaxes.latex.inline import arguments_end
from merihari.syntaxes.latex.nesting import COMMENT, DEFINERS, GROUP
from merihari.syntaxes.scanner.inline import Run

# These outlast the group that they are in.
_GLOBAL = re.compile(r"global|[gx]def|(?:new|set|addto|step|refstep)counter|newtheorem|newlength|defcitealias")
# These hold to its end.
_SETTINGS = re.compile(
    r"(?:re)?new(?!line|page|block|cite|term|word).+|(?:New|Renew|Declare|Define|define|provide).+|let|catcode"
    r"|makeat.+|(?:set|addto)(?:length|to.+|.*font)|.+setup|(?:lst|tikz|fv|tcb)set|.*pagestyle|pagenumbering"
    r"|graphicspath|select.+|usefont|color|centering|ragged.+|sloppy|fussy|(?:one|two)column|linespread|.+spacing"
    r"|bf|it|em|rm|sf|tt|sl|sc|gt|mc|..(?:series|shape|family)|normalfont|tiny|small|(?i:large|huge)|[a-z]+size"
)
_ASSIGNMENT = re.compile(r"[ ]*+(?:=[ ]*+-?[\d.\\]|-?[\d.]++[ ]*+(?:pt|mm|cm|em|ex|zw|zh)\b)", re.ASCII)
_FOR_ONE_PARAGRAPH = re.compile(r"hangindent|hangafter|looseness|[hv]skip|m?kern|raise|lower")
# These mean the same wherever their paragraph goes.
_CARRIED = re.compile(rf".*cite.*|.*(?:ref|index|skip|space)|{_FOR_ONE_PARAGRAPH.pattern}")
_MARKUP = re.compile(rf"{COMMENT}|\\[A-Za-z@]++\*?(?>\[[^\]]*+\]|{GROUP})*+|[\s\\{{}}]")


def ties(text: str, kind: Kind) -> Iterator[Tie]:
    if kind is Kind.MATTER or text.startswith("\\iffalse"):
        return
    for command in commands(text):
        if bond := _bond(text, kind, command):
            yield Tie(bond, command.start, command.end, "footnotes")


def _bond(text: str, kind: Kind, command: Command) -> Bond | None:
    name = command.name
    if name in ("footnotemark", "footnotetext", "footnote"):  # a text takes the number of the last mark or note
        return Bond.READER if name == "footnote" else Bond.SERIES
    if _GLOBAL.fullmatch(name):
        return Bond.FOLLOWING
    if command.depth:
        return None
    if not name:
        return Bond.UNKNOWN if command.environment and command.environment not in KNOWN_ENVIRONMENTS else None
    is_assigned = _ASSIGNMENT.match(text, command.end) and not _FOR_ONE_PARAGRAPH.fullmatch(name)
    if is_assigned or name in DEFINERS or name in DIVIDERS or _SETTINGS.fullmatch(name):
        return Bond.FOLLOWING
    if name.endswith("label"):
        return None if kind is Kind.HEADING else Bond.SECTION
    is_known = name in KNOWN_COMMANDS or _CARRIED.fullmatch(name)
    return None if is_known or _is_among_words(text, command) else Bond.UNKNOWN


def _is_among_words(text: str, command: Command) -> bool:
    """As an author's inline macro is. One on a line of its own, above or below them all, may do anything."""
    end = arguments_end(Run(text, 0), command.end, len(text))
    above, below = (_MARKUP.sub(_line_ends, part) for part in (text[: command.start], text[end:]))
    return bool((above.strip() and below.strip()) or above.rpartition("\n")[2] or below.partition("\n")[0])


def _line_ends(markup: re.Match[str]) -> str:
    return "\n" * (markup[0] == "\n")
