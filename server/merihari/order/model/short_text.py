"""The linear model for a mail, a notice or a school essay: a few brief paragraphs, which the corpus lacks.

It reads each paragraph's traits, by its place and beside its neighbours'.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, product

import numpy as np

from merihari.document.blocks import Document, Kind
from merihari.document.words import Words, key, words_of
from merihari.order.model.flat_blocks import Floats, title_words
from merihari.order.model.traits import Traits, traits_of

SLOTS = 1 << 17  # a feature is stored by the hash of its name, so renaming one needs a new model
UNSEEN = frozenset({Kind.MATTER, Kind.MARKUP, Kind.NOTE})

_MOST_BLOCKS, _MOST_CHARACTERS = 14, 900
_LONGEST_MEAN = 70  # characters; on longer paragraphs, the opinions that learnt from the corpus alone do better
# How much each group counts. The rarer its members, the less each may claim.
_PHRASE, _WORD, _JOIN, _JOINED_WORD = 0.7, 0.8, 0.35, 0.3


def is_short_prose(document: Document) -> bool:
    """Nothing but a few brief paragraphs under its title."""
    if len(document.blocks) > _MOST_BLOCKS:
        return False
    lengths = [len(block.prose[0].text) for block in document.blocks if block.kind is Kind.PARAGRAPH]
    kinds = (block.kind for block in document.blocks if block.kind not in UNSEEN)
    is_prose = all(kind is Kind.PARAGRAPH for kind in dropwhile(lambda kind: kind is Kind.HEADING, kinds))
    return is_prose and sum(lengths) <= min(_MOST_CHARACTERS, _LONGEST_MEAN * len(lengths))


def trait_gains(document: Document, firsts: Sequence[int]) -> list[dict[int, float]]:
    prose = [index for index, block in enumerate(document.blocks) if block.kind is Kind.PARAGRAPH]
    title, paragraphs = title_words(document), [words_of(document.blocks[index].prose[0]) for index in prose]
    return [_gains(title, paragraphs, prose.index(first)) for first in firsts]


def trait_scores(weights: Floats, document: Document, firsts: Sequence[int]) -> Floats:
    scores = [weights[list(found)] @ np.array(list(found.values())) for found in trait_gains(document, firsts)]
    return np.array(scores, np.float32)


def _gains(title: Words, paragraphs: Sequence[Words], first: int) -> dict[int, float]:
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
        edges = [side, *(name for name, distance in (("first", index), ("last", from_end)) if distance == 0)]
        places = [*edges, *(name for name, distance in (("second", index), ("second last", from_end)) if distance == 1)]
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
