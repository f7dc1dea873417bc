"""Words that promise a number of points: 理由は三つある, 次の4点, 3つのコツ."""

from typing import NamedTuple

from merihari.discourse.numerals import DIGITS, NUMERAL, value
from merihari.document.cache import cached_by_text
from merihari.document.prose import Span
from merihari.patterns import lazy_regex

_COUNTERS = (
    "つ|点|個|種類?|項目|段階|ステップ|通り|とおり|パターン|[かヵカヶ箇]条|件|類型|要素|分野|工程|原則|手順|本柱|選"
)
_NUMBER = rf"(?<![{DIGITS}.第A-Za-z])(?P<number>{NUMERAL}) ?"
_COUNT = lazy_regex(f"{_NUMBER}(?:{_COUNTERS})")
_ANY_COUNT = lazy_regex(f"{_NUMBER}(?:{_COUNTERS}|[回人名本冊社])")
_NOT_EXACT_BEFORE = lazy_regex(
    rf"(?:[{DIGITS}つ] ?[、,〜～~・か-]|約|およそ|最大|最低|最大で|最低でも|少なくとも|あと|もう"
    "|残り|残る|他に?も?|ほかに?も?|さらに|計|各|毎)"
    r"[のは、 ]{0,2}\Z"
)
_POINTS_BACK = lazy_regex(
    r"(?:[こそあ]の|[こそ]れら|以上|上記|前述|上述|先|上|先ほど|先程|前記|[こそ]うした|同じ)の?、? ?\Z"
)
_NOT_EXACT_AFTER = lazy_regex(
    "[目め組]|[ァ-ヶ]|ずつ|づつ|以[上下内]|未満|ほど(?!あ|紹介|挙)|程度|[くぐ]らい|前後|[〜～~]|か[0-9０-９二三四五]|とも|すべて|全て|満点"
    "|(?:の[^、。]{0,12}?)?の?(?:うち|中|なか|内|いずれ|どれ|どちら|一つ|ひとつ|[1１]つ|ほか|他)"
)
_POINTS_AHEAD = lazy_regex(r"(?:次|つぎ|以下|下記|下|左記)(?:の|に(?:示す|挙げる|あげる|述べる))[^、。]{0,6}\Z")
_TELLS = (
    "あ[るりっ]|有[るり]|ございま|挙げ|あげ(?:ら|ま|る|て)|ご?紹介|ご?説明|解説|述べ|示[しす]|分[けかれ]|わけ(?:ら|る|ま|て)|わかれ|分類|大別|区分"
    "|まとめ|整理|考えられ|存在|お?伝え|お話し|取り上げ|絞|しぼ|提案|お願い|ご?報告|お知らせ|ご連絡|共有|列挙|指摘|見てい|みてい|から[な成構]|で構成"
    "|ご?用意|設け"
)
_ANNOUNCES = lazy_regex(
    rf"(?:ほど|だけ|ばかり)?(?:の[^、。]{{1,16}}?)?(?:[がをにはもで]|について|から)?、?(?:[^、。]{{1,6}}?[にくて])?(?:{_TELLS})"
    "[^、。]{0,14}(?:[。:：！]|$)"
    "|(?:だけ)?(?:です|だ|である|でした|であった|だった|になります|となります|になる|となる)?(?:[。:：！]|$)"
    "|の[^、。]{1,12}?(?:が(?:必要|大切|重要|欠かせ)"
    "|を(?:意識|心がけ|守|押さえ)|に(?:注意|気を))[^、。]{0,12}(?:[。:：]|$)"
)
_NAMES_THEM_BEFORE = lazy_regex(
    r"(?:\Aの|との|[と、・や](?!たった|わずか)[^、。はが]{1,25}?[」』）)]?(?:の|という|といった)|(?<!以下)(?<!次)(?<!つぎ)"
    r"[」』]の)、? ?\Z"
)
_NAMES_THEM_AFTER = lazy_regex(
    "どちらか|いずれか|[。:：][^。]{1,30}(?:[^こる]と|、|・)[^。、]{1,30}(?:です|である)。|[一1１ひ]と?つは|。うち"
)
_ONLY_PROMISES = lazy_regex("(?:の[^、。を]{1,12}?)?[がをに]?(?:あ[るり]|ご?紹介|挙げ|分け|絞|です|だ|である|[。！])")
_IN_HEADING = lazy_regex(r"(?:の[^、。\sのを]{1,14})?[！!？?]?$")
_POINTS = lazy_regex(
    "理由|原因|要因|課題|問題|利点|欠点|長所|短所|特[徴長]|目的|狙い|ねらい|効果|対策|注意|要点|論点|観点|条件|教訓|お願い|コツ|ポイント"
    "|メリット|手順|段階|工程|ステップ"
)
_LEADS_IN_ITSELF = lazy_regex("(?:次|つぎ|以下|下記)(?:の|に)")
_LOOK_BACK = _SHORT_REST = 60


class Promise(NamedTuple):
    words: Span  # 三つ
    numeral: Span
    number: int
    leads_in: bool  # to the next block, since its own paragraph does not give the points
    is_plain: bool  # it ends its paragraph, and does nothing but promise
    is_of_points: bool  # it counts reasons, steps or the like, and not things that some steps then use


def promises_in(text: str, is_heading: bool) -> list[Promise]:
    promises = []
    for count in _COUNT.finditer(text):
        before, end = text[max(count.start() - _LOOK_BACK, 0) : count.start()], count.end()
        before = before.rpartition("。")[2]
        if _NOT_EXACT_BEFORE.search(before) or _NOT_EXACT_AFTER.match(text, end) or _POINTS_BACK.search(before):
            continue
        points_ahead = bool(_POINTS_AHEAD.search(before))
        announces = (_IN_HEADING if is_heading else _ANNOUNCES).match(text, end)
        if (number := value(count["number"])) > 1 and (
            points_ahead or (announces and not _NAMES_THEM_BEFORE.search(before))
        ):
            rest = text[end : end + 300].partition("。")[2]
            is_last_word = len(rest) <= _SHORT_REST or (points_ahead and rest.count("。") <= 1)
            leads_in = is_last_word and not _NAMES_THEM_AFTER.search(text, end) and not _LEADS_IN_ITSELF.search(rest)
            is_plain = not rest and (points_ahead or is_heading or bool(_ONLY_PROMISES.match(text, end)))
            sentence = before + text[count.start() : end + 20].partition("。")[0]
            is_of_points = bool(_POINTS.search(sentence) and (points_ahead or _ONLY_PROMISES.match(text, end)))
            promises.append(Promise(count.span(), count.span("number"), number, leads_in, is_plain, is_of_points))
    return promises


@cached_by_text
def counts_in(text: str) -> frozenset[int]:
    """Every number of things that the text speaks of, promised or not."""
    return frozenset(value(count["number"]) for count in _ANY_COUNT.finditer(text))
