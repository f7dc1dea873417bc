"""Words that say what a term means: Xとは…, …をXと呼ぶ, and a gloss in brackets such as 条件付き確率場（CRF）."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from merihari.discourse.phrases import term_ending
from merihari.document.blocks import Block, Document, Kind, per_block
from merihari.document.prose import Prose, Span
from merihari.document.words import Tag, Words, tokenize
from merihari.patterns import lazy_regex

_ABBREVIATION = r"(?<![A-Za-z0-9._/+-])(?:[A-Z][a-z]?[A-Z]{1,5}+[0-9]?)(?![A-Za-z0-9._/+-])"
_MAY_DEFINE = lazy_regex("とは|と[呼よ]|[A-Z0-9] ?[（(）)]|[（(]以下")
_GLOSS_AFTER = lazy_regex(rf"(?P<term>{_ABBREVIATION}) ?(?P<gloss>[（(](?P<meaning>[^（()）。]{{3,70}})[）)])")
_GLOSS_BEFORE = lazy_regex(
    rf" ?[（(](?:(?P<words>[A-Za-z][A-Za-z -]{{5,60}})[,、;；:：] ?|以下、? ?「?)?(?P<term>{_ABBREVIATION})」?(?:と(?:いう|略す|呼ぶ|する)。?)?[）)]"
)
_HEREAFTER = lazy_regex(
    "[（(]以下、? ?「(?P<term>[^「」]{2,20})」(?:と(?:いう|略す|呼ぶ|する|します|いいます|呼びます)。?)?[）)]"
)
_IS = lazy_regex(
    r"」? ?(?:[（(][^（()）。]{1,60}[）)])? ?とは(?![いえ言思限異違別逆関無対比一何な]|、?(?:全く|まったく|少し|やや|大きく|ど[うのん]))"
    r"(?=[^。]{4,200}?(?:(?:こと|もの|略|略称|総称|呼び名|意味)(?:です|だ|である|で[、あ]|[。を])|を(?:指[しす]|さ[しす]|い[うい]|言[うい]|意味)"
    r"|[一-鿿ァ-ー](?:です。|である。|で、|であり、)))"
)
_LEAD = lazy_regex(
    r"(?:\A|[。\n]|で、|であり、)\s*(?:(?:ここで(?:いう|言う)?|なお|そもそも|ちなみに|また|ただし|この)、?)? ?「?\Z"
)
_CALLED = lazy_regex("」? ?と(?:呼|よ)(?:ぶ|びます)(?:こと[にと](?:する|します))?[。）)]")
_OBJECT = lazy_regex("を、?(?:[^、。]{1,6}(?:では|で|は)、?)? ?「?\\Z")
_LOOK_BACK = 16
_INITIAL = lazy_regex("[A-Za-z]+")
_NOUNS_ONLY = lazy_regex("[一-鿿ァ-ー・]{2,}(?:[ぁ-ゖ]{1,2}[一-鿿ァ-ー・]+)?")
_EVERYDAY = lazy_regex(r"[ぁ-ゖ]+|[一-鿿ぁ-ゖ]{1,2}|[ァ-ー]{1,3}|.*\ufffc.*")

Form = Literal["gloss", "is", "called"]


class Definition(NamedTuple):
    term: str
    span: Span  # of the term
    form: Form
    whole: Span | None = None  # of a gloss with its term, which can stand wherever the term does


@per_block
def definitions(document: Document, block: Block) -> list[tuple[Prose, Definition]]:
    runs = block.prose if block.kind in (Kind.PARAGRAPH, Kind.LIST) else ()
    return [(run, each) for run in runs for each in _definitions_in(run.text, run.atoms)]


def _definitions_in(text: str, atoms: tuple[str, ...]) -> list[Definition]:
    if not _MAY_DEFINE.search(text):
        return []
    found = {each.span: each for each in (*_sentences(text, atoms), *_glosses(text, atoms))}
    return sorted(found.values(), key=lambda each: each.span)


def _sentences(text: str, atoms: tuple[str, ...]) -> Iterator[Definition]:
    forms: tuple[tuple[Form, re.Pattern[str], re.Pattern[str]], ...] = ("is", _IS, _LEAD), ("called", _CALLED, _OBJECT)
    for form, after, before in forms:
        for match in after.finditer(text):
            words = tokenize(text, atoms)
            if term := term_ending(words, match.start()):
                start, end = int(words.starts[term[0]]), int(words.ends[term[-1]])
                if before.search(text, max(start - _LOOK_BACK, 0), start) and not _EVERYDAY.fullmatch(text, start, end):
                    yield Definition(text[start:end], (start, end), form)


def _glosses(text: str, atoms: tuple[str, ...]) -> Iterator[Definition]:
    for match in _GLOSS_AFTER.finditer(text):
        if _spells_out(match["term"], match["meaning"]) or _is_a_term(tokenize(text, atoms), *match.span("meaning")):
            yield Definition(match["term"], match.span("term"), "gloss", match.span())
    for match in _GLOSS_BEFORE.finditer(text):
        words = tokenize(text, atoms)
        if name := term_ending(words, match.start()):
            start = int(words.starts[name[0]])
            meaning = text[start : match.start()]
            if _spells_out(match["term"], match["words"] or meaning) or _is_a_term(words, start, match.start()):
                yield Definition(match["term"], match.span("term"), "gloss", (start, match.end()))
    for match in _HEREAFTER.finditer(text):
        yield Definition(match["term"], match.span("term"), "called")


def _spells_out(abbreviation: str, meaning: str) -> bool:
    """Whether its letters open the words, in order."""
    initials = "".join(word[0] + re.sub("[a-z]", "", word[1:]) for word in _INITIAL.findall(meaning)).lower()
    letters = re.sub("[^a-z]", "", abbreviation.lower())
    return abbreviation not in meaning and bool(re.search(".?".join(letters), initials))


def _is_a_term(words: Words, start: int, end: int) -> bool:
    """A compound of common nouns. A name or a single word in brackets is more often an example or a maker."""
    tags = words.tags[words.starts.searchsorted(start) : words.starts.searchsorted(end)].tolist()
    return bool(_NOUNS_ONLY.fullmatch(words.text, start, end)) and len(tags) > 1 and Tag.PROPER_NOUN not in tags
