"""An answer with no question before it, and its question with no answer after it."""

from collections.abc import Iterator, Sequence

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.distant.breach import Breach, weight_of
from merihari.order.cues.layout import Entry, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.questions import ANSWER
from merihari.order.cues.reason import CLAUSE

REPLY = Signs(
    r"""
    ^(?:その|私の|わたしの|僕の)?(?:答え|正解|回答)(?:は|を|から|[：:]) ^(?:はい|いいえ)、 ^[AＡ][0-9０-９]?[.．:：]
    (?:との?|旨の?|旨を)、?(?:回答|答弁|返答)(?:し|が) と答え(?:た|ました)。
    ^これに(?:対し|ついて)て?、?[^。]{0,160}(?:説明|回答|答え|応じ|述べ)[^。]{0,8}。
    """,
    CLAUSE,
)
QUESTION = Signs(
    r"""
    (?:との|という|旨の|について|か|と)、?ご?(?:質問|疑問|問い|確認|指摘|お尋ね)(?:が(?:あ|出|寄せ)|を(?:受け|いただ))
    (?:質問|質疑)(?:し(?:た|ました)|があ|が出) (?:と|か|を)(?:尋ね|たずね|ただし|問う)(?:た|ました)
    ^[QＱ][0-9０-９]?[.．:：] ^(?:質問|問い?)[：:]
    """,
    CLAUSE,
)

_NEAR = 6  # paragraphs
_RAISING = Signs("質問 疑問 問い 意見 指摘 懸念 要望 提案 求め 声 尋ね [聞訊][いくか] か[。、と」] [？?]")
_EXPLANATION = Signs("(?:から|ため)(?:です|だ|である)。 ^[^。]{0,12}(?:理由|原因)は ^(?:それは|実は)")
_ASKS_ALOUD = Signs(
    r"^「[^「」]{0,120}(?:[？?]|(?:です|ます|ません|の|ん|だろう|でしょう)か。?|の。?|かい。?|んだい?。?|かね。?)」"
)
# Questions in speech by what they ask for, and the answers that give it. The first that fits wins.
_EXCHANGES = (
    (
        Signs("ど[れの](?:くらい|ぐらい|ほど) いく[つら] いつ(?!も|か[^ら]) 何[年日時歳人回度個分]"),
        Signs(
            r"^「[^」]{0,8}(?:#|半|数)(?:年|日|時|歳|人|回|度|個|分|円|[かヶカ]月|週間|つ) "
            r"^「(?:ずっと|昨日|明日|今朝|去年|来週|先週)"
        ),
    ),
    (
        Signs("なぜ どうして なんで 何で"),
        Signs(r"^「だって ^「[^」]{0,60}(?:から|ため)(?:だ|です|さ|よ|だよ|ですよ)?[。」]"),
    ),
    (
        Signs(
            r"^(?!.{0,120}(?:何|なに|どこ|どう|どれ|どの|どんな|どっち|誰|だれ))「.{0,120}(?:[？?]|か。?」|かい。?」)"
        ),
        Signs(r"^「(?:……)?(?:はい|ええ|うん|ああ|いいえ|いえ|いや|ううん|もちろん|そうだよ|そうよ|そうです)[、。」]"),
    ),
)


def breaches(layout: Layout) -> Iterator[Breach]:
    for section in layout.sections:
        for position, (at, paragraph) in enumerate(section):
            is_spoken = paragraph.text.startswith("「")
            if is_spoken or paragraph.shows(REPLY):
                before = [each for _at, each in section[max(position - 3, 0) : position]]
                after = section[position + 1 : position + _NEAR + 2]
                yield from _reported(at, paragraph, before[-2:], after)
                yield from _spoken(at, paragraph, before, after) if is_spoken else ()


def _reported(at: int, paragraph: Paragraph, before: Sequence[Paragraph], after: Sequence[Entry]) -> Iterator[Breach]:
    reply = paragraph.shows(REPLY)
    if not reply or paragraph.shows(QUESTION) or paragraph.question or _is_asked(before):
        return
    if (raised := paragraph.shows(_RAISING)) and raised.end < paragraph.sentences[-1]:
        return
    for place, (later, other) in enumerate(after[:_NEAR]):
        if (question := _asks(other)) and not _is_answered([each for _at, each in after[place : place + 2]]):
            is_reported = other.shows(QUESTION)
            yield Breach(ANSWER, at, later, reply, question, weight_of(paragraph.head, *[is_reported] * 3))


def _asks(paragraph: Paragraph) -> CueWords | None:
    return paragraph.shows(QUESTION) or paragraph.question


def _is_asked(before: Sequence[Paragraph]) -> bool:
    """The last paragraph may ask, or the one before it if nothing has answered that."""
    if any(_asks(paragraph) or paragraph.shows(_RAISING) for paragraph in before[-1:]):
        return not before[-1].shows(REPLY)
    return len(before) == 2 and bool(_asks(before[0])) and not any(each.shows(REPLY) for each in before)


def _is_answered(from_question: Sequence[Paragraph]) -> bool:
    return any(paragraph.shows(REPLY) or paragraph.shows(_EXPLANATION) for paragraph in from_question)


def _spoken(at: int, answer: Paragraph, before: Sequence[Paragraph], after: Sequence[Entry]) -> Iterator[Breach]:
    """「三百年だ」 answers 「どれくらい、ここにいるの？」, and could answer little else."""
    spoken = [each for each in before if each.text.startswith("「")]
    if answer.shows(_ASKS_ALOUD) or any(each.shows(_ASKS_ALOUD) for each in spoken[-1:]):
        return
    for place, (later, question) in enumerate(after[: _NEAR - 2]):
        exchange = next((each for each in _EXCHANGES if question.shows(each[0])), None)
        if not (exchange and question.shows(_ASKS_ALOUD) and answer.shows(exchange[1])):
            continue
        said_next = [each for _at, each in after[place + 1 : place + 3] if each.text.startswith("「")][:1]
        if not any(each.shows(exchange[1]) for each in said_next):
            is_unanswered = not said_next or said_next[0].shows(_ASKS_ALOUD)
            # はい may as well answer an order or a remark.
            is_unprompted = exchange is not _EXCHANGES[-1] or not spoken
            yield Breach(
                ANSWER,
                at,
                later,
                answer.start,
                question.start,
                weight_of(is_unanswered, is_unprompted, is_unanswered and place == 0),
            )
        return
