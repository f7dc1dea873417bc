"""One piece of Re:VIEW into blocks, and their inline commands into prose."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Block, Kind
from merihari.document.prose import trimmed
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import RunBuilder, Tokens, heading, japanese, paragraph, prose_in
from merihari.syntaxes.scanner.syntax import names

# The paragraphs in these are read as any others are. They may hold other blocks.
_BOXES = names("note memo tip info warning important caution notice lead read abstract")
_QUOTES = names("quote blockquote")
_KINDS = {
    **dict.fromkeys(names("list listnum emlist emlistnum source cmd program terminal output"), Kind.CODE),
    **dict.fromkeys(names("image indepimage numberlessimage graph sideimage"), Kind.IMAGE),
    **dict.fromkeys(names("table emtable imgtable tsize"), Kind.TABLE),
    **dict.fromkeys(names("footnote endnote"), Kind.NOTE),
    **dict.fromkeys(names("noindent blankline label comment embed raw bibpaper"), Kind.MARKUP),
    **dict.fromkeys(names("beginchild endchild printendnotes pagebreak"), Kind.EDGE),
    "texequation": Kind.MATH,
    "olnum": Kind.LIST,
    "firstlinenum": Kind.CODE,
    "hr": Kind.BREAK,
}
KNOWN = {*_BOXES, *_QUOTES, *_KINDS} | names("centering flushright box talk address")

OPENER = r"//[a-z]++(?:\[[^\n]*\])?[ ]*+\{[ \t]*+\n"
_OPENER = lazy_regex(OPENER)
_NAME = lazy_regex(r"//([a-z]*+)")
_CLOSER = lazy_regex(r"\n//\}[^\n]*+\n")
_MARKER = r"(?:[ \t]++(?:\*++|\d++\.)|[ \t]*+:(?=[ \t]))"
_FILLED = r"[ \t]*+[^\n]++\n"
_BLOCK = lazy_regex(
    rf"""(?>[ \t]*+\n)*+(?:
        (?P<comment>(?>\#@[^\n]*+\n)++)
      | (?P<edge>(?:=++\[/|//\}})[^\n]*+\n)
      | =++(?=[\[\s{{])(?:\[[^\]\n]*+\])?(?:\{{[^}}\n]*+\}})?(?P<heading>[^\n]*+)\n
      | (?P<list>{_MARKER}[^\n]*+\n(?>(?=[ \t]|:[ ]){_FILLED}|\#@[^\n]*+\n(?=[ \t]++\*))*+)
      | (?P<command>//[^\n]*+\n)
      | (?P<paragraph>(?>(?!//|\#@){_FILLED})++)
    )""",
    re.VERBOSE,
)
_ITEM = lazy_regex(rf"^(?:[ \t]*+:[ \t]([^\n]*+)|{_MARKER}?((?!#@)[^\n]*+(?>\n(?!{_MARKER}|#@)[^\n]++)*+))", re.M)

CODE = "tt|code|tti|ttb|m|kbd|samp|var"
_TEXT = r"(?>[^\\}\n]++|\\[^\n])*+"
_FIRST = r"(?>[^\\},\n]++|\\[^\n])*+"  # of the arguments that commas part
ARGUMENT = rf"(?:\{{{_TEXT}\}}|\$[^$\n]*+\$|\|[^|\n]*+\|)"
_REFERENCES = "img|list|table|eq|chap|chapref|title|hd|sec|secref|sectitle|column|pageref|imgref|href|icon|uchar|w|wb"

_INLINE = Tokens(
    lazy_regex(
        rf"""@<(?:
            href>\{{{_FIRST},[ ]*+(?!https?:)(?P<link>{_TEXT})\}}
          | (?:{CODE}|{_REFERENCES})>(?:\{{(?P<atom>{_TEXT})\}}|\$(?P<atom2>[^$\n]*+)\$|\|(?P<atom3>[^|\n]*+)\|)
          | (?:b|strong|bou|em|kw)>(?:\{{(?P<bold>(?<=kw>\{{){_FIRST}|{_TEXT}){_TEXT}\}}
                                     |\$(?P<bold2>[^$\n]*+)\$|\|(?P<bold3>[^|\n]*+)\|)
          | (?:i|u|ami|ins|tcy|sub|sup)>\{{(?P<styled>{_TEXT})\}}
          | del>\{{(?P<struck>{_TEXT})\}}
          | ruby>\{{(?P<ruby>{_FIRST}){_TEXT}\}}
          | idx>\{{(?P<shown>{_TEXT})\}}
          | (?P<hidden>(?:fn|endnote|hidx|bib|comment)>{ARGUMENT})
          | (?P<space>br>\{{\}})
          | (?P<unknown>\w++>{ARGUMENT})
          | (?P<broken>)
        )""",
        re.VERBOSE,
    ),
    nests=False,
)


def reach(text: str, start: int) -> int | None:
    """The end of the block command that opens at `start`. It is the first `//}`, whatever the block quotes."""
    opened = text.index("\n", start)
    if _name(text, start) in _BOXES:
        return opened + 1
    return closer.end() if (closer := _CLOSER.search(text, opened)) else None


def parse(piece: str, position: int, limit: int) -> Iterator[Block]:
    while match := _BLOCK.match(piece, position, limit):
        part, position = match.lastgroup or "", match.end()
        start, end = trimmed(piece, *match.span())
        if part == "paragraph":
            yield paragraph(_INLINE.read(RunBuilder(piece, start), start, end), start, end)
        elif part == "heading":
            yield heading(_INLINE.read(RunBuilder(piece, start), match.start(part), end), start, end)
        elif part == "list":
            items = _ITEM.finditer(piece, match.start(part), end)
            runs = (_INLINE.read(RunBuilder(piece, start), *item.span(item.lastindex or 0)) for item in items)
            yield Block(Kind.LIST, start, end, japanese(runs))
        elif part != "command":
            yield Block(Kind.EDGE if part == "edge" else Kind.MARKUP, start, end)
        elif closes := reach(piece, start) if _OPENER.match(piece, start) else position:
            yield _command(piece, start, position, closes)
            position = closes
        else:
            yield Block(Kind.MARKUP, *trimmed(piece, start, limit))
            return


def _command(piece: str, start: int, body: int, end: int) -> Block:
    name = _name(piece, start)
    kind = Kind.EDGE if name in _BOXES else _KINDS.get(name, Kind.QUOTE if body < end else Kind.MARKUP)
    quoted = parse(piece, body, end) if name in _QUOTES else ()
    return Block(kind, *trimmed(piece, start, end), prose_in(quoted, start))


def _name(text: str, start: int) -> str:
    return command[1] if (command := _NAME.match(text, start)) else ""
