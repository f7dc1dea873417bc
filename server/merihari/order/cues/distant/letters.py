"""A letter thanks or apologises, says why it is written, and only then asks."""

from collections.abc import Iterator
from itertools import islice

from merihari.order.cues.distant.breach import LIKELY, SURE, Breach, weight_of
from merihari.order.cues.layout import Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.reason import CLAUSE, Reason

OCCASION = Reason(
    "occasion",
    "「{1}」というお礼やお詫びは、用件より先に述べます",
    "The thanks or apology, “{1}”, belongs before the business",
    "later",
)
REQUEST = Reason(
    "request",
    "「{0}」は、用件を切り出す「{1}」の後に置きます",
    "“{0}” belongs after “{1}”, which says what the letter is about",
)

_LONGEST = 24  # paragraphs
_COURTEOUS = Signs(
    r"お世話にな(?:っております|ります) お(?:疲|つか)れ(?:様|さま)です ^(?:拝啓|謹啓|前略|平素) ご無沙汰して "
    r"と申します。"
)
_THANKS = Signs(
    r"""
    ^(?:この(?:たび|度)は|本日は|先日は|昨日は|先ほどは|先週は|早速の?|ご連絡|ご返信|お問い?合わ?せ)[^。]{0,80}(?:ありがとうござ|申し訳(?:ござ|あり)|お詫び|[御お]礼申)
    """,
    CLAUSE,
)
_ANY_THANKS = Signs("ありがと 申し訳 お詫び [御お]礼 改めて 重ねて")
_BUSINESS = Signs(
    r"""
    ^さて、 ^早速ですが
    ^(?:この(?:たび|度)|本日)は?[^。]{0,80}(?:こととなり|ことになり|ご連絡(?:いたし|し|差し上げ|させて))
    (?:件|ついて|たく|お願いがあり|ご相談があり)[^。]{0,6}ご連絡(?:いたし|し|差し上げ|させて)
    """,
    CLAUSE,
)
_ASKING = Signs("^つきましては")
_DETAIL = Signs("^(?:当日は|なお、|また、|詳細|参加を?ご希望|お申し?込み|ご都合|候補|お手数ですが|恐れ入りますが)")


def breaches(layout: Layout) -> Iterator[Breach]:
    opening = list(islice(layout.prose.items(), _LONGEST if layout.is_opening else 0))
    if any(paragraph.shows(_COURTEOUS) for _at, paragraph in opening[:4]):
        matter = [
            (at, each) for at, each in opening if each.has_stop and not (each.is_front() or each.shows(_COURTEOUS))
        ]
        yield from _late_thanks(opening, matter)
        yield from _late_business(opening, matter)


def _late_thanks(opening: list[Entry], matter: list[Entry]) -> Iterator[Breach]:
    """A letter may also end on its thanks, or apologise once it has said what went wrong."""
    later, paragraph = next((entry for entry in opening if entry[1].shows(_ANY_THANKS)), opening[0])
    words = paragraph.shows(_THANKS)
    if words and matter and matter[0][0] < later:
        at, first = matter[0]
        goes_on = any(other > later and each.part == "body" and not each.signs_off for other, each in matter)
        weight = weight_of(goes_on, goes_on and not first.shows(_BUSINESS), "申し訳" not in paragraph.text)
        yield Breach(OCCASION, at, later, first.start, words, weight)


def _late_business(opening: list[Entry], matter: list[Entry]) -> Iterator[Breach]:
    later, paragraph = next((entry for entry in opening if entry[1].shows(_BUSINESS)), opening[0])
    if not (words := paragraph.shows(_BUSINESS)) or paragraph.signs_off:
        return
    is_asked_later = any(each.shows(_ASKING) for at, each in opening if at >= later)
    for at, each in matter:
        if at < later and (early := each.shows(_ASKING) or each.shows(_DETAIL)):
            if each.shows(_ASKING):
                weight = LIKELY if is_asked_later else SURE
            else:
                weight = weight_of(True, at == matter[0][0], at == matter[0][0])
            yield Breach(REQUEST, at, later, early, words, weight)
            return
