"""Model-written drafts that are right as they stand, each with the slip that is planted in it.

The cues were fitted to `drafts/order`. Never change a cue or a model to suit the drafts that are called unseen.
Tests import this as `benchmarks.order_drafts`, so it imports no other benchmark.
"""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from merihari.training.order.short_texts import drafts_in

FOLDER = Path(__file__).with_name("drafts")
UNSEEN_SHORT = FOLDER / "short-unseen.txt"
_PAIR_MARK = "> "


class Draft(NamedTuple):
    name: str
    genre: str
    suffix: str
    right: str
    slipped: str


def drafts(folder: Path) -> Iterator[Draft]:
    """FOLDER/GENRE-NN.md or .txt is a right text, and FOLDER.toml has the move that spoils it."""
    moves = tomllib.loads(folder.with_suffix(".toml").read_text("utf-8"))
    for name, move in moves.items():
        path = folder / name
        right = path.read_text("utf-8")
        genre = path.stem.rpartition("-")[0]
        yield Draft(path.stem, genre, path.suffix, right, _moved(right, **move))


def _moved(text: str, start: int, count: int, to: int) -> str:
    blocks = text.removesuffix("\n").split("\n\n")
    taken = blocks[start : start + count]
    del blocks[start : start + count]
    blocks[to:to] = taken
    return "\n\n".join(blocks) + "\n"


class ShortDraft(NamedTuple):
    kind: str
    title: str
    paragraphs: tuple[str, ...]
    pair: int | None  # the first of two paragraphs whose swap a reader would notice

    def source(self, swap: int | None = None) -> str:
        """As Markdown. Paragraph `i` is block `i + 1`."""
        paragraphs = list(self.paragraphs)
        if swap is not None:
            paragraphs[swap : swap + 2] = reversed(paragraphs[swap : swap + 2])
        return "\n\n".join([f"# {self.title}", *paragraphs]) + "\n"


def short_drafts(path: Path) -> Iterator[ShortDraft]:
    """From a file in the format of `data/order-drafts`, where `> ` may mark the first paragraph of a text's pair."""
    for title, *lines in drafts_in(path):
        pair = next((index for index, line in enumerate(lines) if line.startswith(_PAIR_MARK)), None)
        paragraphs = tuple(line.removeprefix(_PAIR_MARK) for line in lines)
        yield ShortDraft(path.stem, title, paragraphs, pair)
