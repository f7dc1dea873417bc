"""An item in the minutes is explained, then discussed, and then decided."""

from collections.abc import Iterator, Sequence

from merihari.order.cues.distant.answers import QUESTION, REPLY
from merihari.order.cues.distant.breach import Breach, weight_of
from merihari.order.cues.layout import Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.reason import CLAUSE, Reason

DECISION = Reason("decision", "「{0}」という結論は、「{1}」の後に置きます", "The decision, “{0}”, belongs after “{1}”")
DISCUSSION = Reason(
    "discussion",
    "質疑の「{0}」は、議題を説明する「{1}」の後に置きます",
    "“{0}” discusses what “{1}” has yet to explain",
)

_EXPLAINED = Signs(
    r"(?:説明|提案|報告)(?:があ(?:っ|りまし)た|がなされた|が行われた|し(?:まし)?た|された)[。：:] 示され(?:まし)?た。",
    CLAUSE,
)
_OPINION = Signs(
    r"(?:意見|懸念|要望|指摘|声)が(?:あ[っり]|出|示され|上が|挙が) と(?:指摘|発言|主張)し(?:まし)?た。 "
    r"よう求め(?:まし)?た。",
    CLAUSE,
)
_DECIDED = Signs(r"""
    ^(?:(?:以上の|これらの)?(?:審議|協議|採決|議論|討議|検討|投票|質疑|話し合い)(?:の結果|の末|を経て|を踏まえ)|採決(?:を行|に入|では|し))
    (?:全会一致|満場一致|賛成多数|原案(?:どおり|のとおり|通り)|異議なく)(?=[^。]{0,20}(?:承認|可決|決定|了承))
""")
_SETTLED = Signs(r"(?:承認|可決|否決|決定|了承|合意|採択)(?:し|され) こと(?:と|に)(?:し|なっ|なり)")
_NEXT_ITEM = Signs(r"^(?:次に|続いて|最後に|その他|このほか|ほかに|第#号議案|議題|また、[^。]{0,40}について)")


def breaches(layout: Layout) -> Iterator[Breach]:
    for section in layout.sections:
        if any(each.shows(_DECIDED) or each.shows(QUESTION) or each.shows(_OPINION) for _at, each in section):
            starts = [place for place, (_at, each) in enumerate(section) if not place or each.shows(_NEXT_ITEM)]
            for start, stop in zip(starts, [*starts[1:], len(section)], strict=True):
                yield from _item(section[start:stop])


def _item(entries: Sequence[Entry]) -> Iterator[Breach]:
    explained = [(at, words) for at, each in entries if (words := each.shows(_EXPLAINED)) and not each.shows(REPLY)]
    discussed = [
        (at, words)
        for at, each in entries
        if (words := each.shows(QUESTION) or each.shows(_OPINION) or each.shows(REPLY))
    ]
    decided = [(at, words) for at, each in entries if (words := each.shows(_DECIDED)) and each.shows(_SETTLED)]
    for at, words in decided[-1:]:
        was_explained = any(other <= at for other, _words in explained)
        # After a decision, an explanation opens the next item.
        next_item = next((other for other, _words in explained if other > at and was_explained), None)
        settled = {other for other, each in entries if other > at and each.shows(_SETTLED)}
        pending = sorted((*discussed, *(() if was_explained else explained[:1])))
        pending = [
            entry for entry in pending if at < entry[0] < (next_item or entry[0] + 1) and entry[0] not in settled
        ]
        if pending:
            was_discussed = any(other <= at for other, _words in discussed)
            weight = weight_of(True, not settled, not (was_explained and was_discussed) or len(pending) > 1)
            yield Breach(DECISION, at, pending[-1][0], words, pending[-1][1], weight, "earlier")
    if discussed and explained and (first := discussed[0])[0] == entries[0][0] < explained[0][0]:
        later, words = explained[0]
        is_separate = later not in dict(discussed) and not entries[0][1].shows(_NEXT_ITEM)
        if is_separate:
            yield Breach(DISCUSSION, first[0], later, first[1], words, weight_of(True, True, len(explained) == 1))
