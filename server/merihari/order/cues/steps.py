"""Sequence words and ordinals."""

import re
from typing import NamedTuple

from merihari.document.words import Words
from merihari.order.cues.cue_words import CueWords, cue_words_of, ends_a_word, numbers_in
from merihari.order.cues.lexicon import WordLists

_SPELT = {"ひと": 1, "ふた": 2, "みっ": 3, "よっ": 4}
_NUMERALS = re.compile("[0-9０-９〇一二三四五六七八九十百千①-⑳]+|ひと|ふた|みっ|よっ")


class Step(NamedTuple):
    mark: CueWords
    number: int | None  # None for 次に and 最後に
    series: str  # what is left of an ordinal without its number, so that 第2条 is not compared with (1)
    leads: bool  # it is in the paragraph's first sentence


def steps_in(lists: WordLists, words: Words, sentences: list[int]) -> tuple[Step, ...]:
    steps = []
    for start in sentences:
        match = lists.classes("step").match(words.text, start)
        if not match and not start and (topic := lists.pattern("words", "topic").match(words.text)):
            match = lists.classes("step").match(words.text, topic.end())
            match = None if match and match.lastgroup == "label" else match
        if match and ends_a_word(words, match.end()):
            steps.append(_step(match, leads=not start))
    return tuple(steps)


def _step(match: re.Match[str], leads: bool) -> Step:
    mark = cue_words_of(match)
    if mark.kind not in ("ordinal", "label"):
        return Step(mark, 1 if mark.kind in ("first", "one") else None, "", leads)
    spelt = [number for word, number in _SPELT.items() if word in match[0]]
    series = _NUMERALS.sub("#", match[0]).strip() if mark.kind == "label" else ""
    return Step(mark, (spelt or numbers_in(match[0]))[0], series, leads)
