"""What the text around each word shows: that a term is being defined, say, or that the line is only a label.

The network learnt what authors bold, which includes labels and names of buttons. Cues add what an editor would accept.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise, repeat

import numpy as np
from numpy.typing import NDArray

from merihari.document.words import Tag, key
from merihari.emphasis import expressions
from merihari.emphasis.context import IN_COMPOUND, PREDICATE, Code, Flags, ProseRun


class Cue(IntEnum):
    """Learnt models store a weight for each, so new ones go last."""

    NOT_PROSE = 0  # a label, a caption, a headline or a credit
    ASIDE = 1  # in parentheses
    DEFINED = 2
    NAMED = 3  # …という
    GLOSSED = 4
    QUOTED = 5
    CONTROL = 6  # a button or the like
    QUANTITY = 7
    ORDINARY = 8  # this and the next are nouns that nothing presents as terms: a short one,
    PASSING = 9  # and one that the text never takes up again
    NAME = 10  # a proper noun
    LATIN = 11
    LISTED = 12  # one of several nouns in a row
    ANSWER = 13  # それが…です
    POINT = 14  # 大切なのは…
    SUMMARY = 15
    URGED = 16
    CONTRAST = 17
    STRESSED = 18
    SPEECH = 19
    STORY = 20  # in the past tense
    DIGRESSION = 21  # an example, or a lead-in to one
    PROCEDURE = 22  # a step to take, or what the text will do next
    QUESTION = 23


_OF_SENTENCES = {
    Cue.SUMMARY: expressions.SUMMING_UP,
    Cue.URGED: expressions.URGING,
    Cue.CONTRAST: expressions.CONTRASTING,
    Cue.STRESSED: expressions.STRESSING,
    Cue.SPEECH: expressions.SPEECH,
    Cue.STORY: expressions.NARRATING,
    Cue.DIGRESSION: expressions.POINTING,
    Cue.PROCEDURE: expressions.PROCEEDING,
    Cue.QUESTION: expressions.ASKING,
}
_JOINERS, _LINKS = "・-_./%％", "、,や"
_LONGEST_ORDINARY = 3  # characters, of a compound
_LONGEST_POINT = 30  # words
_LONGEST_CAPTION = 30  # characters
_LONGEST_UNIT = 3  # characters, for each number of a quantity


def cues_of(runs: Sequence[ProseRun], codes: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """A row for each word of `runs`, with a bit for each Cue."""
    lines = _Lines(runs)
    cues = np.zeros((len(Cue), len(codes)), np.bool_)
    cues[Cue.NOT_PROSE] = _outside_sentences(runs, lines) | lines.within(expressions.LABEL)
    cues[Cue.ASIDE] = lines.within(expressions.ASIDE)
    _mark_terms(cues, lines, np.concatenate([run.words.keys for run in runs]), codes)
    cues[Cue.POINT] = lines.within(expressions.POINT_AFTER, "point") | lines.leading_to(expressions.POINT_BEFORE)
    for cue, pattern in _OF_SENTENCES.items():
        cues[cue] = lines.having(pattern)
    return np.packbits(cues.T, axis=1)


def is_among(code_points: NDArray[np.uint32], characters: str) -> Flags:
    flags = np.zeros(len(code_points), np.bool_)
    for character in characters:  # for so few, this is several times as quick as `np.isin`
        flags |= code_points == ord(character)
    return flags


class _Lines:
    """The runs as one text with a sentence to a line, so that a pattern is run once over them all."""

    def __init__(self, runs: Sequence[ProseRun]) -> None:
        self.sentences: list[str] = []
        sizes, shifts, place = [], [], 0
        for run in runs:
            starts, ends = run.words.starts.tolist(), run.words.ends.tolist()
            for first, end in pairwise(run.words.sentences.tolist()):
                self.sentences.append(run.prose.text[starts[first] : ends[end - 1]])
                sizes.append(end - first)
                shifts.append(place - starts[first])
                place += len(self.sentences[-1]) + 1
        self.text = "\n".join(self.sentences)
        self.line = np.repeat(np.arange(len(sizes)), sizes)
        self.firsts = np.cumsum([0, *sizes])
        shift = np.array(shifts)[self.line]
        self.starts = np.concatenate([run.words.starts for run in runs]) + shift
        self.ends = np.concatenate([run.words.ends for run in runs]) + shift
        self.tags = np.concatenate([run.words.tags for run in runs])

    def within(self, pattern: re.Pattern[str], group: int | str = 0) -> Flags:
        flags = np.zeros(len(self.line), np.bool_)
        for match in pattern.finditer(self.text):
            flags[slice(*self.starts.searchsorted(match.span(group)))] = True
        return flags

    def having(self, pattern: re.Pattern[str]) -> Flags:
        """All the words of each sentence that has a match."""
        flags = np.zeros(len(self.sentences), np.bool_)
        if places := [match.start() for match in pattern.finditer(self.text)]:
            flags[self.line[self.starts.searchsorted(places, "right") - 1]] = True
        return flags[self.line]

    def leading_to(self, pattern: re.Pattern[str]) -> Flags:
        flags = np.zeros(len(self.line), np.bool_)
        for match in pattern.finditer(self.text):
            end = int(self.starts.searchsorted(match.start(), "right")) - 1
            flags[max(self.firsts[self.line[end]], end - _LONGEST_POINT) : end] = True
        return flags


def _outside_sentences(runs: Sequence[ProseRun], lines: _Lines) -> Flags:
    """A sentence ends with 。, or else as speech does. Headlines and captions end on a noun, or are short and curt."""
    worded_rows = np.where(lines.tags == Tag.SYMBOL, 0, np.arange(len(lines.tags)))
    lasts = np.maximum.reduceat(worded_rows, lines.firsts[:-1])
    ends_on_noun = IN_COMPOUND[lines.tags[lasts]].tolist()
    has_predicate = np.logical_or.reduceat(PREDICATE[lines.tags], lines.firsts[:-1]).tolist()
    has_particle = np.logical_or.reduceat(lines.tags == Tag.PARTICLE, lines.firsts[:-1]).tolist()
    outside: list[bool] = []
    for run in runs:
        text = run.prose.text
        is_caption = run.is_footer or bool(expressions.CAPTION.search(text))
        is_prose = "。" in text or (run.codes[Code.BLOCK] == 1 and len(text) > _LONGEST_CAPTION)
        for line in range(len(outside), len(outside) + len(run.words.sentences) - 1):
            sentence = lines.sentences[line]
            if "。" in sentence:
                is_sentence = has_predicate[line] or has_particle[line]
            else:
                is_spoken = is_prose and has_predicate[line] and not ends_on_noun[line]
                is_sentence = is_spoken or bool(expressions.POLITE_END.search(sentence))
            outside.append(is_caption or not is_sentence)
    return np.array(outside)[lines.line]


def _mark_terms(cues: Flags, lines: _Lines, keys: NDArray[np.uint32], codes: NDArray[np.uint8]) -> None:
    """Nouns are chances_with_cues a stretch at a time, so that all the words of a term fare alike."""
    tags, lengths = lines.tags, lines.ends - lines.starts
    initials = np.frombuffer(lines.text.encode("utf-32-le", "replace"), np.uint32)[lines.starts]
    nominal = IN_COMPOUND[tags] | is_among(initials, _JOINERS)
    opens = np.diff(nominal, prepend=~nominal[:1])
    opens[lines.firsts[:-1]] = True
    stretch = opens.cumsum() - 1
    firsts = np.flatnonzero(opens)
    lasts = np.append(firsts[1:], len(tags)) - 1
    nouns = np.flatnonzero(nominal[firsts])
    noun_ends = lines.ends[lasts[nouns]].tolist()

    def count(values: NDArray[np.generic]) -> NDArray[np.intp]:
        return np.add.reduceat(values, firsts, dtype=np.intp)

    def followed_by(pattern: re.Pattern[str]) -> Flags:
        flags = np.zeros(len(firsts), np.bool_)
        flags[nouns] = np.fromiter(map(pattern.match, repeat(lines.text), noun_ends), np.bool_, len(nouns))
        return flags

    def with_modifier(flags: Flags) -> Flags:
        """依存性の注入 is one term."""
        linked = (keys[firsts] == key("の")) & (firsts == lasts)
        flags[:-2] |= flags[2:] & linked[1:-1]
        return flags

    defined = with_modifier(followed_by(expressions.DEFINING))
    named = with_modifier(followed_by(expressions.NAMING))
    glossed = followed_by(expressions.GLOSSING)
    quoted = lines.within(expressions.QUOTATION)[firsts]
    answer = lines.within(expressions.ANSWER, "answer")[firsts]
    links = np.zeros(len(firsts) + 2, np.bool_)
    links[1:-1] = (firsts == lasts) & (lengths[firsts] == 1) & is_among(initials[firsts], _LINKS)
    words = lasts - firsts + 1
    numbers = count(tags == Tag.NUMBER)
    unit_length = count(np.where(tags == Tag.NUMBER, 0, lengths))
    bare = ~(defined | named | quoted | answer)
    found = {
        Cue.DEFINED: defined,
        Cue.NAMED: named & ~defined,
        Cue.GLOSSED: glossed,
        Cue.QUOTED: quoted,
        Cue.CONTROL: followed_by(expressions.OPERATING) & ~defined,
        Cue.QUANTITY: (numbers > 0) & (unit_length <= _LONGEST_UNIT * numbers) & ~defined,
        Cue.ORDINARY: bare & ((words == 1) | (count(lengths) <= _LONGEST_ORDINARY)),
        Cue.PASSING: bare & (codes[lasts, Code.TERM_COUNT] <= 1),
        Cue.NAME: ~defined & (count(tags == Tag.PROPER_NOUN) > 0),
        Cue.LATIN: ~defined & (count(initials < 0x80) > numbers),
        Cue.LISTED: links[2:] & ~defined,
        Cue.ANSWER: answer,
    }
    for cue, flags in found.items():
        cues[cue] = flags[stretch] & nominal
