"""A reference to something that the text has not come to yet."""

import re
from collections.abc import Iterator
from itertools import islice

from merihari.document.blocks import Kind
from merihari.order.cues.cue_words import CueWords, cue_words_of
from merihari.order.cues.distant.breach import LIKELY, SURE, Breach, weight_of
from merihari.order.cues.layout import REACH, Layout
from merihari.order.cues.lexicon import CUE_WORDS, Signs
from merihari.order.cues.mentions import Pointer
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.references import FORMER_LATTER, REFERENCE, takes_up_the_latter

EXHIBIT = Reason(
    "exhibit",
    "「{0}」とありますが、それを示すのは後の「{1}」です",
    "“{0}” refers to what is only shown later, under “{1}”",
)

_NEAR, _CHOICES = 16, 3  # blocks, and paragraphs that might supply it
_SAME = Signs(
    "(?<![一-龠])同(?:社|氏|市|町|村|県|区|校|大学?|店|館|園|院|省|庁|署|課|駅|協会|団体|委員会|組合|研究所|施設|病院|製品|制度|事業|工場|法|[ァ-ヶー]{3,8})"
    "(?=[はがのにをでもへと、]|から|によ)"
)
# What 同 and a noun can stand for, where that is more than the noun itself.
_KINDS = {
    "社": Signs(r"""
        (?<![同当弊御貴神入退出本])社(?![会員内外長]) 会社 企業 メーカー 大手 ホールディングス 工業 電機 製作所 商事
        銀行 鉄道 電鉄
        食品 製[菓薬] 運輸 建設 酒造 [（(]本社 [ァ-ヶーA-Za-zＡ-Ｚ]{2}[」）)]?[はが]、?#日 [一-龠]{2}[」）)][はが]
    """),
    "氏": Signs("(?<!同)氏 さん 教授 [社市会]長 知事 首相 大臣 議員 監督 代表"),
    "店": Signs(r"""
        (?<![同来閉開出])店(?![員内頭主長]) (?<![部小])屋(?![根上外内]) 銭湯 カフェ レストラン 食堂 喫茶 スーパー
        ベーカリー ショップ [堂軒亭湯]」
    """),
    "校": Signs("(?<![同登下])校(?![長舎庭]) 学園 学院 [小中高大][（(でがはの]"),
    "大": Signs("大学 [一-龠]大[（(がはの]"),
    "院": Signs("(?<![同入退])院 クリニック 医療センター"),
    "施設": Signs("(?<!同)施設 センター 館 ホーム 拠点"),
    "団体": Signs("(?<!同)団体 法人 NPO 協会 の会"),
    "製品": Signs("(?<!同)製品 発売 新型 商品"),
}
_NAME = Signs("[A-ZＡ-Ｚ][A-Za-zＡ-Ｚ]{1,20}[」）)]?[はがの] (?:^|(?<=[、。の]))[ァ-ヶー]{3,20}[はが]")
_ANOTHER = Signs("(?<=^もう[一1１]つの)[一-龠]{2} (?<=^もうひとつの)[一-龠]{2}")
_OPTION = Signs("(?<![A-Za-z])[B-DＢ-Ｄ]案 案[B-DＢ-Ｄ]")
_LOOKS_BACK = Signs(r"""
    ^[^。]{0,12}(?:上記|上|この|先ほど)の?(?:表|図|グラフ|コード|コマンド|日程|候補|リスト|一覧|出力)(?![現面書示形])
    ^[表図]\s?#(?=から|より|を見|の(?:とおり|通り|よう)|が示)
""")
_EXHIBITS = frozenset({Kind.CODE, Kind.LIST, Kind.TABLE, Kind.IMAGE, Kind.MATH, Kind.QUOTE})


def breaches(layout: Layout) -> Iterator[Breach]:
    for at, paragraph in layout.prose.items():
        if words := paragraph.shows(_SAME):
            yield from _same(layout, at, words)
        for pointer in paragraph.pointers[:2]:
            if pointer.mark.kind in ("noun", "shell", "above") and pointer.noun:
                yield from _pointed_at(layout, at, pointer)
            elif pointer.mark.kind == "latter" and takes_up_the_latter(paragraph, pointer.mark):
                yield from _latter(layout, at, pointer.mark)
        if words := paragraph.shows(_ANOTHER):
            yield from _pointed_at(
                layout, at, Pointer(CueWords("noun", 0, words.end), paragraph.text[words.start : words.end])
            )
        if words := paragraph.shows(_OPTION):
            yield from _option(layout, at, words)
        if words := paragraph.shows(_LOOKS_BACK):
            yield from _exhibit(layout, at, words)


def _same(layout: Layout, at: int, words: CueWords) -> Iterator[Breach]:
    """同店 needs a shop before it, by any word for one."""
    paragraph = layout.prose[at]
    noun = paragraph.text[words.start + 1 : words.end]
    pattern = _KINDS[noun].pattern if noun in _KINDS else re.compile(f"(?<!(?<![協共合])同){noun}")
    if pattern.search(paragraph.text, 0, words.start) or (noun in "社氏" and _names_one(paragraph, words.start)):
        return
    for before in range(at - 1, max(at - REACH, -1), -1):
        earlier = layout.paragraph(before)
        is_title = layout.section_of[before] <= 1 and (
            earlier.part == "label" if earlier else layout.kinds[before] is Kind.HEADING
        )
        if not is_title and (
            pattern.search(layout.texts[before]) or (noun in "社氏" and earlier and _names_one(earlier))
        ):
            return
    found = ((later, each, match) for later, each in layout.following(at) if (match := pattern.search(each.text)))
    for later, each, match in islice(found, _CHOICES):
        word = each.locate_ending(match[0]) or cue_words_of(match, "mention")
        yield Breach(REFERENCE, at, later, words, word, SURE if layout.in_one_section(at, later) else LIKELY)


def _names_one(paragraph: Paragraph, end: int | None = None) -> bool:
    """A name with nothing to say whose it is."""
    return bool(_NAME.pattern.search(paragraph.text, 0, len(paragraph.text) if end is None else end))


def _pointed_at(layout: Layout, at: int, pointer: Pointer) -> Iterator[Breach]:
    """「この窓口」 with no 窓口 before it, and one soon after."""
    (mark, noun), paragraph = pointer, layout.prose[at]
    own = paragraph.text.startswith("その", mark.start) and paragraph.find("own_topic", 0, mark.start)
    if own or mark.start > 24 or noun in paragraph.text[: mark.start] or noun in CUE_WORDS.listed("light") | {"例"}:
        return
    # After code, a list or a picture, or before its own, a reference may be to that.
    is_beside_exhibit = not (at - 1 in layout.prose or layout.opens_section(at)) or layout.has_exhibit(at)
    if layout.has_said(noun, at, 3 if mark.kind != "above" else REACH) or noun in CUE_WORDS.listed("deictic"):
        return
    for later in islice(layout.mentions(noun, at + 1, at + _NEAR), 1):
        source = layout.paragraph(later)
        if not (source and (words := source.locate_ending(noun))) or any(
            other.noun == noun for other in source.pointers
        ):
            return
        is_new = not layout.has_said(noun, at) and not layout.has_titled(noun, at)
        if layout.in_one_section(at, later) and not is_beside_exhibit:
            is_definite = mark.kind != "shell" and noun not in CUE_WORDS.listed("at_hand")
            # Under a heading, この may point at what the heading names.
            leads = mark.start == 0 and not (paragraph.text.startswith("この") and _follows_a_heading(layout, at))
            weight = weight_of(is_new and leads, is_definite and leads and (is_new or layout.opens_section(at)))
            yield Breach(REFERENCE, at, later, mark, words, weight)


def _follows_a_heading(layout: Layout, at: int) -> bool:
    return at > 0 and layout.kinds[at - 1] in (Kind.HEADING, Kind.MATTER)


def _latter(layout: Layout, at: int, mark: CueWords) -> Iterator[Breach]:
    if not layout.has_said("前者", at + 1, _NEAR):
        for later in islice(layout.mentions("前者", at + 1, at + _NEAR), 1):
            paragraph = layout.paragraph(later)
            if paragraph and "後者" not in paragraph.text and (former := paragraph.locate("前者")):
                yield Breach(FORMER_LATTER, at, later, mark, former, SURE)


def _option(layout: Layout, at: int, words: CueWords) -> Iterator[Breach]:
    """B案 before anything is said of A案. A summary at the top may name the one that was chosen."""
    name = layout.prose[at].text[words.start : words.end]
    previous = "".join(letter if letter == "案" else chr(ord(letter) - 1) for letter in name)
    if not layout.has_said(previous, at + 1):
        for later in islice(layout.mentions(previous, at + 1, at + _NEAR), _CHOICES):
            if (
                (paragraph := layout.paragraph(later))
                and layout.in_one_section(at, later)
                and previous in paragraph.text
            ):
                start = paragraph.text.find(previous)
                source = CueWords("mention", start, start + len(previous))
                yield Breach(FORMER_LATTER, at, later, words, source, weight_of(True, words.start < 4, words.start < 4))


def _exhibit(layout: Layout, at: int, words: CueWords) -> Iterator[Breach]:
    """「上記の日程」 or 「表1から」, with nothing shown above it in its section."""
    above = (index for index in range(max(at - _NEAR, 0), at) if layout.in_one_section(index, at))
    if layout.has_exhibit(at) or any(
        index not in layout.prose and layout.kinds[index] is not Kind.HEADING for index in above
    ):
        return
    for later, paragraph in layout.within_section(at, layout.following(at, _NEAR)):
        if layout.has_exhibit(later) and layout.kinds[later + 1] in _EXHIBITS:
            is_first = not _EXHIBITS.intersection(layout.kinds[max(at - _NEAR, 0) : at])
            points_up = "この" not in layout.prose[at].text[: words.end]
            yield Breach(
                EXHIBIT, at, later, words, paragraph.start, weight_of(is_first, points_up, is_first and points_up)
            )
            return
