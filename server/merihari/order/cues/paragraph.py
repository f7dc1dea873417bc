"""What the cues know of one paragraph, whatever stands around it."""

from functools import cached_property, lru_cache

from merihari.order.cues.lexicon import classes
from merihari.order.cues.marks import Mark, ends_a_word, mark_of
from merihari.order.cues.steps import steps_in
from merihari.text.words import Words


class Paragraph:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.text = words.text
        self.sentences: list[int] = [0, *words.starts[words.sentences[1:-1]].tolist()]
        self.steps = steps_in(words, self.sentences)

    @cached_property
    def link(self) -> Mark | None:
        match = classes("link").match(self.text)
        return mark_of(match) if match and ends_a_word(self.words, match.end()) else None


@lru_cache(maxsize=1 << 14)
def paragraph_of(words: Words) -> Paragraph:
    return Paragraph(words)
