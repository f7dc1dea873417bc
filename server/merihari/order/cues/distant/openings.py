"""A text or a section that does not start with its greeting, its lead or anything else that can stand first."""

from collections.abc import Iterator, Sequence
from itertools import islice

from merihari.document.blocks import Kind
from merihari.order.cues.connectives import CAUSE_FIRST, CONNECTIVE_FIRST
from merihari.order.cues.distant.breach import FAIR, LIKELY, POSSIBLE, SURE, Breach, weight_of
from merihari.order.cues.distant.instructions import is_step
from merihari.order.cues.frame import ANNOUNCEMENT, GREETING
from merihari.order.cues.layout import Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import CLAUSE, Reason
from merihari.order.cues.references import REFERENCE_FIRST
from merihari.order.cues.surroundings import Surroundings

BURIED_LEAD = Reason(
    "buried-lead",
    "「{1}」は記事の要点なので、細部より先に伝えます",
    "“{1}” is the news, so it belongs before the details",
    "later",
)

_OPENING, _SUCCESSORS = 24, 6  # paragraphs
_FORMAL_GREETING = Signs(
    r"""
    ^[^。「]{0,20}(?:お世話にな(?:っております|ります)|お(?:疲|つか)れ(?:様|さま)です|ご無沙汰して|(?:はじ|初)めまして|突然の(?:ご連絡|メール)|(?:初|はじ)めて(?:ご連絡|メール))
    ^(?:拝啓|謹啓|前略|拝復) ^[^。]{0,30}(?:の候、|ご(?:清栄|清祥|盛栄)の) ^平素(?:は|より)
    ^[^。「]{0,50}開会(?:を宣|し[たま]|の(?:挨拶|あいさつ)|にあた|に先立) ^[^。「]{1,30}です。いつもお世話に
    """,
    CLAUSE,
)
_GREETING = Signs("^(?:(?:皆|みな)さん、?)?(?:こんにちは|こんばんは)")
# A first sentence that says who did what, and on which day.
_LEAD = Signs(r"""
    ^[^。「]{0,50}(?:「[^」]{1,30}」[^。「]{0,30}){0,2}[はがで]、?(?:#月)?(?:#日|このほど)(?:午[前後]|未明|[朝夜]|まで)?(?:に?、|に|から)[^。]{0,160}(?:た|んだ|する|始まる|れる)。
    ^(?:#月)?#日(?:午[前後]|未明|[朝夜])[^。]{0,140}(?:た|んだ)。
    ^[^。]{1,140}ことが、?(?:#日、?)?[^。]{0,20}(?:分|わ)かった。
    ^[^。]{1,140}(?:と|を)(?:発表し|明らかにし)(?:まし)?た。
""")
_REPORTED = Signs("によると 」と(?:話|語|述べ|コメント) という。 としている。")
_PURPOSE = Signs(
    r"""
    (?:^|(?<=。))(?:本|この)(?:稿|記事|書|報告書?|レポート|資料|文書|マニュアル|ガイド|手順書|チュートリアル|提案書|調査)(?:では|は|の目的は)[^。]{0,120}(?:(?:紹介|説明|解説|報告|提案|検討|整理|構築|作成|実装)(?:し(?:ます|ていきます)|する)|まとめ(?:ます|る|たもの[^。]{1,4})|述べ(?:ます|る)|作(?:り|っていき)ます|示(?:す|します)|(?:こと|もの)で(?:す|ある))。
    """,
    CLAUSE,
)
# It carries on from something, though with no connective.
_SEQUEL = Signs("^[^。「]{0,12}(?:もまた|についても|に続いて) ^(?:残る|残りの|もう一方の?|もう(?:一|1|ひと)つの)")
# A pointer with which a text may start.
_MAY_OPEN = Signs(r"""
    ^(?:この|これ|こんな|彼) ^その(?:日|朝|夜|晩|年|夏|冬|春|秋)
    ^[^。]{0,80}(?:話|こと|出来事|とき|時|日|物語|ころ|頃)(?:です|でした|だ|だった|である|であった)。
""")
# Even under a new heading, these cannot lean on the section above.
_NEEDS_A_NEIGHBOUR = Signs("^(?:その結果|これに対し|これを受け|なぜなら|というのも|すると|その際|つまり)")


def breaches(layout: Layout) -> Iterator[Breach]:
    opening = list(islice(layout.prose.items(), _OPENING if layout.is_opening else 0))
    matter = [(at, each) for at, each in opening if not each.is_front() and each.has_stop and each.part != "item"]
    for section in layout.sections:
        if not matter or section[0][0] > matter[0][0]:
            yield from _under_a_heading(layout, section)
    if not matter:
        return
    section = [entry for entry in matter if layout.in_one_section(entry[0], matter[0][0])]
    yield from _greeting(layout, opening, *matter[0])
    if (around := Surroundings(layout, matter[0][0], matter[0][0] + 1)).opens == "document":
        yield from _dependent(section, around)
        yield from _buried_lead(layout, section, around)
        yield from _announcement(layout, matter)


def _greeting(layout: Layout, opening: Sequence[Entry], at: int, first: Paragraph) -> Iterator[Breach]:
    for later, paragraph in opening:
        formal = paragraph.shows(_FORMAL_GREETING)
        if greeting := formal or paragraph.shows(_GREETING):
            if later > at and layout.kinds[later - 1] is not Kind.BREAK and not first.question:
                weight = SURE if formal and layout.in_one_section(at, later) else POSSIBLE
                yield Breach(GREETING, at, later, first.start, greeting, weight, "later")
            return


def _dependent(section: Sequence[Entry], around: Surroundings) -> Iterator[Breach]:
    """Nothing comes before it, so it may belong after any paragraph that could open the text instead."""
    at, first = section[0]
    words = first.dependence or first.shows(_SEQUEL) or first.opens_with("relational")
    if not words or (around.previous and (first.part in ("thanks", "greeting") or first.question)):
        return
    if first.pointers and words == first.pointers[0].mark:
        is_plain = words.kind in ("same", "latter", "above")
        reason, weight = REFERENCE_FIRST, SURE if is_plain else POSSIBLE if first.shows(_MAY_OPEN) else LIKELY
    elif words.kind == "relational":
        reason, weight = REFERENCE_FIRST, FAIR
    else:
        reason = CAUSE_FIRST if words.kind == "result" else CONNECTIVE_FIRST
        weight = POSSIBLE if words.kind == "example" else FAIR if words.kind in ("then", "within", "words") else LIKELY
    for later, paragraph in _openers(section):
        yield Breach(reason, at, later, words, paragraph.start, weight)


def _under_a_heading(layout: Layout, section: Sequence[Entry]) -> Iterator[Breach]:
    """A chatty しかし or そこで may well answer the section above."""
    at, first = section[0]
    if layout.opens_section(at) and (words := first.shows(_NEEDS_A_NEIGHBOUR)):
        reason = CAUSE_FIRST if first.link and first.link.kind == "result" else CONNECTIVE_FIRST
        for later, paragraph in _openers(section):
            yield Breach(reason, at, later, words, paragraph.start, weight_of(first.link))


def _openers(section: Sequence[Entry]) -> list[Entry]:
    return [
        (at, each)
        for at, each in section[1:_SUCCESSORS]
        if not each.dependence and each.part in ("body", "thanks", "question")
    ]


def _buried_lead(layout: Layout, section: Sequence[Entry], around: Surroundings) -> Iterator[Breach]:
    """A report's lead says who did what and when, in the words of its headline."""
    (at, first), title = section[0], around.title_nouns
    is_news = any(paragraph.shows(_REPORTED) for _at, paragraph in section)
    leads = [entry for entry in section if entry[1].shows(_LEAD)] or (section if is_news and title else [])
    if not leads or (first.shows(_MAY_OPEN) and not any(each.shows(_LEAD) for _at, each in leads)):
        return
    later, lead = max(leads, key=lambda entry: len(title & entry[1].nouns))
    shared, rival = len(title & lead.nouns), len(title & first.nouns)
    if later == at or lead.dependence or (shared <= rival + bool(first.shows(_LEAD)) and (title or first.shows(_LEAD))):
        return
    is_the_headline = shared > 1 and shared >= max(len(title & paragraph.nouns) for _at, paragraph in section)
    if lead.shows(_LEAD):
        weight = weight_of(is_the_headline, is_the_headline and not first.shows(_LEAD), is_news)
    else:
        is_one_story = layout.in_one_section(at, len(layout.kinds) - 1)
        weight = weight_of(is_one_story and shared > 2 * rival + 1, first.shows(_REPORTED))
    if weight > POSSIBLE:
        yield Breach(BURIED_LEAD, at, later, first.start, lead.start, weight, "later")


def _announcement(layout: Layout, matter: Sequence[Entry]) -> Iterator[Breach]:
    """Background may come before 「この記事では…を紹介します」, but the steps themselves may not."""
    announced = next((entry for entry in matter if entry[1].shows(_PURPOSE)), None)
    if not announced or not (words := announced[1].shows(_PURPOSE)):
        return
    later, (first, opening) = announced[0], matter[0]
    before = [(at, paragraph) for at, paragraph in matter if at < later]
    if not before or any(paragraph.announcement for _at, paragraph in before):
        return
    if begun := [(at, each) for at, each in before if (each.steps and each.steps[0].leads) or is_step(layout, at)]:
        at, paragraph = begun[0]
        weight = weight_of(paragraph.steps or layout.has_exhibit(at), at == first, at == first and is_step(layout, at))
        yield Breach(ANNOUNCEMENT, at, later, paragraph.start, words, weight, "later")
    elif not announced[1].dependence and not announced[1].points_back and words.start == 0:
        yield Breach(ANNOUNCEMENT, first, later, opening.start, words, weight_of(not opening.find("hook")), "later")
