"""Words that say what a term means: Xとは…, …をXと呼ぶ, and a gloss in brackets such as 条件付き確率場（CRF）."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from merihari.discourse.lexicon import listed
from merihari.discourse.phrases import term_ending, word_at
from merihari.document.blocks import Block, Document, Kind, per_block
from merihari.document.prose import Prose, Span
from merihari.document.words import Tag, Words, words_of
from merihari.patterns import lazy_regex

_ABBREVIATION = r"(?<![A-Za-z0-9._/+-])(?:[A-Z][a-z]?[A-Z]{1,5}+[0-9]?)(?![A-Za-z0-9._/+-])"
_MAY_DEFINE = lazy_regex("とは|と[呼よ]|[A-Z0-9] ?[（(）)]|[（(]以下")
_GLOSS_AFTER = lazy_regex(rf"(?P<term>{_ABBREVIATION}) ?[（(](?P<meaning>[^（()）。]{{3,70}})[）)]")
_GLOSS_BEFORE = lazy_regex(
    rf" ?[（(](?:(?P<words>[A-Za-z][A-Za-z -]{{5,60}})[,、;；:：] ?|以下、? ?「?)?"
    rf"(?P<term>{_ABBREVIATION})」?(?:と(?:いう|略す|呼ぶ|する)。?)?[）)]"
)
_IS = lazy_regex(
    r"」? ?(?:[（(][^（()）。]{1,60}[）)])? ?とは(?![いえ言思限異違別逆関無対比一何な]"
    r"|、?(?:全く|まったく|少し|やや|大きく|ど[うのん]))"
    r"(?=[^。]{4,200}?(?:(?:こと|もの|略|略称|総称|呼び名|意味)(?:です|だ|である|で[、あ]|[。を])"
    r"|を(?:指[しす]|さ[しす]|い[うい]|言[うい]|意味)"
    r"|[一-鿿ァ-ー](?:です。|である。|で、|であり、)))"
)
_LEAD = lazy_regex(
    r"(?:\A|[。\n]|で、|であり、)\s*(?:(?:ここで(?:いう|言う)?|なお|そもそも|ちなみに|また|ただし|この)、?)? ?「?\Z"
)
_CALLED = lazy_regex("」? ?と(?:呼|よ)(?:ぶ|びます)(?:こと[にと](?:する|します))?[。）)]")
_OBJECT = lazy_regex("を、?(?:[^、。]{1,6}(?:では|で|は)、?)? ?「?\\Z")
_LOOK_BACK = 16
_SHORTEST_ABBREVIATION, _LONGEST_ABBREVIATION = 3, 4  # a shorter one is mostly a household word, or a symbol
_WORD = lazy_regex("[A-Za-z]+")
_NOUNS_ONLY = lazy_regex("[一-鿿ァ-ー・]{2,}(?:[ぁ-ゖ]{1,2}[一-鿿ァ-ー・]+)?")
_EVERYDAY = lazy_regex(r"[ぁ-ゖ]+|[一-鿿ぁ-ゖ]{1,2}|[ァ-ー]{1,3}|.*\ufffc.*")

Form = Literal["gloss", "is", "called"]


class Definition(NamedTuple):
    term: str
    span: Span  # of the term
    form: Form
    is_technical: bool  # a reader could not guess it
    whole: Span | None = None  # of a gloss with its term, which can stand wherever the term does


@per_block
def definitions(document: Document, block: Block) -> list[tuple[Prose, Definition]]:
    runs = block.prose if block.kind in (Kind.PARAGRAPH, Kind.LIST) else ()
    return [(run, each) for run in runs if _MAY_DEFINE.search(run.text) for each in _definitions_in(run)]


def _definitions_in(prose: Prose) -> list[Definition]:
    found = {each.span: each for each in (*_sentences(prose), *_glosses(prose))}
    return sorted(found.values(), key=lambda each: each.span)


def _sentences(prose: Prose) -> Iterator[Definition]:
    text = prose.text
    forms: tuple[tuple[Form, re.Pattern[str], re.Pattern[str]], ...] = ("is", _IS, _LEAD), ("called", _CALLED, _OBJECT)
    for form, after, before in forms:
        for match in after.finditer(text):
            words = words_of(prose)
            if term := term_ending(words, match.start()):
                start, end = int(words.starts[term[0]]), int(words.ends[term[-1]])
                if before.search(text, max(start - _LOOK_BACK, 0), start) and not _EVERYDAY.fullmatch(text, start, end):
                    # What is only called something has mostly been described before.
                    yield Definition(
                        text[start:end], (start, end), form, form == "is" and _is_compound(words, start, end)
                    )


def _glosses(prose: Prose) -> Iterator[Definition]:
    text = prose.text
    for match in _GLOSS_AFTER.finditer(text):
        if _explains(prose, match["term"], match["meaning"], match.span("meaning")):
            yield _gloss(match, match.span())
    for match in _GLOSS_BEFORE.finditer(text):
        words = words_of(prose)
        if name := term_ending(words, match.start()):
            start = int(words.starts[name[0]])
            if _explains(prose, match["term"], match["words"] or text[start : match.start()], (start, match.start())):
                yield _gloss(match, (start, match.end()))


def _gloss(match: re.Match[str], whole: Span) -> Definition:
    term = match["term"]
    is_familiar = len(term) < _SHORTEST_ABBREVIATION or term in listed("familiar_abbreviation")
    return Definition(term, match.span("term"), "gloss", not is_familiar, whole)


def _explains(prose: Prose, abbreviation: str, meaning: str, japanese: Span) -> bool:
    """Its letters open the words, or a term stands for it. With more letters it is a name, and that only its kind."""
    initials = "".join(word[0] + re.sub("[a-z]", "", word[1:]) for word in _WORD.findall(meaning)).lower()
    if abbreviation not in meaning and re.search(".?".join(re.sub("[^a-z]", "", abbreviation.lower())), initials):
        return True
    is_term = len(abbreviation) <= _LONGEST_ABBREVIATION and _NOUNS_ONLY.fullmatch(prose.text, *japanese)
    return bool(is_term) and _is_compound(words_of(prose), *japanese)


def _is_compound(words: Words, start: int, end: int) -> bool:
    """Of common nouns. A name or a single word in brackets is more often an example or a maker."""
    tags = words.tags[word_at(words, start) : word_at(words, end)].tolist()
    return len(tags) > 1 and Tag.PROPER_NOUN not in tags
