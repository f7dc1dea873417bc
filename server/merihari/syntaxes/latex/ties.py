"""What binds a block of LaTeX to its place."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from merihari.document.blocks import Kind
from merihari.document.ties import Bond, Tie
from merihari.patterns import lazy_regex
from merihari.syntaxes.latex.blocks import BACK_MATTER, DIVIDERS
from merihari.syntaxes.latex.commands import KNOWN_COMMANDS, KNOWN_ENVIRONMENTS, Command, commands
from merihari.syntaxes.latex.inline import arguments_end
from merihari.syntaxes.latex.nesting import COMMENT, DEFINERS, GROUP
from merihari.syntaxes.scanner.inline import RunBuilder

_BACK_ENVIRONMENTS = ("thebibliography", "biography", "appendices", "appendix", "acknowledgment")
# These outlast the group that they are in.
_GLOBAL = lazy_regex(r"global|[gx]def|(?:new|set|addto|step|refstep)counter|newtheorem|newlength|defcitealias")
# These hold to its end.
_SETTINGS = lazy_regex(
    r"(?:re)?new(?!line|page|block|cite|term|word).+|(?:New|Renew|Declare|Define|define|provide).+|let|catcode"
    r"|makeat.+|(?:set|addto)(?:length|to.+|.*font)|.+setup|(?:lst|tikz|fv|tcb)set|.*pagestyle|pagenumbering"
    r"|graphicspath|select.+|usefont|color|centering|ragged.+|sloppy|fussy|(?:one|two)column|linespread|.+spacing"
    r"|bf|it|em|rm|sf|tt|sl|sc|gt|mc|..(?:series|shape|family)|normalfont|tiny|small|(?i:large|huge)|[a-z]+size"
)
_ASSIGNMENT = lazy_regex(r"[ ]*+(?:=[ ]*+-?[\d.\\]|-?[\d.]++[ ]*+(?:pt|mm|cm|em|ex|zw|zh)\b)", re.ASCII)
_FOR_ONE_PARAGRAPH = lazy_regex(r"hangindent|hangafter|looseness|[hv]skip|m?kern|raise|lower")
# These mean the same wherever their paragraph goes.
_CARRIED = lazy_regex(rf".*cite.*|.*(?:ref|index|skip|space)|{_FOR_ONE_PARAGRAPH.pattern}")
_MARKUP_OR_WORD = lazy_regex(rf"{COMMENT}|\\[A-Za-z@]++\*?(?>\[[^\]]*+\]|{GROUP})*+|(?P<word>[^\s\\{{}}%]++)")


def ties(text: str, kind: Kind) -> Iterator[Tie]:
    if kind is Kind.MATTER or text.startswith("\\iffalse"):
        return
    words = [each.start() for each in _MARKUP_OR_WORD.finditer(text) if each["word"]]
    for command in commands(text):
        if bond := _bond(text, kind, words, command):
            yield Tie(bond, command.start, command.end, "footnotes")


def _bond(text: str, kind: Kind, words: Sequence[int], command: Command) -> Bond | None:
    name = command.name
    if name in ("footnotemark", "footnotetext", "footnote"):  # a text takes the number of the last mark or note
        return Bond.READER if name == "footnote" else Bond.SERIES
    if _GLOBAL.fullmatch(name):
        return Bond.FOLLOWING
    if command.depth:
        return None
    if name in BACK_MATTER or command.environment in _BACK_ENVIRONMENTS:
        return Bond.PART
    if not name:
        return Bond.UNKNOWN if command.environment and command.environment not in KNOWN_ENVIRONMENTS else None
    is_assigned = _ASSIGNMENT.match(text, command.end) and not _FOR_ONE_PARAGRAPH.fullmatch(name)
    if is_assigned or name in DEFINERS or name in DIVIDERS or _SETTINGS.fullmatch(name):
        return Bond.FOLLOWING
    if name.endswith("label"):
        return None if kind is Kind.HEADING else Bond.SECTION
    is_known = name in KNOWN_COMMANDS or _CARRIED.fullmatch(name)
    return None if is_known or _is_among_words(text, words, command) else Bond.UNKNOWN


def _is_among_words(text: str, words: Sequence[int], command: Command) -> bool:
    """As an author's inline macro is. One on a line of its own, above or below them all, may do anything."""
    following = bisect_left(words, command.start)
    if 0 < following < len(words) or not words:
        return bool(words)
    if following:
        return text.find("\n", words[-1], command.start) < 0
    return text.find("\n", arguments_end(RunBuilder(text, 0), command.end, len(text)), words[0]) < 0
