"""The matter of a text going on after its sign-off, its last step or its summary."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from merihari.order.cues.distant.breach import FAIR, LIKELY, POSSIBLE, SURE, Breach, weight_of
from merihari.order.cues.distant.instructions import is_step
from merihari.order.cues.frame import SIGN_OFF, SUMMARY
from merihari.order.cues.layout import Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import CLAUSE, Reason

FINISH = Reason(
    "finish",
    "「{0}」と締めくくった後に、「{1}」の手順が残っています",
    "“{0}” says that the work is done, but the step “{1}” is still to come",
)

_AHEAD = 40  # blocks
# It can only end a text.
_FAREWELL = Signs(
    r"""
    (?:^|(?<=。))(?:(?:どうぞ|それでは|では)、?)?(?:今後とも|引き続き|これからも|末筆|以上、)[^。]{0,50}(?:お願い|お祈り)[^。]{0,8}。?$
    ご自愛(?:ください|のほど)[^。]{0,12}。?$ 最後まで(?:お読み|読んで|お付き合い|ご覧)[^。]{0,16}ありがと ご清聴
    (?:閉会|散会)(?:し(?:まし)?た|とな(?:っ|りまし)た|とした|を宣[^。]{1,6})?。$
    (?:会議|議事|審議|定例|会)を(?:終了し|終え|閉じ)(?:まし)?た。$
    ^(?:以上、)?(?:まずは|取り急ぎ|略儀ながら)[^。]{0,30}(?:まで|申し上げます)。?$ ^(?:敬具|敬白|謹白|草々)$
    """,
    CLAUSE,
)
# A sign-off with nothing else in its paragraph.
_COURTESY = Signs(
    r"^[^。]{0,60}(?:よろしく|宜しく|のほど|ご理解)[^。]{0,12}お願い[^。]{0,8}。?$ ^[^。]{0,50}お(?:待ち|祈り)"
    r"[^。]{0,12}。$"
)
_OPENING_COURTESY = Signs(
    r"^[^。はを]{1,30}(?:です|でございます|と申します)[。！!] 今年も 本年も お世話にな (?:はじ|初)めまして ^「"
)
_AFTERTHOUGHT = Signs(r"""
    ^(?:なお|また|ちなみに|ただし|それでは|では|末筆|追って|[（(]) ^次回(?:は|も|の記事) ^お?問い?合わ?せ ^連絡先
    ^(?:本|この)メールは 議事録を作成 議事録署名 (?:記名|署名)・?[押捺]印
    (?:ご?不明|ご?質問|感想|コメント)[^。]{0,30}(?:ば|ら|は|まで)
""")
_FINISH = Signs(
    r"""
    ^(?:以上で|これで|これにて|以上が)[^。]{0,50}(?:完了|終了|完成|終わり|おしまい|でき[あ上]がり|出来[あ上]がり)(?:です|となります|になります|しました|ました|だ|である)?[。！!]
    (?:ば|たら|て)、?(?:完成|でき[あ上]がり|出来[あ上]がり)(?:です|だ)?[。！!]
    ^(?:すべて|全て)の(?:手順|作業|設定|工程)[はが][^。]{0,8}(?:完了|終)
    ^お(?:疲|つか)れ(?:様|さま)でした
    """,
    CLAUSE,
)
_WHOLE_FINISH = Signs(r"""
    ^(?:以上で|これで|これにて)、?(?:一連の)?(?:作業|手順|工程|チュートリアル|手続き)?[はが]?、?(?:完了|終了|完成|終わり|おしまい)
    ^以上で
    お(?:疲|つか)れ(?:様|さま)でした ^[^。]{0,30}(?:すべて|全て) (?:ば|たら|て)、?(?:でき[あ上]がり|出来[あ上]がり)
""")
_ONWARD = Signs("準備 下ごしらえ 次[には] 続いて ここから いよいよ ひとまず 一旦 いったん あとは 後は てみましょう")
_VERDICT = Signs(r"""
    ^以上(?:の(?:ように(?!書|し|す|設定)|ことから|理由|点から|結果|#[つ点]|分析|検討|考察|調査)|から|より|を(?:まとめ|踏まえ|総合)|、?(?:見て|述べて)きた)
    ^まとめると ^結論として ^総じて ^これらの(?:結果|こと|理由|点)(?:から|を踏まえ|を総合)
""")
# What may follow a verdict.
_PROSPECT = Signs(r"""
    今後 以下 これから 将来 来[年月週期] 次[回はの章節] ぜひ 是非 たい(?:です|と|もの|。) べき 期待 願 予定 方針
    見込 見通し
    必要 求められ 提案
    ^(?:なお|ただし|ただ、|しかし|もっとも|そのため|したがって|そこで|つまり|具体的に|例えば|たとえば|[こそ][のれ]|最後に|では|さて)
""")
_GOES_ON_TO = Signs("^[^。]{0,80}(?:提案|試算|次の|以下)")  # it opens the next part
_ANOTHER_POINT = Signs("^(?:もう(?:一|1|ひと)つ|また、|さらに|一方|加えて|前者|後者)")


def breaches(layout: Layout) -> Iterator[Breach]:
    for at, paragraph in layout.prose.items():
        is_summary = paragraph.part in ("summary", "recap", "conclusion") or paragraph.shows(_VERDICT)
        finishes, signs_off = paragraph.shows(_FINISH), paragraph.shows(_FAREWELL) or paragraph.part == "signoff"
        if not (is_summary or finishes or signs_off):
            continue
        rest = list(
            takewhile(lambda entry: entry[1].part not in ("postscript", "notice"), layout.following(at, _AHEAD))
        )
        section = layout.within_section(at, rest)
        if signs_off:
            yield from _sign_off(layout, at, section, rest)
        if finishes:
            yield from _finish(layout, at, section, rest)
        elif is_summary:
            yield from _summary(layout, at, section)


def _sign_off(layout: Layout, at: int, section: Sequence[Entry], rest: Sequence[Entry]) -> Iterator[Breach]:
    paragraph = layout.prose[at]
    farewell, previous = paragraph.shows(_FAREWELL), next(layout.preceding(at, _AHEAD), None)
    words = farewell or paragraph.signs_off
    body = [(later, each) for later, each in (rest if farewell else section) if _is_body(each)]
    matter = [entry for entry in body if not entry[1].shows(_AFTERTHOUGHT)]
    if not words or not (matter or len(body) > 1) or not paragraph.brief or paragraph.shows(_OPENING_COURTESY):
        return
    later, last = body[-1]
    if farewell:
        is_near_the_end = len(layout.kinds) - at <= _AHEAD
        weight = weight_of(is_near_the_end, *[is_near_the_end and layout.in_one_section(at, body[0][0])] * 2)
    else:
        # よろしく may also close one request among several, and 参考になれば幸いです a preface.
        is_closed_again = any(each.signs_off for other, each in rest if other > body[0][0])
        is_request = paragraph.opens_with("requesting", paragraph.sentences[-1]) or layout.has_exhibit(at)
        if is_closed_again or is_request or len(section) < len(rest):
            return
        weight = SURE if paragraph.shows(_COURTESY) and previous else FAIR if previous else POSSIBLE
    yield Breach(SIGN_OFF, at, later, words, last.start, weight, "earlier")


def _is_body(paragraph: Paragraph) -> bool:
    return (
        paragraph.part in ("body", "question", "answer", "invitation")
        and paragraph.has_stop
        and not paragraph.signs_off
    )


def _finish(layout: Layout, at: int, section: Sequence[Entry], rest: Sequence[Entry]) -> Iterator[Breach]:
    """「これで準備は完了です」 ends one stage, and the next may follow it."""
    paragraph = layout.prose[at]
    words, is_whole = paragraph.shows(_FINISH), paragraph.shows(_WHOLE_FINISH)
    if not words or paragraph.shows(_ONWARD) or any(each.shows(_FINISH) for _at, each in section):
        return
    steps = [(later, each) for later, each in section if is_step(layout, later)]
    if not steps and is_whole and not any(each.shows(_FINISH) for _at, each in rest):
        steps = [(later, each) for later, each in rest if is_step(layout, later) and each.steps]
    if steps:
        later, step = steps[-1]
        is_near, is_last = layout.in_one_section(at, later), bool(step.steps and step.steps[0].mark.kind == "last")
        is_shown = is_near and (layout.has_exhibit(later) or step.steps)
        weight = weight_of(is_near and is_whole, is_shown, is_near and is_whole, is_last)
        yield Breach(FINISH, at, later, words, step.steps[0].mark if step.steps else step.start, weight)


def _summary(layout: Layout, at: int, section: Sequence[Entry]) -> Iterator[Breach]:
    paragraph = layout.prose[at]
    verdict = paragraph.shows(_VERDICT)
    words = verdict or paragraph.role
    matter = [(later, each) for later, each in section if each.part == "body" and each.has_stop]
    points = [(later, each) for later, each in matter if each.steps and each.steps[0].leads]
    if not words or paragraph.steps or (verdict and paragraph.shows(_GOES_ON_TO)):
        return
    if points and ((points[0][1].steps[0].number or 0) > 1 or points[0][1].steps[0].mark.kind == "other"):
        later, point = points[-1]
        yield Breach(SUMMARY, at, later, words, point.steps[0].mark, SURE if verdict else LIKELY, "earlier")
    elif verdict and (facts := [entry for entry in matter if not entry[1].shows(_PROSPECT)]):
        is_the_end = layout.in_one_section(at, len(layout.kinds) - 1)
        adds = any(each.shows(_ANOTHER_POINT) for _at, each in facts)
        only_facts = len(facts) == len(matter) and not paragraph.find("proposing")
        weight = weight_of(points or adds, only_facts, layout.opens_section(at) and not is_the_end)
        yield Breach(SUMMARY, at, facts[-1][0], words, facts[-1][1].start, weight, "earlier")
