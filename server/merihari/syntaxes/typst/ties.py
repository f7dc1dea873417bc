"""What binds a block of Typst to its place, and what in it is not known to reach its readers."""

from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.prose import Span
from merihari.document.ties import Bond, Tie
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.syntax import names
from merihari.syntaxes.typst.blocks import KNOWN_BLOCKS
from merihari.syntaxes.typst.inline import KNOWN_INLINE, LABEL
from merihari.syntaxes.typst.nesting import LINE_COMMENT, MATH, RAW, URL, group_end, reach

_STATEMENTS = names("let set show import include")
_DIVIDERS = names("pagebreak colbreak heading")
_KNOWN = KNOWN_BLOCKS | KNOWN_INLINE
_SHOWN = _KNOWN - _STATEMENTS - names("metadata todo")

_OPENS = r"(?P<opens>/\*|#(?P<name>[\w.-]*+))"
_CALL = lazy_regex(rf"{RAW}|{MATH}|{URL}|\\.|{LINE_COMMENT}|{_OPENS}")
_UPDATE = lazy_regex(rf"{RAW}|(?P<update>\.(?:update|step)\()")
_LABEL = lazy_regex(LABEL)
_WORDS = lazy_regex(rf"(?>\s|{LINE_COMMENT}|{LABEL})*+\S")
_HIDING = lazy_regex(
    rf'{RAW}|{URL}|\\.|(?<=[(,:])\s*+"(?>[^"\\\n]++|\\.)*+"|(?P<comment>{LINE_COMMENT})|{_OPENS}'
    r"|(?<![\w.-])(?P<call>[A-Za-z][\w.-]*+)(?=\[|(?<=hide)\(|(?<=metadata)\()"
)


def ties(text: str, kind: Kind) -> Iterator[Tie]:
    """What a call's own brackets hold is local to them, unless it changes a counter or a state."""
    if label := _LABEL.match(text):
        yield Tie(Bond.PREVIOUS, *label.span())
    yield from (Tie(Bond.FOLLOWING, *each.span()) for each in _UPDATE.finditer(text) if each["update"])
    position = 0
    while call := _CALL.search(text, position):
        start, name = call.start(), call["name"]
        position = (reach(text, start, len(text)) or len(text)) if call["opens"] else call.end()
        is_unknown = name is not None and name not in _KNOWN and not _is_among_words(text, start, position)
        if name == "bibliography":
            yield Tie(Bond.PART, start, position)
        elif name in _STATEMENTS or name == "outline":
            yield Tie(Bond.FOLLOWING, start, position)
        elif is_unknown or (name in _DIVIDERS and kind is Kind.PARAGRAPH):
            yield Tie(Bond.UNKNOWN, start, position)


def _is_among_words(text: str, start: int, end: int) -> bool:
    """As an author's inline function is. One on a line of its own, above or below them all, may do anything."""
    line_start, line_end = text.rfind("\n", 0, start) + 1, text.index("\n", min(end, len(text) - 1))
    if _WORDS.match(text, line_start, start) or _WORDS.match(text, end, line_end):
        return True
    return bool(_WORDS.match(text, 0, start) and _WORDS.match(text, end))


def hidden(text: str, kind: Kind) -> Iterator[Span]:
    """An unknown function may do anything with its arguments."""
    position = 0
    while token := _HIDING.search(text, position):
        start, position = token.span()
        if token["comment"]:
            yield start, position
        elif token["call"] and token["call"].partition(".")[0] not in _SHOWN and kind is not Kind.PARAGRAPH:
            yield position, (position := group_end(text, position, len(text)) or len(text))
        elif token["opens"] and token["name"] not in _SHOWN:
            yield position if token["name"] else start, (position := reach(text, start, len(text)) or len(text))
