"""傍点, as each site writes them."""

import re

from merihari.document.blocks import Document, Markers, per_document
from merihari.document.edits import Edit
from merihari.document.phrase_spans import widened
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.settings import Notation
from merihari.syntaxes.ruby import PLAIN_NOTATION, without_ruby

_LINE = lazy_regex(r"\S(?:[^\r\n]*\S)?")
_CHARACTER = lazy_regex(r"\S[\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef]*")
_NOTATION_MARKS = lazy_regex(r"[《》［］｜|\[\]>]|<!--")
_LONGEST = 200
# The file's own 傍点 say most. Failing those, its other notation shows which site it is for.
_SIGNS: tuple[tuple[Notation, str], ...] = (
    ("aozora", "傍点］"),
    ("kakuyomu", "《《"),
    ("pixiv", r"\[\[emphasismark:"),
    ("narou", "《[・﹅]+》"),
    ("aozora", "［＃|【テキスト中に現れる記号について】|\n底本[：:]"),
    ("pixiv", r"\[\[rb:|\[newpage\]|\[chapter:|\[\[jumpuri:"),
)


def side_dots(document: Document, span: Span, notation: Notation) -> Markers:
    source = document.source
    notation = notation_for(document, notation)
    # No notation reaches across a line end.
    lines = _LINE.finditer(source, *widened(source, span, PLAIN_NOTATION))
    marks = [_on_one_line(source, line.span(), notation) for line in lines]
    return tuple(edit for mark in marks for edit in mark) if all(marks) else ()


def notation_for(document: Document, notation: Notation) -> Notation:
    return _own_notation(document) if notation == "auto" else notation


@per_document
def _own_notation(document: Document) -> Notation:
    return next((notation for notation, sign in _SIGNS if re.search(sign, document.source)), "kakuyomu")


def _on_one_line(source: str, span: Span, notation: Notation) -> Markers:
    """Only Aozora can set 傍点 and ruby on the same text. It quotes the text without its ruby."""
    start, end = span
    text = without_ruby(source[start:end]) if notation == "aozora" else source[start:end]
    if len(text) > _LONGEST or _NOTATION_MARKS.search(text) or source.startswith(("《", "》"), end):
        return ()
    if notation == "aozora":
        return () if source.endswith("※", 0, end) else (Edit(end, end, f"［＃「{text}」に傍点］"),)
    if PLAIN_NOTATION.search(text) or source.endswith(("《", "｜", "|", "["), 0, start):
        return ()
    if notation == "narou":  # it has only ruby, so each character gets a dot for its reading
        edges = [character.span() for character in _CHARACTER.finditer(source, start, end)]
        opens, closes = ({span[side] for span in edges} for side in (0, 1))
        return tuple(Edit(at, at, "《・》" * (at in closes) + "｜" * (at in opens)) for at in sorted(opens | closes))
    opener, closer = ("[[emphasismark:", ">﹅]]") if notation == "pixiv" else ("《《", "》》")
    return Edit(start, start, opener), Edit(end, end, closer)
