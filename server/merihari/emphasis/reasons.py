"""Why a phrase is worth stressing. A reason states something about the text, and is given only where that holds."""

import re
from collections.abc import Iterator

import numpy as np

from merihari.document.blocks import Document, Kind
from merihari.document.words import Words
from merihari.emphasis import expressions
from merihari.emphasis.context import Code, ProseRun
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
TERM = translatable("It resembles terms that writers bold (statistical)")
CLAIM = translatable("It resembles claims that writers bold (statistical)")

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
    if term in document.title:
        yield _(IN_TITLE)
    if term in _heading_over(document, block):
        yield _(IN_HEADING)
    start, end = prose.source_span(phrase.start, phrase.end, document.blocks[block].start)
    # The index sees through ruby and other spellings, and the source has the tables, the code and longer compounds.
    last = np.frombuffer(codes, np.uint8).reshape(-1, len(Code))[phrase.last]
    is_new = last[Code.TERM_MENTION] == 1 and last[Code.TITLE] < 2 and document.source.rfind(term, 0, start) < 0
    if is_new and document.source.find(term, end) >= 0:
        yield _(INTRODUCED)
    if expressions.NAMING.match(text, phrase.end):
        yield _(NAMED)
    if expressions.GLOSSING.match(text, phrase.end):
        yield _(GLOSSED)
    if text.endswith(_OPENING_QUOTES, 0, phrase.start) and text.startswith(_CLOSING_QUOTES, phrase.end):
        yield _(QUOTED)
    yield from _for_point(*_sentence_of(words, phrase))


def _for_clause(words: Words, phrase: Phrase) -> Iterator[str]:
    sentence, start, end = _sentence_of(words, phrase)
    yield from _for_point(sentence, start, end)
    if match := expressions.SUMMING_UP.match(sentence):
        yield _quoting(_(SUMMARY), match[0])
    for reason, pattern in (
        (_(URGED), expressions.URGING),
        (_(CONTRAST), expressions.CONTRASTING),
        (_(STRESSED), expressions.STRESSING),
    ):
        if match := _touching(pattern, sentence, start, end):
            yield _quoting(reason, match[0])


def _for_point(sentence: str, start: int, end: int) -> Iterator[str]:
    if (match := expressions.POINT_AFTER.search(sentence)) and match.end("cue") < end:
        yield _quoting(_(POINT), match["cue"])
    if (match := expressions.POINT_BEFORE.search(sentence, start)) and match.start() <= end + len("こと"):
        yield _quoting(_(POINT), f"…{match['cue']}")


def _touching(pattern: re.Pattern[str], sentence: str, start: int, end: int) -> re.Match[str] | None:
    return next((match for match in pattern.finditer(sentence) if start <= match.end() and match.start() <= end), None)


def _sentence_of(words: Words, phrase: Phrase) -> tuple[str, int, int]:
    """Its text, and where the phrase is in that."""
    sentence = words.sentences.searchsorted(phrase.first, "right")
    first, end = words.sentences[sentence - 1 : sentence + 1].tolist()
    base = int(words.starts[first])
    return words.surface(first, end - 1), phrase.start - base, phrase.end - base


def _heading_over(document: Document, block: int) -> str:
    earlier = reversed(document.blocks[max(block - _LONGEST_SECTION, 0) : block])
    return next((each.prose[0].text for each in earlier if each.kind is Kind.HEADING and each.prose), "")


def _quoting(reason: str, words: str) -> str:
    return reason.format(words=words)
