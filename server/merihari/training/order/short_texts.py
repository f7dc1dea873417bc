"""Short texts to learn from: drafts such as `data/order-drafts`, and the way the corpus's own documents begin."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import dropwhile, islice, pairwise, takewhile
from pathlib import Path

from merihari.document.blocks import Document, Kind
from merihari.document.words import tokenize, words_of
from merihari.order.model.short_text import UNSEEN, is_short_prose
from merihari.order.model.traits import traits_of
from merihari.syntaxes import read
from merihari.training.corpus import Sample

_FEWEST_PAIRS, _MOST_SENTENCES = 2, 5
_FULL_SOURCE = 150  # openings


def drafts(folder: Path | None) -> list[list[str]]:
    return [draft for path in sorted(folder.glob("*.txt")) for draft in drafts_in(path)] if folder else []


def drafts_in(path: Path) -> list[list[str]]:
    """Each is a `# title` line and a line for each paragraph, in the right order."""
    return [text.removeprefix("# ").splitlines() for text in path.read_text("utf-8").split("\n\n")]


def as_document(draft: Sequence[str]) -> Document:
    return read("# " + "\n\n".join(draft), "markdown")


def variations(draft: Sequence[str]) -> Iterator[Document]:
    """As written, untitled, unfinished and begun later, so that a paragraph's place alone proves less."""
    title, *paragraphs = draft
    yield as_document(draft)
    yield read("\n\n".join(draft if len(title) % 2 else paragraphs), "markdown")
    if len(paragraphs) > _FEWEST_PAIRS + 1:
        yield as_document(draft[:-1])
        if not traits_of(tokenize(paragraphs[1])).dependence:
            yield as_document([title, *paragraphs[1:]])


def openings(samples: Iterable[Sample]) -> Iterator[Document]:
    """Every document is a short text while it is being begun. Here each of its first sentences is a paragraph."""
    taken = Counter[str]()
    for sample in samples:
        if taken[sample.source] >= _FULL_SOURCE:
            continue
        opening = as_document([sample.document.title, *islice(_first_sentences(sample), _MOST_SENTENCES)])
        if is_short_prose(opening) and len(list(opening.pairs())) >= _FEWEST_PAIRS:
            taken[sample.source] += 1
            yield opening


def _first_sentences(sample: Sample) -> Iterator[str]:
    blocks = dropwhile(lambda block: block.kind in (Kind.HEADING, *UNSEEN), sample.document.blocks)
    for block in takewhile(lambda block: block.kind is Kind.PARAGRAPH, blocks):
        words = words_of(block.prose[0])
        yield from (words.surface(first, end - 1) for first, end in pairwise(words.sentences.tolist()))
