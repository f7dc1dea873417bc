"""Why a phrase is worth stressing. A reason states something about the text, and is given only where that holds."""

import re
from collections.abc import Iterator

import numpy as np

from merihari.document.blocks import Document, Kind
from merihari.document.words import Words, tokenize
from merihari.emphasis import expressions
from merihari.emphasis.context import IN_COMPOUND, Code, ProseRun
from merihari.emphasis.phrases import Phrase
from merihari.messages import _, translatable

DEFINED = translatable("The term is defined here")
NAMED = translatable("It is introduced by name here")
GLOSSED = translatable("The brackets after it gloss the term")
IN_TITLE = translatable("It is in the title, so it is what the text is about")
IN_HEADING = translatable("It is in this section's heading")
INTRODUCED = translatable("The term first appears here, and is used again")
QUOTED = translatable("Quotation marks set it off")
POINT = translatable("「{words}」 announces the point")
SUMMARY = translatable("「{words}」 sums up what came before")
URGED = translatable("「{words}」 urges or warns the reader")
CONTRAST = translatable("「{words}」 sets the point against its opposite")
STRESSED = translatable("「{words}」 gives the sentence weight")
TERM = translatable("It resembles terms that writers and editors stress (statistical)")
CLAIM = translatable("It resembles claims that writers and editors stress (statistical)")

_LONGEST_SECTION = 2000  # blocks to look back for its heading
_OPENING_QUOTES, _CLOSING_QUOTES = ("「", "『"), ("」", "』")


def explain(document: Document, run: ProseRun, phrase: Phrase) -> str:
    """The most telling reason that is true."""
    if phrase.is_term:
        return next(_for_term(document, run, phrase), _(TERM))
    return next(_for_clause(run.words, phrase), _(CLAIM))


def _for_term(document: Document, run: ProseRun, phrase: Phrase) -> Iterator[str]:
    block, prose, words, codes = run[:4]
    text, term = prose.text, prose.text[phrase.start : phrase.end]
    if expressions.DEFINING.match(text, phrase.end):
        yield _(DEFINED)
    if _has_words(document.title, term):
        yield _(IN_TITLE)
    if _has_words(_heading_over(document, block), term):
        yield _(IN_HEADING)
    start, end = prose.source_span(phrase.start, phrase.end, document.blocks[block].start)
    # The index sees through ruby and other spellings, and the source has the tables, the code and longer compounds.
    last = np.frombuffer(codes, np.uint8).reshape(-1, len(Code))[phrase.last]
    is_new = last[Code.TERM_MENTION] == 1 and last[Code.TITLE] < 2 and document.source.rfind(term, 0, start) < 0
    if is_new and last[Code.COUNT] > 1 and document.source.find(term, end) >= 0:
        yield _(INTRODUCED)
    if expressions.NAMING.match(text, phrase.end):
        yield _(NAMED)
    if expressions.GLOSSING.match(text, phrase.end):
        yield _(GLOSSED)
    if text.endswith(_OPENING_QUOTES, 0, phrase.start) and text.startswith(_CLOSING_QUOTES, phrase.end):
        yield _(QUOTED)
    yield from _for_point(words, phrase)


def _for_clause(words: Words, phrase: Phrase) -> Iterator[str]:
    yield from _for_point(words, phrase)
    for _start, _end, said in _said(expressions.SUMMING_UP, words, phrase):
        yield _quoting(_(SUMMARY), said)
    for reason, pattern in (
        (_(URGED), expressions.URGING),
        (_(CONTRAST), expressions.CONTRASTING),
        (_(STRESSED), expressions.STRESSING),
    ):
        for start, end, said in _said(pattern, words, phrase):
            if phrase.start <= end and start <= phrase.end:
                yield _quoting(reason, said)


def _for_point(words: Words, phrase: Phrase) -> Iterator[str]:
    for _start, end, said in _said(expressions.POINT_AFTER, words, phrase):
        if end < phrase.end:
            yield _quoting(_(POINT), said)
    for start, _end, said in _said(expressions.POINT_BEFORE, words, phrase):
        if phrase.start <= start <= phrase.end + len("こと"):
            yield _quoting(_(POINT), f"…{said}")


def _said(pattern: re.Pattern[str], words: Words, phrase: Phrase) -> Iterator[tuple[int, int, str]]:
    """Each match in the phrase's sentence that stands by itself: not 決して in 解決して, nor 鍵 in 公開鍵."""
    sentence = words.sentences.searchsorted(phrase.first, "right")
    first, stop = words.sentences[sentence - 1 : sentence + 1].tolist()
    base, nominal = int(words.starts[first]), IN_COMPOUND[words.tags]
    for match in pattern.finditer(words.surface(first, stop - 1)):
        start, end = base + match.start(), base + match.end()
        if start in words.starts and end in words.ends:
            opener, closer = int(words.starts.searchsorted(start)), int(words.ends.searchsorted(end))
            follows_noun = opener > first and nominal[opener - 1] and nominal[opener]
            if not (follows_noun or (closer + 1 < stop and nominal[closer] and nominal[closer + 1])):
                yield start, end, match[0]


def _has_words(text: str, term: str) -> bool:
    """東京都 does not have 京都."""
    words = tokenize(text)
    return any(text.startswith(term, start) and start + len(term) in words.ends for start in words.starts.tolist())


def _heading_over(document: Document, block: int) -> str:
    earlier = reversed(document.blocks[max(block - _LONGEST_SECTION, 0) : block])
    return next((each.prose[0].text for each in earlier if each.kind is Kind.HEADING and each.prose), "")


def _quoting(reason: str, words: str) -> str:
    return reason.format(words=words)
