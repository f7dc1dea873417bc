"""Words that point back at something, and places where a thing is given its name."""

from bisect import bisect_left
from itertools import islice
from typing import NamedTuple

from merihari.document.words import Tag, Words
from merihari.order.cues.cue_words import CueWords, cue_words_of, ends_a_word, starts_a_word
from merihari.order.cues.lexicon import WordLists

_MOST = 8  # of each kind in one paragraph
_NOUNS = frozenset({Tag.NOUN, Tag.PROPER_NOUN})
_NOUN_PARTS = _NOUNS | {Tag.NUMBER, Tag.PREFIX, Tag.SUFFIX, Tag.ATOM}
_MODIFIERS = frozenset({Tag.ADJECTIVE, Tag.ADNOMINAL})


class Pointer(NamedTuple):
    mark: CueWords
    noun: str  # what it says that it points at: the 制度 of この新制度, the 社 of 同社


class Name(NamedTuple):
    mark: CueWords
    name: str


def pointers_in(lists: WordLists, words: Words, end: int) -> tuple[Pointer, ...]:
    pointers: list[Pointer] = []
    position = 0
    while len(pointers) < _MOST and (match := lists.search_classes("pointer", words.text, position, end)):
        position = match.end()
        if not starts_a_word(words, match.start()):
            continue
        if match[0] == "同" and not ends_a_word(words, position):
            continue
        if match.lastgroup in ("determiner", "above") and (pointer := _with_noun(lists, words, *match.span())):
            above = match.lastgroup == "above"
            pointers.append(Pointer(pointer.mark._replace(kind="above"), pointer.noun) if above else pointer)
        elif match.lastgroup != "determiner" and ends_a_word(words, match.end()):
            pointers.append(Pointer(cue_words_of(match), match[0][1:] if match.lastgroup == "same" else ""))
    return tuple(pointers)


def _with_noun(lists: WordLists, words: Words, start: int, end: int) -> Pointer | None:
    first = bisect_left(words.starts, end)
    head = last = None
    for index, tag in enumerate(words.tags[first : first + 6].tolist(), first):
        if tag in _NOUN_PARTS:
            head, last = index if tag in _NOUNS else head, index
            if index == first and words.surface(index) in lists.listed("deictic"):
                break
        elif index > first or tag not in _MODIFIERS:
            break
    if head is None or last is None:
        return None
    noun = words.surface(head)
    deictic = noun in lists.listed("deictic") and words.text.startswith("この", start)
    kind = (
        "deictic"
        if deictic
        else "shell"
        if noun in lists.listed("shell") or noun in lists.listed("deictic")
        else "noun"
    )
    return Pointer(CueWords(kind, start, int(words.ends[last])), noun)


def names_in(lists: WordLists, text: str) -> tuple[Name, ...]:
    kinds = ("alias", "abbreviation", "term") if lists.pattern("words", "naming").search(text) else ("abbreviation",)
    matches = [(kind, match) for kind in kinds for match in islice(lists.pattern("naming", kind).finditer(text), _MOST)]
    if gloss := len(kinds) > 1 and lists.pattern("naming", "gloss").match(text):
        matches.append(("gloss", gloss))
    return tuple(
        Name(CueWords(kind, *match.span(match.lastindex or 0)), match[match.lastindex or 0]) for kind, match in matches
    )


def surname_in(lists: WordLists, words: Words, end: int) -> CueWords | None:
    """The 田村 of 田村さん, but not of 田村美咲さん."""
    match = lists.pattern("words", "honorific").search(words.text, 0, end)
    if not match or not starts_a_word(words, match.start()):
        return None
    index = bisect_left(words.starts, match.start()) - 1
    alone = index == 0 or words.tags[index - 1] != Tag.PROPER_NOUN
    named = index >= 0 and words.tags[index] == Tag.PROPER_NOUN
    return CueWords("name", int(words.starts[index]), match.start()) if named and alone else None
