"""What the cues know of one paragraph, whatever stands around it."""

from functools import cache, cached_property, lru_cache

from merihari.order.cues.lexicon import classes, listed, pattern
from merihari.order.cues.marks import Mark, ends_a_word, mark_of, starts_a_word
from merihari.order.cues.mentions import names_in, pointers_in, surname_in
from merihari.order.cues.moments import moments_in
from merihari.order.cues.roles import announcement_in, only_greets, role_of
from merihari.order.cues.steps import steps_in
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
        self.role = role_of(text, self.sentences)
        self.steps = steps_in(words, self.sentences)
        self.moments = moments_in(words, self.first_end)
        self.pointers = pointers_in(words, self.first_end)
        self.names = names_in(text)
        self.brief = len(text) <= _BRIEF

    @property
    def part(self) -> str:
        return self.role.kind if self.role else "body"

    @property
    def start(self) -> Mark:
        """Its first sentence, for when no word in it is more telling than another."""
        return Mark("start", 0, self.first_end)

    @cached_property
    def announcement(self) -> Mark | None:
        return announcement_in(self.text, self.sentences)

    @cached_property
    def is_front(self) -> bool:
        """It comes before the matter of the text."""
        greets = self.part in ("salutation", "greeting") and only_greets(self.text, self.sentences)
        return greets or self.part in ("label", "address")

    @property
    def is_back(self) -> bool:
        return self.part in ("label", "address", "signoff", "thanks", "valediction", "postscript")

    @cached_property
    def question(self) -> Mark | None:
        """The question that it leaves open: its last sentence, or the first of two brief ones."""
        if self.part == "question":
            return self.start
        if self.find("asking", max(len(self.text) - 8, 0)):
            return Mark("question", self.sentences[-1], len(self.text))
        asks = self.brief and len(self.sentences) == 2 and self.find("asking", 0, self.first_end)
        return self.start if asks else None

    @cached_property
    def nouns(self) -> frozenset[int]:
        return frozenset(self.words.keys[self.words.tags <= Tag.PROPER_NOUN].tolist()) - _light_words()

    @cached_property
    def dependence(self) -> Mark | None:
        """The opening words, if they need something before them."""
        if self.link and self.link.kind != "turn":
            return self.link
        if self.steps and self.steps[0].leads and self.steps[0].number != 1:
            return self.steps[0].mark
        if self.part in ("summary", "recap", "answer"):
            return self.role
        for mark, _ in self.pointers[:1]:
            if mark.start == 0 and mark.kind != "deictic":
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

    def find_text(self, text: str) -> Mark | None:
        start = self.text.find(text)
        return Mark("mention", start, start + len(text)) if start >= 0 else None

    @cached_property
    def has_name(self) -> bool:
        return bool((self.words.tags == Tag.PROPER_NOUN).any())

    @property
    def pointers_back(self) -> bool:
        return any(mark.kind != "deictic" for mark, _ in self.pointers)

    @cached_property
    def signs_off(self) -> Mark | None:
        match = pattern("closing", "signoff").search(self.text, self.sentences[-1])
        return mark_of(match) if match and self.part != "postscript" else None

    @cached_property
    def surname(self) -> Mark | None:
        return surname_in(self.words, self.first_end)

    def content(self, start: int = 0, end: int | None = None) -> frozenset[int]:
        """The nouns and verbs between two characters."""
        part = slice(*self.words.starts.searchsorted((start, len(self.text) if end is None else end)))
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


@lru_cache(maxsize=1 << 14)
def paragraph_of(words: Words) -> Paragraph:
    return Paragraph(words)
