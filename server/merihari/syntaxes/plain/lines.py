"""One line of plain text: what it is, and whether its sentence goes on."""

from typing import NamedTuple

from merihari.document.blocks import Kind
from merihari.document.builder import URL, ProseBuilder
from merihari.document.cache import cached_by_text
from merihari.document.prose import ATOM, Mark, Prose
from merihari.patterns import lazy_regex
from merihari.syntaxes.ruby import PLAIN_NOTATION, strip_bracketed_readings, strip_notation
from merihari.syntaxes.title import is_formula
from merihari.syntaxes.unknown_notation import unknown_notation

_COMMENT = lazy_regex(r"<!--(?:(?!<!--).){0,1000}?-->")
_PIXIV_LINK = lazy_regex(r"\[\[jumpuri: ?([^\[\]>]{1,200}?) ?>[^\[\]]{1,500}\]\]")
_PIXIV_CHAPTER = lazy_regex(r"\A\[chapter:(.{1,200})\]\Z")
_TAG_LINE = lazy_regex(r"\[/?[a-z]++(?:[:= ].*)?\]")  # such as [newpage]
_KNOWN = (PLAIN_NOTATION, URL)
_NUMBER = "[0-9０-９一二三四五六七八九十百〇]+"
_HEADING_NOTE = lazy_regex("見出し(?:終わり)?］")
_RANGE_NOTE = lazy_regex("［＃ここ(?:から|で|まで)")
_HEADING = lazy_regex(
    rf"[■□◆◇▼▽★☆◎【]|#{{1,6}} |[〈＜<].*[〉＞>]$|第{_NUMBER}[章節話部幕回](?:$|[\s:：「])|[（(]?{_NUMBER}[）)]?$"
    "|(?:はじめに|おわりに|終わりに|まとめ|まえがき|あとがき|プロローグ|エピローグ)$"
)
_LEVELS = [
    lazy_regex(signs)
    for signs in (
        f"^第{_NUMBER}部",
        f"大見出し|^第{_NUMBER}[章幕]",
        "中見出し|^[■【]",
        f"小見出し|^第{_NUMBER}節|^[□◇▽]",
    )
]
_USUAL_LEVEL = 3
_ITEM = lazy_regex(r"[・●○•■□◆◇](?![・●○•])|[-*] ")
_NUMBERED = lazy_regex(r"[0-9０-９]{1,2}[.。)）](?![0-9０-９])|[（(][0-9０-９]{1,2}[)）]|[①-⑳]")
_WORD = lazy_regex(r"\w")
_STOP_INSIDE = lazy_regex("。[^」』）)]")
_ENDS_SENTENCE = lazy_regex(r"(?:[。！？!?…‥♪]|[ぁ-ゖ]\.)[」』）)]*$|[（(]笑[）)]$|[☀-➿\U0001f300-\U0001faff]$")
_ENDS_WITHOUT_STOP = lazy_regex("(?:[でま]す|ません|[でま]した|しょう|ください)[ねよ]?$|[:：]$")
OPENS_MIDWAY = lazy_regex("[。、」』）ぁぃぅぇぉっゃゅょーを](?![っーて])|ので|が、")
_ENDS_PHRASE = lazy_regex("(?:[をがはにでとのもへやてばしりきくるたないずどす]|から|たら|がら)$")
_WIDEST_WRAP = 150  # in UTF-8 bytes, which stand in for columns: 50 full-width characters
_USUAL_WRAP = 105
_NARROWEST_WRAP = 54


class Line(NamedTuple):
    kind: Kind
    prose: tuple[Prose, ...] = ()
    width: int = 0
    is_dialogue: bool = False
    is_finished: bool = False  # it ends a sentence
    has_several_sentences: bool = False
    stops_midway: bool = False  # at a comma, at the end of a phrase, or at a margin
    ends_in_comma: bool = False
    opens_midway: bool = False  # with what no sentence can start with
    is_formula: bool = False

    def runs_into(self, following: "Line") -> bool:
        """A line without a stop may be a heading, but the rest of a wrapped sentence is no wider than its margin."""
        if following.opens_midway and self.kind in (Kind.PARAGRAPH, Kind.LIST):
            return True
        if not self.stops_midway or following.is_dialogue or following.kind not in (Kind.PARAGRAPH, Kind.FOREIGN):
            return False
        if following.is_formula and self.width < _NARROWEST_WRAP and not self.ends_in_comma:
            return False
        margin = max(self.width + 12, _USUAL_WRAP if self.width < _NARROWEST_WRAP else 0)
        return self.ends_in_comma or following.width <= margin


def read_prose(text: str) -> Prose:
    builder = ProseBuilder(text)
    if "<!--" in text:
        builder.keep(_COMMENT)
    builder.atomise_urls()
    strip_notation(builder)
    strip_bracketed_readings(builder)
    if "[" in text:
        builder.keep(_PIXIV_LINK, int(Mark.LINK))
        builder.keep(_PIXIV_CHAPTER)
    return builder.finish(unknown_notation(text, _KNOWN))


@cached_by_text
def read_line(source: str) -> Line:
    prose = read_prose(source)
    text, kind = prose.text, _kind(source, prose)
    opens_midway = bool(OPENS_MIDWAY.match(text))
    if kind not in (Kind.PARAGRAPH, Kind.LIST, Kind.FOREIGN) and not opens_midway:
        return Line(kind, (prose,) if kind is Kind.HEADING or (kind is Kind.QUOTE and prose.is_japanese()) else ())
    width, ending = len(text.encode()), text[-8:]
    is_dialogue = text[0] + text[-1] in ("「」", "『』")
    is_finished = is_dialogue or text[-1] == "。" or bool(_ENDS_SENTENCE.search(ending))
    stops_midway = not is_finished and kind is not Kind.FOREIGN and _stops_midway(text, width, kind)
    shown = (prose,) if kind is Kind.PARAGRAPH or (kind is Kind.LIST and prose.is_japanese()) else ()
    several = bool(_STOP_INSIDE.search(text))
    ends_in_comma, formula = text[-1] == "、", is_formula(text)
    return Line(
        kind, shown, width, is_dialogue, is_finished, several, stops_midway, ends_in_comma, opens_midway, formula
    )


def heading_level(source: str, is_title: bool) -> int:
    if hashes := len(source) - len(source.lstrip("#")):
        return hashes
    named = (level for level, signs in enumerate(_LEVELS, 1) if signs.search(source))
    return next(named, 0 if is_title else _USUAL_LEVEL)


def _kind(source: str, prose: Prose) -> Kind:
    text = prose.text
    if not text:
        return Kind.MARKUP
    if _TAG_LINE.fullmatch(source) and not _STOP_INSIDE.search(text):
        return Kind.HEADING if _PIXIV_CHAPTER.match(source) else Kind.EDGE
    if "［＃" in source:
        if _HEADING_NOTE.search(source):
            return Kind.HEADING
        if _RANGE_NOTE.search(source):
            return Kind.EDGE
    if not _WORD.search(text):
        return Kind.LINK if ATOM in text else Kind.FOREIGN if text[0] in "「『" else Kind.BREAK
    has_stop = "。" in text[3:] or text[-1] == "。"
    if not has_stop and _HEADING.match(text):
        return Kind.HEADING
    if text[0] in ">＞":
        return Kind.QUOTE
    if _ITEM.match(text) or (not has_stop and _NUMBERED.match(text)):
        return Kind.LIST
    return Kind.PARAGRAPH if prose.is_japanese() else Kind.FOREIGN


def _stops_midway(text: str, width: int, kind: Kind) -> bool:
    if text[-1] == "、":
        return not is_formula(text[:-1]) or text.startswith(("拝啓", "前略", "謹啓"))
    if kind is Kind.LIST:
        return _USUAL_WRAP <= width <= _WIDEST_WRAP
    if width > _WIDEST_WRAP or (_ENDS_WITHOUT_STOP.search(text) and "。" not in text):
        return False
    return width >= _NARROWEST_WRAP or (bool(_ENDS_PHRASE.search(text)) and not is_formula(text))
