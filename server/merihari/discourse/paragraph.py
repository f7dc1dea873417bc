"""What one paragraph's words say of its place, whatever stands around it. Each is worked out when first asked for."""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import islice, pairwise

from merihari.discourse.lexicon import Phrase, listed, pattern
from merihari.discourse.ordinals import Step, steps_in
from merihari.discourse.phrases import compound_around, is_whole, word_at
from merihari.discourse.times import Time, times_in
from merihari.document.letters import LACKS_ONLY_A_STOP
from merihari.document.prose import Prose
from merihari.document.words import Tag, key, words_of

_MOST_NAMES = 8
_NEAR_THE_START = 12  # characters in which a paragraph cannot yet have supplied its own antecedent
_LONGEST_FORMULA = 140  # characters; a longer paragraph has matter in it too


class Paragraph:
    def __init__(self, prose: Prose) -> None:
        self.prose, self.text, self.words = prose, prose.text, words_of(prose)
        self.sentences: list[int] = [0, *self.words.starts[self.words.sentences[1:-1]].tolist()]
        self.first_end = self.sentences[1] if len(self.sentences) > 1 else len(self.text)
        self.opening = Phrase("opening", 0, self.first_end)

    def find(self, name: str, start: int = 0, end: int | None = None) -> Phrase | None:
        """The first words from one of the lexicon's lists."""
        match = pattern(name).search(self.text, start, len(self.text) if end is None else end)
        return Phrase.of(match, name) if match else None

    def opens_with(self, name: str, start: int = 0) -> Phrase | None:
        match = pattern(name).match(self.text, start)
        return Phrase.of(match, name) if match and is_whole(self.words, *match.span()) else None

    def sentence_with(self, phrase: Phrase) -> Phrase:
        start = max(start for start in self.sentences if start <= phrase.start)
        end = next((end for end in self.sentences if end >= phrase.end), len(self.text))
        return Phrase("sentence", start, end)

    def mention_of(self, name: str) -> Phrase | None:
        """Where `name` first stands, unless that is inside a longer word."""
        start = self.text.find(name)
        is_there = start >= 0 and is_whole(self.words, start, start + len(name))
        return Phrase("mention", start, start + len(name)) if is_there else None

    def compound(self, phrase: Phrase) -> Phrase:
        return Phrase(phrase.kind, *compound_around(self.words, phrase.start, phrase.end))

    def said(self, phrase: Phrase) -> str:
        return self.text[phrase.start : phrase.end]

    def content(self, start: int = 0, end: int | None = None) -> frozenset[int]:
        """The nouns and verbs between two characters."""
        part = slice(word_at(self.words, start), word_at(self.words, end or len(self.text)))
        keys, tags = self.words.keys[part], self.words.tags[part]
        return frozenset(keys[(tags <= Tag.PROPER_NOUN) | (tags == Tag.VERB)].tolist()) - _light_words()

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return steps_in(self.words, self.prose.atoms, self.sentences)

    @property
    def leading_step(self) -> Step | None:
        return self.steps[0] if self.steps and self.steps[0].phrase.start < self.first_end else None

    @cached_property
    def times(self) -> dict[str, Time]:
        return times_in(self.words, self.first_end)

    @cached_property
    def connective(self) -> Phrase | None:
        return self.opens_with("connective")

    @cached_property
    def pointer(self) -> Phrase | None:
        """Words near its start that point back. A determiner is given with its noun."""
        start = self.connective.end if self.connective else 0
        pointer = self.find("pointer", start, min(self.first_end, 2 * _NEAR_THE_START))
        if not pointer or pointer.start >= _NEAR_THE_START or not is_whole(self.words, pointer.start, pointer.end):
            return None
        if pointer.kind != "determiner":
            return pointer
        following = word_at(self.words, pointer.end)
        if following == len(self.words) or self.words.tags[following] not in (Tag.NOUN, Tag.PROPER_NOUN, Tag.PREFIX):
            return None
        return pointer._replace(end=compound_around(self.words, pointer.end, pointer.end + 1)[1])

    def noun_of(self, pointer: Phrase) -> str:
        """What it says that it points at: the 制度 of この新制度, the 社 of 同社."""
        if pointer.kind == "same":
            return self.text[pointer.start + 1 : pointer.end]
        inside = range(word_at(self.words, pointer.start) + 1, word_at(self.words, pointer.end))
        nouns = [index for index in inside if self.words.tags[index] <= Tag.PROPER_NOUN]
        return self.text[self.words.starts[nouns[-1]] : pointer.end] if nouns else ""

    @cached_property
    def leans_back(self) -> bool:
        """Its opening words need something before them."""
        points_back = self.pointer and self.pointer.start == 0 and not self.announcement
        is_later_step = self.leading_step and self.leading_step.number != 1
        return bool(self.connective or points_back or is_later_step or self.opens_with("summary"))

    def definitions(self, kinds: Iterable[str]) -> Iterator[Phrase]:
        """The names that it gives. The kinds are `alias`, `abbreviation` and `term`."""
        for kind in kinds if self.find("may_define") else ():
            for match in islice(pattern(kind).finditer(self.text), _MOST_NAMES):
                yield Phrase(kind, *match.span(match.lastindex or 0))

    @cached_property
    def greeting(self) -> Phrase | None:
        if salutation := self.opens_with("salutation"):
            return salutation
        name = pattern("self_introduction").match(self.text)
        end = self.sentence_with(Phrase("", name.end(), name.end() + 1)).end if name else self.first_end
        words = self.find("greeting", 0, end)
        return self.sentence_with(words) if words and "「" not in self.text[: words.start] else None

    @cached_property
    def announcement(self) -> Phrase | None:
        return self.find("announcement")

    @cached_property
    def sign_off(self) -> Phrase | None:
        if len(self.text) > _LONGEST_FORMULA or "」" in self.text[self.sentences[-1] :]:
            return None
        words = self.find("sign_off", self.sentences[-1])
        if words and not self.find("not_signing_off") and not self.opens_with("self_introduction"):
            return self.sentence_with(words)
        if words := self.find("that_is_all", 0, self.first_end):
            return self.sentence_with(words)
        return self.opens_with("valediction")

    @cached_property
    def is_matter(self) -> bool:
        """It is part of what the text has to say, and no label, greeting or sign-off."""
        sentences = (self.text[start:end] for start, end in pairwise([*self.sentences[1:], len(self.text)]))
        only_greets = self.greeting and all(
            pattern("greeting").search(each) or pattern("self_introduction").match(each) for each in sentences
        )
        is_sentence = any(stop in self.text for stop in "。！？!?」") or LACKS_ONLY_A_STOP.search(self.text[-200:])
        return bool(is_sentence) and not only_greets and not self.sign_off


@cache
def _light_words() -> frozenset[int]:
    return frozenset(map(key, listed("light")))
