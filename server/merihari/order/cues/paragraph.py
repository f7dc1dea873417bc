"""What the cues know of one paragraph, whatever stands around it."""

from bisect import bisect_left
from functools import cache, cached_property

from merihari.document.cache import cached_by_text
from merihari.document.words import Tag, Words, key
from merihari.order.cues.cue_words import CueWords, cue_words_of, ends_a_word, starts_a_word
from merihari.order.cues.lexicon import CUE_WORDS, Signs, WordLists
from merihari.order.cues.mentions import names_in, pointers_in, surname_in
from merihari.order.cues.moments import moments_in
from merihari.order.cues.roles import announcement_in, only_greets, role_of
from merihari.order.cues.steps import steps_in

_BRIEF = 140  # characters; the opening words of a longer paragraph may not govern all of it


class Paragraph:
    def __init__(self, words: Words, lists: WordLists) -> None:
        self._lists = lists
        self._shown: dict[Signs, CueWords | None] = {}
        self.words = words
        self.text = text = words.text
        self.sentences: list[int] = [0, *words.starts[words.sentences[1:-1]].tolist()]
        self.first_end = self.sentences[1] if len(self.sentences) > 1 else len(text)
        link = self._lists.classes("link").match(text)
        self.link = cue_words_of(link) if link and ends_a_word(words, link.end()) else None
        head = self._lists.classes("head").match(text)
        self.head = cue_words_of(head) if head else None
        self.done = self.opens_with("done")
        self.steps = steps_in(self._lists, words, self.sentences)
        self.moments = moments_in(self._lists, words, self.first_end)
        self.pointers = pointers_in(self._lists, words, self.first_end)
        self.names = names_in(self._lists, text)
        self.brief = len(text) <= _BRIEF
        self.surname = surname_in(self._lists, words, self.first_end)
        self.question = self._question()
        self.dependence = self._dependence()

    @cached_property
    def role(self) -> CueWords | None:
        return self.head or role_of(self._lists, self.words, self.sentences)

    @property
    def part(self) -> str:
        return self.role.kind if self.role else "body"

    @property
    def has_stop(self) -> bool:
        """Tells prose from a letterhead or a signature."""
        return self.find("stop") is not None

    @property
    def start(self) -> CueWords:
        """Its first sentence, for when no word in it is more telling than another."""
        return CueWords("start", 0, self.first_end)

    @cached_property
    def announcement(self) -> CueWords | None:
        return announcement_in(self._lists, self.text, self.sentences)

    def is_front(self) -> bool:
        """It comes before the matter of the text."""
        greets = self.part in ("salutation", "greeting") and only_greets(self._lists, self.text, self.sentences)
        return greets or self.part in ("label", "address")

    def is_back(self) -> bool:
        return self.part in ("label", "address", "signoff", "thanks", "valediction", "postscript")

    def _question(self) -> CueWords | None:
        """The question that it leaves open: its last sentence, or the first of two brief ones."""
        if self.head and self.head.kind == "question":
            return self.start
        if self.find("asking", max(len(self.text) - 8, 0)):
            return CueWords("question", self.sentences[-1], len(self.text))
        asks = self.brief and len(self.sentences) == 2 and self.find("asking", 0, self.first_end)
        return self.start if asks else None

    @cached_property
    def nouns(self) -> frozenset[int]:
        return frozenset(self.words.keys[self.words.tags <= Tag.PROPER_NOUN].tolist()) - _light_words(self._lists)

    def _dependence(self) -> CueWords | None:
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

    def find(self, name: str, start: int = 0, end: int | None = None, section: str = "words") -> CueWords | None:
        """The first word of one of the lexicon's `words` lists."""
        match = self._lists.pattern(section, name).search(self.text, start, len(self.text) if end is None else end)
        return cue_words_of(match, name) if match else None

    def shows(self, signs: Signs) -> CueWords | None:
        """The first of these words. Every pass over the document asks, so the answer is kept."""
        if signs not in self._shown:
            match = signs.pattern.search(self.text)
            self._shown[signs] = cue_words_of(match, signs.kind) if match else None
        return self._shown[signs]

    def opens_with(self, name: str, start: int = 0) -> CueWords | None:
        match = self._lists.pattern("words", name).match(self.text, start)
        return cue_words_of(match, name) if match else None

    def text_is(self, name: str) -> bool:
        return bool(self._lists.pattern("words", name).fullmatch(self.text))

    def locate_ending(self, text: str) -> CueWords | None:
        """The first word that ends in `text`, as 大橋 does in 橋."""
        end = self.text.find(text) + len(text)
        if end < len(text) or not ends_a_word(self.words, end):
            return None
        return CueWords("mention", min(int(self.words.starts[bisect_left(self.words.ends, end)]), end - len(text)), end)

    def locate_name(self) -> CueWords | None:
        index = int((self.words.tags == Tag.PROPER_NOUN).argmax())
        return CueWords("name", int(self.words.starts[index]), int(self.words.ends[index])) if self.has_name else None

    @cached_property
    def has_name(self) -> bool:
        return bool((self.words.tags == Tag.PROPER_NOUN).any())

    @property
    def points_back(self) -> bool:
        return any(mark.kind != "deictic" for mark, _ in self.pointers)

    @cached_property
    def signs_off(self) -> CueWords | None:
        match = self._lists.pattern("closing", "signoff").search(self.text, self.sentences[-1])
        return cue_words_of(match, "signoff") if match and self.part != "postscript" else None

    def content(self, start: int = 0, end: int | None = None) -> frozenset[int]:
        """The nouns and verbs between two characters."""
        part = slice(bisect_left(self.words.starts, start), bisect_left(self.words.starts, end or len(self.text)))
        keys, tags = self.words.keys[part], self.words.tags[part]
        return frozenset(keys[(tags <= Tag.PROPER_NOUN) | (tags == Tag.VERB)].tolist()) - _light_words(self._lists)

    def locate(self, text: str) -> CueWords | None:
        """Where `text` first stands, unless that is inside a longer word."""
        start = self.text.find(text)
        end = start + len(text)
        whole = start >= 0 and starts_a_word(self.words, start) and ends_a_word(self.words, end)
        return CueWords("mention", start, end) if whole else None


@cache
def _light_words(lists: WordLists) -> frozenset[int]:
    return frozenset(map(key, lists.listed("light")))


@cached_by_text
def paragraph_of(words: Words, lists: WordLists = CUE_WORDS) -> Paragraph:
    return Paragraph(words, lists)
