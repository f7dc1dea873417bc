"""What the cues know of one paragraph, whatever stands around it."""

from bisect import bisect_left
from functools import cache, cached_property

from merihari.order.cues.lexicon import classes, listed, pattern
from merihari.order.cues.marks import Mark, ends_a_word, mark_of, starts_a_word
from merihari.order.cues.mentions import names_in, pointers_in, surname_in
from merihari.order.cues.moments import moments_in
from merihari.order.cues.roles import announcement_in, only_greets, role_of
from merihari.order.cues.steps import steps_in
from merihari.text.cache import cached_by_text
from merihari.text.words import Tag, Words, key

_BRIEF = 140  # characters; the opening words of a longer paragraph may not govern all of it


class Paragraph:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.text = text = words.text
        self.sentences: list[int] = [0, *words.starts[words.sentences[1:-1]].tolist()]
        self.first_end = self.sentences[1] if len(self.sentences) > 1 else len(text)
        link = classes("link").match(text)
        self.link = mark_of(link) if link and ends_a_word(words, link.end()) else None
        head = classes("head").match(text)
        self.head = mark_of(head) if head else None
        self.done = self.opens_with("done")
        self.steps = steps_in(words, self.sentences)
        self.moments = moments_in(words, self.first_end)
        self.pointers = pointers_in(words, self.first_end)
        self.names = names_in(text)
        self.brief = len(text) <= _BRIEF
        self.surname = surname_in(words, self.first_end)
        self.question = self._question()
        self.dependence = self._dependence()

    @cached_property
    def role(self) -> Mark | None:
        return self.head or role_of(self.words, self.sentences)

    @property
    def part(self) -> str:
        return self.role.kind if self.role else "body"

    @property
    def has_stop(self) -> bool:
        """Tells prose from a letterhead or a signature."""
        return self.find("stop") is not None

    @property
    def start(self) -> Mark:
        """Its first sentence, for when no word in it is more telling than another."""
        return Mark("start", 0, self.first_end)

    @cached_property
    def announcement(self) -> Mark | None:
        return announcement_in(self.text, self.sentences)

    def is_front(self) -> bool:
        """It comes before the matter of the text."""
        greets = self.part in ("salutation", "greeting") and only_greets(self.text, self.sentences)
        return greets or self.part in ("label", "address")

    def is_back(self) -> bool:
        return self.part in ("label", "address", "signoff", "thanks", "valediction", "postscript")

    def _question(self) -> Mark | None:
        """The question that it leaves open: its last sentence, or the first of two brief ones."""
        if self.head and self.head.kind == "question":
            return self.start
        if self.find("asking", max(len(self.text) - 8, 0)):
            return Mark("question", self.sentences[-1], len(self.text))
        asks = self.brief and len(self.sentences) == 2 and self.find("asking", 0, self.first_end)
        return self.start if asks else None

    @cached_property
    def nouns(self) -> frozenset[int]:
        return frozenset(self.words.keys[self.words.tags <= Tag.PROPER_NOUN].tolist()) - _light_words()

    def _dependence(self) -> Mark | None:
        """The opening words, if they need something before them."""
        if self.link and self.link.kind != "turn":
            return self.link
        if self.steps and self.steps[0].leads and self.steps[0].number != 1:
            return self.steps[0].mark
        if self.head and self.head.kind in ("summary", "recap", "answer"):
            return self.head
        for mark, _ in self.pointers[:1]:
            if mark.start == 0 and mark.kind != "deictic" and not (self.announcement and self.announcement.start == 0):
                return mark
        return None

    def find(self, name: str, start: int = 0, end: int | None = None, section: str = "words") -> Mark | None:
        """The first word of one of the lexicon's `words` lists."""
        match = pattern(section, name).search(self.text, start, len(self.text) if end is None else end)
        return mark_of(match, name) if match else None

    def opens_with(self, name: str, start: int = 0) -> Mark | None:
        match = pattern("words", name).match(self.text, start)
        return mark_of(match, name) if match else None

    def text_is(self, name: str) -> bool:
        return bool(pattern("words", name).fullmatch(self.text))

    def locate_ending(self, text: str) -> Mark | None:
        """The first word that ends in `text`, as 大橋 does in 橋."""
        end = self.text.find(text) + len(text)
        if end < len(text) or not ends_a_word(self.words, end):
            return None
        return Mark("mention", min(int(self.words.starts[bisect_left(self.words.ends, end)]), end - len(text)), end)

    def locate_name(self) -> Mark | None:
        index = int((self.words.tags == Tag.PROPER_NOUN).argmax())
        return Mark("name", int(self.words.starts[index]), int(self.words.ends[index])) if self.has_name else None

    @cached_property
    def has_name(self) -> bool:
        return bool((self.words.tags == Tag.PROPER_NOUN).any())

    @property
    def points_back(self) -> bool:
        return any(mark.kind != "deictic" for mark, _ in self.pointers)

    @cached_property
    def signs_off(self) -> Mark | None:
        match = pattern("closing", "signoff").search(self.text, self.sentences[-1])
        return mark_of(match, "signoff") if match and self.part != "postscript" else None

    def content(self, start: int = 0, end: int | None = None) -> frozenset[int]:
        """The nouns and verbs between two characters."""
        part = slice(bisect_left(self.words.starts, start), bisect_left(self.words.starts, end or len(self.text)))
        keys, tags = self.words.keys[part], self.words.tags[part]
        return frozenset(keys[(tags <= Tag.PROPER_NOUN) | (tags == Tag.VERB)].tolist()) - _light_words()

    def locate(self, text: str) -> Mark | None:
        """Where `text` first stands, unless that is inside a longer word."""
        start = self.text.find(text)
        end = start + len(text)
        whole = start >= 0 and starts_a_word(self.words, start) and ends_a_word(self.words, end)
        return Mark("mention", start, end) if whole else None


@cache
def _light_words() -> frozenset[int]:
    return frozenset(map(key, listed("light")))


@cached_by_text
def paragraph_of(words: Words) -> Paragraph:
    return Paragraph(words)
