"""The bold with which a writer stresses words, as against labels, terms and the names of buttons."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from merihari.document.blocks import Document, Syntax
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit, apply
from merihari.document.prose import ATOM, Mark, Prose, Span
from merihari.emphasis.expressions import DEFINING
from merihari.patterns import lazy_regex

_LONGEST_NAME = 30
_MOST_SPANS = 60  # in one paragraph, that are weighed against each other

_LABEL = lazy_regex(
    r"(?<=[:：])|[」』】\]）)]? ?(?:[（(][^（）()]{1,30}[）)])? ?(?:[:：=＝…―　]|[-–] |とは[、 ]?(?!いえ|言え|限))"
)
_CONTROL = lazy_regex(
    r"[」』】\]］\"”]? ?(?:ボタン|タブ|メニュー|キー(?![ァ-ー])|画面|欄|ダイアログ|ウィンドウ"
    "|アイコン|チェックボックス|オプション|パネル|フィールド|[→>＞»▶+＋]"
    "|(?:を|に|で|から|と|の順に)、?[^、。]{0,4}?(?:クリック|タップ|選択"
    "|選[びんぶ]|押[しす下]|開[きいく]|入力|チェック|オン|オフ|有効に|無効に|移動し|進[みんむ]))"
)
_AFTER_AN_ARROW = lazy_regex(r"[→>＞»▶+＋] ?[「『【\[［]?\Z")
_JOINS_A_SERIES = lazy_regex(
    r"[」』]?(?:[（(][^（）()]{1,30}[）)])?(?:[ 、,・/／]*|[とやか]、?|、?(?:および|及び|または|そして)、?)[「『]?"
)
_TERM = lazy_regex(r"[^をがはに、。（(]{1,30}+(?<![すいるたて])(?P<gloss>[（(][ -~、]+[）)].{0,4})?")
_TRANSLATION = lazy_regex(r" ?[（(][A-Za-z][ -~]{1,60}[）)]")
_PARTICLE = lazy_regex("[」』 ]*(は|では|なら|の場合|として)")
_CLAUSE_END = lazy_regex("[」』 ]*(?:[、。]|で[、すあ]|だ。)")
_LINE_START = lazy_regex(r"(?:\A|[\r\n])[^\w\r\n]*\Z")
_LINE_END = lazy_regex(r"[^\w\r\n]*(?:[\r\n]|<br|\Z)")


def bold_in(prose: Prose) -> list[Span]:
    bold = prose.marks & Mark.BOLD.value
    return [(start, end) for start, end in np.flatnonzero(np.diff(bold, prepend=0, append=0)).reshape(-1, 2).tolist()]


def stresses(source: str, prose: Prose) -> list[Span]:
    """In the prose of a block whose source this is. A term where it is defined is none, nor are parallel terms."""
    text, found = prose.text, list[Span]()
    seen = set()  # a term that is bold wherever it stands is notation
    spans = bold_in(prose)[:_MOST_SPANS]
    parallel = {span for pair in combinations(spans, 2) if _are_parallel(text, *pair) for span in pair}
    for start, end in spans:
        low, high = prose.source_span(start, end, 0)
        opens_line = bool(_LINE_START.search(source, max(low - 12, 0), low))
        is_label = (opens_line or text[start - 1] == "。") and _LABEL.match(text, end)
        is_control = _CONTROL.match(text, end) or _AFTER_AN_ARROW.search(text, max(start - 3, 0), start)
        is_title = opens_line and _LINE_END.match(source, high) and text[end - 1] != "。"
        is_name = bool(is_label or is_control or is_title or prose.marks[start] & Mark.LINK.value)
        is_name &= end - start <= _LONGEST_NAME
        is_name |= text[start:end] in seen or end - start == 1 or (start, end) in parallel
        is_name |= _is_defined(text, start, end)
        seen.add(text[start:end])
        if found and text[found[-1][1] : start] == ATOM:
            start = found.pop()[0]
        if not is_name:
            found.append((start, end))
    return found


def _is_defined(text: str, start: int, end: int) -> bool:
    term = _TERM.fullmatch(text, start, end)
    return bool(term and (term["gloss"] or DEFINING.match(text, end) or _TRANSLATION.match(text, end)))


def _are_parallel(text: str, first: Span, second: Span) -> bool:
    """Terms that are listed side by side, or are built alike, or stand alike in their clauses."""
    if not (_TERM.fullmatch(text, *first) and _TERM.fullmatch(text, *second)):
        return False
    if _JOINS_A_SERIES.fullmatch(text, first[1], second[0]):
        return True
    one, other = (text[start:end].strip("「」『』") for start, end in (first, second))
    if one != other and (one[:2] == other[:2] or one[-2:] == other[-2:]):
        return True
    return (frame := _frame(text, *first)) is not None and frame == _frame(text, *second)


def _frame(text: str, start: int, end: int) -> tuple[str, str] | None:
    """The particle after a term that opens a clause, or the one before a term that closes it."""
    before = text[max(start - 4, 0) : start].rstrip(" 「『")
    if (not before or before.endswith(("、", "。", "一方", "また", "次に"))) and (after := _PARTICLE.match(text, end)):
        return "", after[1]
    return (before[-1], "") if before.endswith(("は", "が", "を")) and _CLAUSE_END.match(text, end) else None


def unbold(document: Document, index: int, spans: Sequence[Span]) -> tuple[Edit, ...] | None:
    """Take the markers off these spans of a paragraph's prose. None if more than their bold would change."""
    block = document.blocks[index]
    places = tuple(block.prose[0].source_span(start, end, 0) for start, end in spans)
    edits = _unbold(document.source[block.start : block.end], document.syntax, places)
    return tuple(Edit(block.start + edit.start, block.start + edit.end, edit.text) for edit in edits) or None


@cached_by_text
def _unbold(source: str, syntax: Syntax, places: tuple[Span, ...]) -> list[Edit]:
    edits = []
    for opener, closer in syntax.emphasis_markers(source):
        # A note that marks the words before it only touches them.
        if any(opener[0] <= high and low < closer[1] for low, high in places):
            edits += [Edit(start, end, "") for start, end in (opener, closer) if start < end]
    wanted = [
        (letter, is_bold and not any(low <= at < high for low, high in places))
        for letter, is_bold, at in _letters(syntax.read(source))
    ]
    return edits if wanted == [each[:2] for each in _letters(syntax.read(apply(source, edits)))] else []


def _letters(document: Document) -> list[tuple[str, bool, int]]:
    return [
        (letter, bool(mark & Mark.BOLD.value), block.start + at)
        for block in document.blocks
        for prose in block.prose
        for letter, mark, at in zip(prose.text, prose.marks.tolist(), prose.starts.tolist(), strict=True)
        if not letter.isspace()
    ]
