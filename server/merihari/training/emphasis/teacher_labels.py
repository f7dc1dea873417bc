"""What the teacher hands to the small network. It is kept in a file, since it is slow to make."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from zlib import adler32, crc32

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.context import ProseRun
from merihari.emphasis.word_table import WordTable
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.training.emphasis.examples import Example, to_learn_from
from merihari.workspace import model_files

_FORMAT = 2
_WORDS = 4_500_000


class LabelledWords(NamedTuple):
    """The teacher's labels, beside their words."""

    table: WordTable
    logits: NDArray[np.float16]
    vocabulary: NDArray[np.uint32]
    vectors: NDArray[np.float16]


@dataclass(frozen=True, eq=False)
class TeacherLabels:
    runs: NDArray[np.uint64]  # the `fingerprint` of each labelled run
    sizes: NDArray[np.int32]  # its number of words
    logits: NDArray[np.float16]  # for each of those words and each judge: term and clause, each against plain
    vocabulary: NDArray[np.uint32]
    vectors: NDArray[np.float16]  # the teacher's reading of each word, reduced

    @classmethod
    def load(cls, path: Path) -> "TeacherLabels":
        def build(arrays: Arrays) -> TeacherLabels:
            if arrays["format"] != _FORMAT:
                raise ValueError("another format")
            return cls(*(arrays[name] for name in cls.__dataclass_fields__))

        return model_files.load(path, build)

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, format=_FORMAT, **vars(self))

    def applied_to(self, examples: Sequence[Example]) -> LabelledWords:
        logits = dict(zip(self.runs.tolist(), np.split(self.logits, self.sizes.cumsum()[:-1]), strict=True))
        tables, found = [], []
        for example in texts_to_label(examples):
            own = [logits.pop(fingerprint(run), None) for run in example.runs]
            tables.append(example.table[np.repeat([rows is not None for rows in own], np.diff(example.run_starts))])
            found += [rows for rows in own if rows is not None]
        if not found:
            raise MerihariError(_("the teacher's file labels none of these documents; name a new file to teach again"))
        return LabelledWords(WordTable.join(tables), np.concatenate(found), self.vocabulary, self.vectors)


def fingerprint(run: ProseRun) -> int:
    return crc32(run.words.keys.tobytes()) << 32 | adler32(run.words.keys.tobytes())


def texts_to_label(examples: Sequence[Example]) -> list[Example]:
    """What the teacher reads: what it learns from, then as much from each source as from any other."""
    marked = to_learn_from(examples)
    names = {example.name for example in marked}
    taken: Counter[str] = Counter()
    for example in marked:
        taken[example.source] += len(example.table)
    ranked = []
    for example in sorted(examples, key=lambda example: crc32(Path(example.name).name.encode())):
        if example.name not in names:
            taken[example.source] += len(example.table)
            ranked.append((taken[example.source], example))
    chosen = [*marked, *(example for _, example in sorted(ranked, key=lambda pair: pair[0]))]
    return chosen[: np.cumsum([len(example.table) for example in chosen]).searchsorted(_WORDS) + 1]
