"""One piece of AsciiDoc into blocks, and their inline markup into prose."""

import re
from collections.abc import Iterator
from functools import lru_cache

from merihari.document.blocks import Block, Kind
from merihari.document.prose import trimmed
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import RunBuilder, Tokens, heading, japanese, paragraph, prose_in, widened
from merihari.syntaxes.scanner.syntax import DEEPEST, end_of, names

_END = r"[ \t]*+\n"
DELIMITER = r"(?:-{4,}+|\.{4,}+|\+{4,}+|/{4,}+|={4,}+|\*{4,}+|_{4,}+|--|[|,:!]={3,}+|```[\w,+ -]*+)" + _END
_ATTRIBUTES = rf"\[(?:[\w.#%\[{{,\"'][^\n]*)?\]{_END}"
_LABEL = rf"(?:{_ATTRIBUTES}|\.[^\s.][^\n]*+\n|\+{_END})"  # attributes, an anchor, a title or a list's continuation
_TERM = r"(?!//)[^\n]{1,200}?(?::{2,4}+|;;)(?=\s)"
LEADS_ON = rf"(?:{_LABEL}|[^\n]*?::{_END})"  # it takes the next block, even past a blank line
_MARKER = r"[ \t]*+(?:-|\*{1,5}+|•|\.{1,5}+|\d++\.|[A-Za-z]\.|[ivxIVX]++\)|<(?:\d++|\.)>)[ \t]"
_MORE_LINES = rf"(?>(?!{DELIMITER}|{_ATTRIBUTES}|\+{_END})[ \t]*+[^\n]++\n)*+"

_LABELS = lazy_regex(rf"(?>{_LABEL}(?>{_END})*+(?>(?=//(?!/))(?!.*merihari-)[^\n]*+\n)*+)*+")
_BLANKS = lazy_regex(rf"(?>{_END})*+")
_DELIMITER = lazy_regex(DELIMITER)
_BLOCK = lazy_regex(
    rf"""(?P<delimited>{DELIMITER})
      | (?P<markup>(?>//(?!/)[^\n]*+\n)++)
      | (?P<matter>(?>:!?\w[^:\n]*+:(?:[ \t](?>[^\n]*?[ ]\\{_END})*+[^\n]*+)?\n)++)
      | (?:={{1,6}}|\#{{1,6}})[ \t]++(?P<heading>[^\n]*+)\n
      | (?P<break>(?:'{{3,}}+|<<<|-[ ]?-[ ]?-|\*[ ]?\*[ ]?\*){_END})
      | (?P<image>(?:image|video|audio|plantuml)::[^\n]*\]{_END})
      | (?P<edge>[a-z]++::(?![ ])[^\n]*\]{_END})
      | (?P<list>(?:{_MARKER}|(?=[^\n]*?(?:::|;;)){_TERM}(?:(?>{_END}){{2,}}+(?!{DELIMITER}))?)[^\n]*+\n{_MORE_LINES})
      | (?P<code>[ \t][^\n]*+\n{_MORE_LINES})
      | (?:(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION):|>)[ ](?P<quote>[^\n]*+\n{_MORE_LINES})
      | (?P<paragraph>[^\n]++\n{_MORE_LINES})""",
    re.VERBOSE,
)
_UNDERLINED = lazy_regex(rf"(?!\.)(?=[^\n]*?\w)([^\n]*[^ \t\n]){_END}(=++|-++|~++|\^++|\+++){_END}")
_BYLINE = lazy_regex(r"(?>(?![:/])[ \t]*+[^\n]++\n){0,2}+")  # the author and the revision, under the title
_ITEM = lazy_regex(rf"^(?:{_MARKER}(?:\[[ x*]\][ ])?|{_TERM})?(.*+(?>\n(?!{_MARKER}|{_TERM}).++)*+)", re.MULTILINE)
_STYLE = lazy_regex(r"^\[([A-Za-z][\w-]*+)(?![=\x80-\U0010ffff])", re.MULTILINE | re.ASCII)  # [注意] is only text
_CONTINUES_A_LIST = lazy_regex(rf"^\+{_END}", re.MULTILINE)
_STANDS_AS_AN_OPENER = lazy_regex(rf"\n(?:\[source[^\n]*+|[ \t]*+)\n[^\n]++\n(?!{DELIMITER})[ \t]*+[^\s<+\[]")

_HOLD_PROSE = names("NOTE TIP IMPORTANT WARNING CAUTION quote sidebar example abstract partintro open")
_STYLES = {"comment": Kind.MARKUP, "pass": Kind.MARKUP} | dict.fromkeys(names("stem latexmath asciimath"), Kind.MATH)
_DELIMITED = dict.fromkeys("-.`", Kind.CODE) | dict.fromkeys("+/", Kind.MARKUP) | dict.fromkeys("|,:!", Kind.TABLE)

_TEXT = r"(?>[^\]\\]|\\.){0,1000}+"
_TARGET = r"[^\s\[\]]{0,500}+"
_ROLE = r"(?:\[[.#][\w.#-]{1,100}+\])?"
_NAME_OPENS = r"(?<![A-Za-z])"

_INLINE = Tokens(
    lazy_regex(
        rf"""(?=[!-~]|[ ]\+)(?:
            (?P<comment>(?<![^\n])//(?!/)[^\n]*+\n?)
          | (?P<broken>(?<![^\n])(?:ifn?def|ifeval|endif|include)::)
          | (?P<space>[ ]\+[ ]*+(?=\n))
          | \\(?P<escaped>[*_`\#^~+{{\[<])
          | \+\+\+(?P<atom>.{{1,1000}}?)\+\+\+
          | (?<![A-Za-z+])\+\+(?P<atom2>[^+\n]{{1,1000}}+)\+\+
          | (?<![\w+])\+(?P<atom3>[^\s+][^+\n]{{0,500}}+)(?<!\s)\+(?!\w)
          | ``?+(?P<atom4>[^`]{{1,1000}}+)``?
          | {_ROLE}\*\*(?P<bold>(?>[^*]|\*(?!\*)){{1,1000}}+)\*\*
          | {_ROLE}(?<![A-Za-z0-9])\*(?P<bold2>[^\s*][^*]{{0,500}}+)(?<!\s)\*(?![A-Za-z0-9])
          | \[\.(?:bou|kenten)\]\#\#?+(?P<bold3>[^\#]{{1,500}}+)\#\#?
          | \[\.line-through\]\#\#?+(?P<struck>[^\#]{{1,500}}+)\#\#?
          | {_ROLE}(?:__(?P<styled>[^_]{{1,1000}}+)__|\#\#(?P<styled2>[^\#]{{1,1000}}+)\#\#)
          | {_ROLE}(?<!\w)(?P<sign>[_\#])(?P<styled3>[^\s_\#][^_\#]{{0,500}}+)(?<!\s)(?P=sign)(?!\w)
          | (?P<hidden>\{{(?:empty|zwsp|wj)\}}|\[\[[^\[\]\n]{{1,200}}+\]\]|\(\(\([^()]{{1,300}}+\)\)\)
              | {_NAME_OPENS}(?:footnote(?:ref)?|indexterm|anchor|cite):{_TARGET}\[{_TEXT}\])
          | \(\((?P<shown>[^()]{{1,300}}+)\)\)
          | <<[^<>,]{{1,300}}+,[ ]*+(?P<link>[^<>]{{1,300}}+)>>
          | <<(?P<atom5>[^<>]{{1,300}}+)>>
          | {_NAME_OPENS}(?:
                (?:https?|link|xref|mailto):{_TARGET}\[(?P<link2>(?!\]){_TEXT})\]
              | (?:stem|latexmath|asciimath|kbd|btn):\[(?P<atom6>{_TEXT})\]
              | (?P<atom7>https?://[!\#-'*-;=?-Z^-z|~]++)(?:\[\])?
              | (?P<unknown>[a-z]{{2,20}}+:{_TARGET}\[{_TEXT}\]))
          | (?P<unknown2>\{{[\w:-]{{1,100}}+\}}|\^[^\s^]{{1,100}}+\^|~[^\s~]{{1,100}}+~|&\#?\w{{1,10}}+;)
          | (?P<broken2>{_NAME_OPENS}(?:footnote|stem|latexmath|pass):\[)
        )""",
        re.VERBOSE,
    ),
    nests=True,
)


def reach(text: str, start: int) -> int | None:
    """The end of the delimited block that opens at `start`, or the start of the block that a label there names."""
    after = text.index("\n", start) + 1
    if not _DELIMITER.match(text, start):
        following = end_of(_BLANKS, text, after)
        return following if following < len(text) else None
    above = text.rfind("\n", 0, max(start - 1, 0)) + 1
    opens_a_block = not above or not _is_text(text, text.rfind("\n", 0, above - 1) + 1)
    return after if start and opens_a_block and _underlined(text, above) else _closing(text, start, len(text))


def closes_at_an_opener(text: str, start: int, closes: int) -> bool:
    """Whether the delimiter that ends at `closes` has a blank line above it and none below."""
    above = text.rfind("\n", start, max(text.rfind("\n", start, closes - 1), start))
    return bool(_DELIMITER.match(text, start) and above >= 0 and _STANDS_AS_AN_OPENER.match(text, above))


def parse(piece: str, position: int, limit: int, depth: int = 0) -> Iterator[Block]:
    while (labels := end_of(_BLANKS, piece, position, limit)) < limit:
        start = end_of(_LABELS, piece, labels, limit)
        if not (match := _BLOCK.match(piece, start, limit)):
            yield Block(Kind.MARKUP, *trimmed(piece, labels, limit))
            return
        block, position = _block(match, piece[labels:start], depth)
        yield widened(block, labels, block.end) if labels < start else block
        if piece.startswith("= ", start) and (byline := end_of(_BYLINE, piece, position, limit)) > position:
            yield Block(Kind.MATTER, *trimmed(piece, position, byline))
            position = byline


def _block(match: re.Match[str], labels: str, depth: int) -> tuple[Block, int]:
    """The block, and where its last line ends."""
    piece, part = match.string, match.lastgroup or ""
    start, end = trimmed(piece, *match.span())
    style = styles[-1] if (styles := _STYLE.findall(labels)) else ""
    if part == "delimited":
        return _delimited(match, style, depth)
    if part == "paragraph" and (title := _underlined(piece, start)):
        return heading(_INLINE.read(RunBuilder(piece, start), *title.span(1)), start, title.end(2)), title.end()
    if part == "heading":
        block = heading(_INLINE.read(RunBuilder(piece, start), match.start(part), end), start, end)
    elif part == "list" and style not in ("source", "literal", "listing", *_STYLES):
        items = _ITEM.finditer(piece, match.start(), end)
        block = Block(
            Kind.LIST, start, end, japanese(_INLINE.read(RunBuilder(piece, start), *each.span(1)) for each in items)
        )
    elif part not in ("paragraph", "quote", "list"):
        block = Block(Kind[part.upper()], start, end)
    elif style not in ("", "normal", *_HOLD_PROSE):
        block = Block(_STYLES.get(style, Kind.CODE), start, end)
    else:
        block = paragraph(_INLINE.read(RunBuilder(piece, start), match.start(part), end), start, end)
        if part == "quote" or style in _HOLD_PROSE or _CONTINUES_A_LIST.search(labels):
            block = block._replace(kind=Kind.QUOTE)
    return block, match.end()


def _delimited(opener: re.Match[str], style: str, depth: int) -> tuple[Block, int]:
    piece, start, limit = opener.string, opener.start(), opener.endpos
    if not (closes := _closing(piece, start, limit)):
        return Block(Kind.MARKUP, *trimmed(piece, start, limit)), limit
    kind = Kind.QUOTE if opener[0].rstrip() == "--" else _DELIMITED.get(piece[start], Kind.QUOTE)
    if style in _STYLES or (kind is Kind.QUOTE and style not in ("", *_HOLD_PROSE)):
        kind = _STYLES.get(style, Kind.CODE)
    is_read = kind is Kind.QUOTE and depth < DEEPEST
    inner = parse(piece, opener.end(), piece.rindex("\n", 0, closes - 1) + 1, depth + 1) if is_read else ()
    return Block(kind, *trimmed(piece, start, closes), prose_in(inner, start)), closes


def _closing(text: str, start: int, limit: int) -> int | None:
    opened = text.index("\n", start)
    delimiter = "```" if text[start] == "`" else text[start:opened].rstrip()
    return closer.end() if (closer := _closer(delimiter).search(text, opened, limit)) else None


@lru_cache(64)
def _closer(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf"\n{re.escape(delimiter)}{_END}")


def _underlined(text: str, start: int) -> re.Match[str] | None:
    """A line is a heading if the one below it is within a character of its length."""
    title = _UNDERLINED.match(text, start)
    return title if title and abs(len(title[1]) - len(title[2])) < 2 and _is_text(text, start) else None


def _is_text(text: str, line: int) -> bool:
    if end_of(_BLANKS, text, line) > line or end_of(_LABELS, text, line) > line:
        return False
    block = _BLOCK.match(text, line, text.index("\n", line) + 1)
    return block is not None and block.lastgroup == "paragraph"
