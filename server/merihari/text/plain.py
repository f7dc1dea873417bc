"""Plain text into blocks."""

import re
from functools import lru_cache

from merihari.text.document import Block, Kind
from merihari.text.inline import URL
from merihari.text.prose import Draft, Prose
from merihari.text.ruby import strip_notation

_LINE = re.compile(r"[^\n \t](?:[^\n]*[^\n \t])?")
_LEGEND = re.compile(r"^-{20,} *\n【テキスト中に現れる記号について】.*?^-{20,}", re.MULTILINE | re.DOTALL)
_FOOTER = re.compile(r"\n底本：")
_HEADING = re.compile(r"^\s*(?:[■□◆◇]|【[^】]*】\s*$)|見出し(?:終わり)?］")
_ITEM = re.compile(r"\s*[・･●○](?![・･●○])")
_SENTENCE_END = re.compile("[。！？!?」』]")


def read_plain(text: str) -> tuple[list[Block], str]:
    """The blocks and the title."""
    legend = _LEGEND.search(text, 0, 20_000)
    footer = _FOOTER.search(text)
    start, end = legend.end() if legend else 0, footer.start() if footer else len(text)
    blocks = [Block(Kind.MATTER, 0, start)] if legend else []
    for line in _LINE.finditer(text, start, end):
        if not line[0].isspace():
            kind, prose = _line(line[0])
            blocks.append(Block(kind, *line.span(), prose))
    if footer:
        blocks.append(Block(Kind.MATTER, end + 1, len(text.rstrip())))
    first = text.lstrip().partition("\n")[0].strip()
    return blocks, first if len(first) <= 40 and not _SENTENCE_END.search(first) else ""


@lru_cache(maxsize=1 << 15)
def _line(line: str) -> tuple[Kind, tuple[Prose, ...]]:
    draft = Draft(line)
    draft.atomise(URL)
    strip_notation(draft)
    prose = draft.finish()
    if not prose.text:
        return Kind.MARKUP, ()
    if _HEADING.search(line):
        return Kind.HEADING, (prose,)
    if not prose.is_japanese():
        return Kind.FOREIGN if re.search(r"\w", prose.text) else Kind.BREAK, ()
    return Kind.LIST if _ITEM.match(line) else Kind.PARAGRAPH, (prose,)
