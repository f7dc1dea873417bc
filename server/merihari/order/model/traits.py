"""What the linear model of short texts reads: each paragraph's traits, by its place and beside its neighbours'."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path
from typing import NamedTuple

from merihari.document.cache import cached_by_text
from merihari.document.words import Tag, Words, key
from merihari.order.cues.lexicon import WordLists
from merihari.order.cues.paragraph import Paragraph, paragraph_of

# Trained models depend on these, so they are kept apart from the cues' lists, which are free to change.
TRAIT_WORDS = WordLists(Path(__file__).with_name("trait_words.toml"))
SLOTS = 1 << 17  # a feature is stored by the hash of its name, so renaming one needs a new model

# How much each group counts. The rarer its members, the less each may claim.
_PHRASE, _WORD, _JOIN, _JOINED_WORD = 0.7, 0.8, 0.35, 0.3
_LISTS = {
    "needs": ("trouble", "action", "merit", "pair", "drawback", "hope"),
    "words": (
        *("outlook", "past", "instructing", "stative", "background", "previewing", "event", "hook", "asked"),
        *("because", "explaining", "replying", "tip", "counting", "pointing_down", "flashback", "afterword", "sequel"),
    ),
}
_OPEN_CLASSES = frozenset({Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.VERB, Tag.ADJECTIVE})
_ROOT = re.compile("[一-龠]|[ァ-ヶー]{2,}")  # ties 開店 to 店, which whole words do not
_OPENING = 10  # characters


class Traits(NamedTuple):
    classes: tuple[str, ...]  # common enough to be paired with a neighbour's
    phrases: tuple[str, ...]  # how it opens and ends
    words: tuple[str, ...]
    dependence: str  # the kind of word by which it leans on the paragraph before
    asks: bool
    content: frozenset[int]
    topic: frozenset[int]
    opening: frozenset[int]
    closing: frozenset[int]
    roots: frozenset[str]


def gains(title: Words, paragraphs: Sequence[Words], first: int) -> dict[int, float]:
    """By slot, the features of the text as written, less those with `first` and the next paragraph swapped."""
    titled, written = traits_of(title) if len(title) else None, [traits_of(words) for words in paragraphs]
    swapped = [*written[:first], written[first + 1], written[first], *written[first + 2 :]]
    slots = defaultdict[int, float](float)
    for sign, order in ((1, written), (-1, swapped)):
        for name, value in _features(titled, order, first):
            slots[key(name) % SLOTS] += sign * value
    return {slot: value for slot, value in slots.items() if abs(value) > 1e-6}


def _features(title: Traits | None, order: Sequence[Traits], first: int) -> Iterator[tuple[str, float]]:
    for index, side in ((first, "earlier"), (first + 1, "later")):
        own, from_end = order[index], len(order) - 1 - index
        edges = [side, *["first"] * (index == 0), *["last"] * (from_end == 0)]
        places = [*edges, *["second"] * (index == 1), *["second last"] * (from_end == 1)]
        yield from _crossed(places, [*own.classes, *_novelty(title, order, index)], 1)
        yield from _crossed(places, own.phrases, _PHRASE)
        yield from _crossed(edges, own.words, _WORD)
    for before, after in pairwise(order[max(first - 1, 0) : first + 3]):
        left = [*before.classes, *_overlap(before, after)]
        yield from _crossed(left, after.classes, _JOIN)
        yield from _crossed(left, ["any", f"leans {after.dependence}"], _JOIN)
        if after.dependence:
            yield from _crossed(before.phrases, [after.dependence], _PHRASE)
            yield from _crossed(before.words, [after.dependence], _JOINED_WORD)
        if lead := "question" if before.asks else before.dependence:
            yield from _crossed([lead], after.phrases, _PHRASE)
            yield from _crossed([lead], after.words, _JOINED_WORD)


def _crossed(left: Sequence[str], right: Sequence[str], value: float) -> Iterator[tuple[str, float]]:
    return ((f"{one}|{other}", value) for one, other in product(left, right))


def _novelty(title: Traits | None, order: Sequence[Traits], index: int) -> list[str]:
    own = order[index]
    said, to_come = (
        frozenset().union(*(each.content for each in part)) for part in (order[:index], order[index + 1 :])
    )
    found = [
        f"given {min(len(own.content & said), 3)}",
        f"introduces {min(len(own.content & to_come - said), 3)}",
        f"topic given {bool(own.topic & said)} {bool(own.topic)}",
    ]
    if title:
        found += [f"titled {min(len(own.content & title.content), 2)}", f"roots {min(len(own.roots & title.roots), 2)}"]
    return found


def _overlap(before: Traits, after: Traits) -> list[str]:
    return [
        f"shared {min(len(before.content & after.content), 3)}",
        f"shared roots {min(len(before.roots & after.roots), 4)}",
        f"takes up {bool(after.topic & before.content)}",
        f"same topic {bool(after.topic & before.topic)}",
        f"carries on {bool(after.opening & before.closing)}",
    ]


@cached_by_text
def traits_of(words: Words) -> Traits:
    paragraph, text = paragraph_of(words, TRAIT_WORDS), words.text
    surfaces = [words.surface(index) for index in range(len(words))]
    frame = [
        f"<{tag}>" if tag in _OPEN_CLASSES else word for word, tag in zip(surfaces, words.tags.tolist(), strict=True)
    ]
    marker = next((index for index, word in enumerate(surfaces) if word in ("は", "も")), 0)
    subject = next((word for word in surfaces if word in ("は", "が", "も")), "")
    phrases = (
        *(f"opens {''.join(surfaces[:count])}" for count in (1, 2)),
        *(f"opens as {''.join(frame[:count])}" for count in (2, 3)),
        *(f"ends as {''.join(frame[-count:-1])}" for count in (4, 5)),
        *(f"ends {text[-count:]}" for count in (4, 6, 8)),
        f"length {min(len(text) // 10, 6)}",
    )
    return Traits(
        (*_classes(paragraph), f"subject {subject}", f"tense {''.join(frame[-3:-1])}"),
        phrases,
        tuple(dict.fromkeys([*map(str, words.keys.tolist()), *map("".join, pairwise(frame))])),
        paragraph.dependence.kind if paragraph.dependence else "",
        bool(paragraph.question),
        paragraph.content(),
        paragraph.content(0, int(words.starts[marker])) if marker else frozenset(),
        paragraph.content(0, _OPENING),
        paragraph.content(len(text) // 2),
        frozenset(_ROOT.findall(text)),
    )


def _classes(paragraph: Paragraph) -> Iterator[str]:
    """All that the cues know of it."""
    yield from ("any", f"part {paragraph.part}", f"leans {paragraph.dependence.kind if paragraph.dependence else ''}")
    if paragraph.link:
        yield f"link {paragraph.text[: paragraph.link.end]}"
    yield from (f"step {step.mark.kind}" for step in paragraph.steps[:1])
    yield from (f"pointer {pointer.mark.kind}" for pointer in paragraph.pointers[:1])
    yield from (
        name for name in ("dependence", "question", "announcement", "done", "moments") if getattr(paragraph, name)
    )
    yield from (name for section, names in _LISTS.items() for name in names if paragraph.find(name, section=section))
