"""Why a phrase is worth stressing. A reason states something about the text, and is given only where that holds."""

import re
from collections.abc import Iterator

import numpy as np

from merihari.document.blocks import Document, Kind
from merihari.document.words import Words
from merihari.emphasis import wording
from merihari.emphasis.context import Code, Run
from merihari.emphasis.phrases import Phrase
from merihari.messages import Message

DEFINED = Message("ここで意味を説明している用語です", "The term is defined here")
NAMED = Message("「という」で名前を紹介している語句です", "It is introduced by name here")
GLOSSED = Message("直後の括弧で補足している用語です", "The brackets after it gloss the term")
IN_TITLE = Message("タイトルにある、この文章の主題です", "It is in the title, so it is what the text is about")
IN_HEADING = Message("見出しにある、この節の主題です", "It is in this section's heading")
INTRODUCED = Message("ここで初めて出てきて、この後も使われる用語です", "The term first appears here, and is used again")
QUOTED = Message("かぎ括弧で際立たせている語句です", "Quotation marks set it off")
POINT = Message("「{}」と、要点を示している文です", "「{}」 announces the point")
SUMMARY = Message("「{}」で、それまでの話をまとめている文です", "「{}」 sums up what came before")
URGED = Message("「{}」と、読み手に強く求めている文です", "「{}」 urges or warns the reader")
CONTRAST = Message("「{}」で対比して、言いたいことを示している文です", "「{}」 sets the point against its opposite")
STRESSED = Message("「{}」と強めている文です", "「{}」 gives the sentence weight")
TERM = Message("よく太字にされる用語に似ています（統計的な判断）", "It resembles terms that writers bold (statistical)")
CLAIM = Message(
    "よく太字にされる主張に似ています（統計的な判断）", "It resembles claims that writers bold (statistical)"
)

_LONGEST_SECTION = 2000  # blocks to look back for its heading
_OPENING_QUOTES, _CLOSING_QUOTES = ("「", "『"), ("」", "』")


def explain(document: Document, run: Run, phrase: Phrase) -> Message:
    """The most telling reason that is true."""
    if phrase.is_term:
        return next(_for_term(document, run, phrase), TERM)
    return next(_for_clause(run.words, phrase), CLAIM)


def _for_term(document: Document, run: Run, phrase: Phrase) -> Iterator[Message]:
    block, prose, words, codes, _ = run
    text, term = prose.text, prose.text[phrase.start : phrase.end]
    if wording.DEFINING.match(text, phrase.end):
        yield DEFINED
    if term in document.title:
        yield IN_TITLE
    if term in _heading_over(document, block):
        yield IN_HEADING
    start, end = prose.source_span(phrase.start, phrase.end, document.blocks[block].start)
    # The index sees through ruby and other spellings, and the source has the tables, the code and longer compounds.
    last = np.frombuffer(codes, np.uint8).reshape(-1, len(Code))[phrase.last]
    is_new = last[Code.TERM_MENTION] == 1 and last[Code.TITLE] < 2 and document.source.rfind(term, 0, start) < 0
    if is_new and document.source.find(term, end) >= 0:
        yield INTRODUCED
    if wording.NAMING.match(text, phrase.end):
        yield NAMED
    if wording.GLOSSING.match(text, phrase.end):
        yield GLOSSED
    if text.endswith(_OPENING_QUOTES, 0, phrase.start) and text.startswith(_CLOSING_QUOTES, phrase.end):
        yield QUOTED
    yield from _for_point(*_sentence_of(words, phrase))


def _for_clause(words: Words, phrase: Phrase) -> Iterator[Message]:
    sentence, start, end = _sentence_of(words, phrase)
    yield from _for_point(sentence, start, end)
    if match := wording.SUMMING_UP.match(sentence):
        yield _quoting(SUMMARY, match[0])
    for reason, pattern in ((URGED, wording.URGING), (CONTRAST, wording.CONTRASTING), (STRESSED, wording.STRESSING)):
        if match := _touching(pattern, sentence, start, end):
            yield _quoting(reason, match[0])


def _for_point(sentence: str, start: int, end: int) -> Iterator[Message]:
    if (match := wording.POINT_AFTER.search(sentence)) and match.end("cue") < end:
        yield _quoting(POINT, match["cue"])
    if (match := wording.POINT_BEFORE.search(sentence, start)) and match.start() <= end + len("こと"):
        yield _quoting(POINT, f"…{match['cue']}")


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


def _quoting(reason: Message, words: str) -> Message:
    return Message(reason.ja.format(words), reason.en.format(words))
