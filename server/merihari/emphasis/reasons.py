"""Why a phrase was chosen.

Its sentence is scored again with one piece of evidence taken away at a time. The reason is the piece whose loss
lowers the phrase's chance most, so none is named that did not count.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.context import Code, Run
from merihari.emphasis.phrases import Phrase
from merihari.emphasis.scorer import Scorer
from merihari.emphasis.table import LONGEST_SENTENCE, Position, WordTable
from merihari.messages import Message
from merihari.text.words import Words


class Reason(Enum):
    TITLE = Message("タイトルにある語句です", "Its words are in the title")
    HEADING = Message("見出しにある語句です", "Its words are in a heading")
    DEFINED = Message("ここで定義されている用語です", "The term is defined here")
    INTRODUCED = Message("ここで初めて出てくる用語です", "The term first appears here")
    QUOTED = Message("かぎ括弧で際立たせている語句です", "Quotation marks set it off")
    CONCLUSION = Message("段落の結びの文です", "It is the paragraph's conclusion")
    OPENING = Message("段落の書き出しの文です", "It opens the paragraph")
    SUMMARY = Message("それまでの話をまとめている文です", "The sentence sums up what came before")
    STRESSED = Message("重要さや注意を伝える言い方です", "The wording signals importance or a warning")
    TERM = Message(
        "よく太字にされる用語に似ています（統計的な判断）", "It resembles terms that writers bold (statistical)"
    )
    CLAIM = Message(
        "よく太字にされる主張に似ています（統計的な判断）", "It resembles claims that writers bold (statistical)"
    )


# The evidence must account for this share of the phrase's chance.
_LEAST_LOSS = 0.1
_DEFINING = re.compile(
    r"[」』]?(?:[（(][^）)]{1,40}[）)])?\s?(?:と(?:は|も?(?:呼[ばびぶん]|よ[ばびぶん]|[言い][いうわ](?:ます|れ|。)))).*"
)
_SUMMING_UP = re.compile(
    "^(?:つまり|すなわち|要するに|要は|結局|結論|したがって|従って|このように|言い換え|まとめると)"
)
_STRESSING = re.compile(
    "重要|大切|大事|肝心|肝要|不可欠|必須|必ず|絶対|決して|注意|危険|べき|ポイント|最も|一番|本質|常に|こそ"
    "|[てで]はいけ(?:ない|ません)|[てで]はな(?:らない|りません)|なければな(?:らない|りません)|ないでください|必要があ"
)
_POSITIONS: dict[int, Reason] = {Position.LAST: Reason.CONCLUSION, Position.FIRST: Reason.OPENING}


def explain(scorer: Scorer, wanted: Sequence[tuple[Run, Sequence[Phrase]]]) -> list[Reason]:
    """A reason for each phrase of each run."""
    table, base = WordTable.of([run for run, _ in wanted]), 0
    phrases: list[Phrase] = []
    trials: list[tuple[int, Reason, WordTable, slice]] = []
    for run, own in wanted:
        for phrase in own:
            words = _surroundings(run.words, phrase)
            sentence = table[base + words.start : base + words.stop]
            trials += [(len(phrases), *trial) for trial in _without_evidence(sentence, run.words, words, phrase)]
            phrases.append(phrase)
        base += len(run.words)
    left = [{Reason.TERM if phrase.is_term else Reason.CLAIM: phrase.chance * (1 - _LEAST_LOSS)} for phrase in phrases]
    if trials:
        chances = scorer.chances(WordTable.join([sentence for _, _, sentence, _ in trials])).sum(1)
        for index, reason, sentence, rows in trials:
            left[index][reason] = float(np.average(chances[rows], weights=sentence.lengths[rows]))
            chances = chances[len(sentence) :]
    return [min(options, key=options.__getitem__) for options in left]


def _surroundings(words: Words, phrase: Phrase) -> slice:
    """The sentence, or the pieces of a long one, that the models read the phrase in."""
    sentence = words.sentences.searchsorted(phrase.first, "right")
    first, end = words.sentences[sentence - 1 : sentence + 1].tolist()
    before, through = ((word - first) // LONGEST_SENTENCE for word in (phrase.first, phrase.last))
    return slice(first + before * LONGEST_SENTENCE, min(end, first + (through + 1) * LONGEST_SENTENCE))


def _without_evidence(
    sentence: WordTable, words: Words, span: slice, phrase: Phrase
) -> Iterator[tuple[Reason, WordTable, slice]]:
    """For each reason that could apply: the sentence without it, and where the phrase then is."""
    inside = slice(phrase.first - span.start, phrase.last + 1 - span.start)
    starts = words.starts[span] - words.starts[span.start]
    text, codes = words.surface(span.start, span.stop - 1), sentence.codes[inside]
    start, end = int(starts[inside.start]), int(starts[inside.start]) + phrase.end - phrase.start

    def recoded(value: Callable[..., NDArray[np.integer]], *columns: Code) -> WordTable:
        changed = sentence.codes.copy()
        changed[inside, columns] = value(codes[:, columns])
        return replace(sentence, codes=changed)

    def cut(*stretches: tuple[int, int]) -> tuple[WordTable, slice]:
        kept = ~np.any([(starts >= low) & (starts < high) for low, high in stretches], axis=0)
        rest = sentence[kept]
        rest.opens[:1] = True
        return rest, slice(int(kept[: inside.start].sum()), int(kept[: inside.stop].sum()))

    content = codes[codes[:, Code.COUNT] > 0]
    for reason, code in ((Reason.TITLE, Code.TITLE), (Reason.HEADING, Code.HEADING)):
        if 2 * np.count_nonzero(content[:, code]) > len(content):
            yield reason, recoded(np.zeros_like, code), inside
    if phrase.is_term:
        if defining := _DEFINING.match(text, end):
            yield Reason.DEFINED, *cut(defining.span())
        elif text[start - 1 : start] in ("「", "『") and text[end : end + 1] in ("」", "』"):
            yield Reason.QUOTED, *cut((start - 1, start), (end, end + 1))
        if not defining and codes[-1, Code.TERM_MENTION] == 1:
            yield Reason.INTRODUCED, recoded(lambda mention: (mention > 0) * 3, Code.MENTION, Code.TERM_MENTION), inside
        return
    if placed := _POSITIONS.get(int(sentence.positions[0])):
        yield placed, replace(sentence, positions=np.full_like(sentence.positions, Position.MIDDLE)), inside
    for reason, cue in ((Reason.SUMMARY, _SUMMING_UP), (Reason.STRESSED, _STRESSING)):
        if stretches := [match.span() for match in cue.finditer(text)]:
            rest, rows = cut(*stretches)
            if rows.stop > rows.start:
                yield reason, rest, rows
