"""Words that take up several things, such as どちらの方法 or 以上の二つ, before the text has given them."""

from collections.abc import Iterator, Sequence

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.distant.breach import Breach, weight_of
from merihari.order.cues.layout import Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.reason import Reason

ALTERNATIVES = Reason(
    "alternatives",
    "「{0}」が指すものは、後の「{1}」まで読まないと出そろいません",
    "“{0}” takes up things that are only given later, down to “{1}”",
)

_NEAR = 12  # blocks
_FEW = "(?:[2-5２-５二三四五]|ふた|みっ)"
_TAKES_UP = Signs(rf"""
    両(?:案|者|方法) 前者 (?:どちら|いずれ)の(?:方法|案|場合|コース|プラン|日程|候補)
    (?:以上|これら|先|上記|こ)の?{_FEW}(?:つ|点|案|[かヵカ]所)
""")
_COUNTS = Signs(rf"{_FEW}(?:つ|点|案|通り|種類|[かヵカ]所)(?![目め])")
_FURTHER = Signs(rf"""
    ^もう(?:[一1１]|ひと)(?:つ|点) ^{_FEW}(?:つ|点|番)[目め] ^第{_FEW}[にの] (?<![A-Za-z])[BＢ]案
""")
_NAMES_SEVERAL = Signs("または あるいは もしくは に対し 一方 [^。、ぁ-ん]と[^。、ぁ-ん] と、 か、")


def breaches(layout: Layout) -> Iterator[Breach]:
    for at, paragraph in layout.prose.items():
        if (words := paragraph.shows(_TAKES_UP)) and words.start < min(paragraph.first_end, 30):
            yield from _too_soon(layout, at, words)


def _too_soon(layout: Layout, at: int, words: CueWords) -> Iterator[Breach]:
    before, after = (layout.within_section(at, each(at, _NEAR)) for each in (layout.preceding, layout.following))
    own = (layout.prose[at].shows(signs) for signs in (_COUNTS, _NAMES_SEVERAL))
    if any(each and each.end <= words.start for each in own) or any(layout.has_exhibit(index) for index, _ in before):
        return
    counted_before, counted_after = _first(before, _COUNTS), _first(after, _COUNTS)
    further = _first(after, _FURTHER)
    if _first(before, _FURTHER) or not (last := further or (not counted_before and counted_after)):
        return
    is_bare = not any(paragraph.shows(_NAMES_SEVERAL) for _at, paragraph in before[:1])
    weight = weight_of(further, is_bare, not counted_before and counted_after)
    yield Breach(ALTERNATIVES, at, last[0], words, last[1], weight)


def _first(entries: Sequence[Entry], signs: Signs) -> tuple[int, CueWords] | None:
    return next(((at, words) for at, paragraph in entries if (words := paragraph.shows(signs))), None)
