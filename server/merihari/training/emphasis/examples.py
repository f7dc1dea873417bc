"""Documents with two kinds of label: their authors' bold, and what an editor would emphasise."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Mark, Span
from merihari.document.words import Tag, key
from merihari.emphasis.context import IN_COMPOUND, Code, ProseRun, runs_of, tag_set
from merihari.emphasis.word_table import WordTable
from merihari.training.corpus import Sample
from merihari.training.emphasis.editor_labels import EditorLabels, labels_for

# Outside this range of bold, a document says little about which of its words matter.
USUAL_SHARE = (0.01, 0.5)
_ALL_BUT_BOLD = np.uint8(~Mark.BOLD)
_LONGEST_TERM = 8
_IN_TERM = IN_COMPOUND | tag_set(Tag.SYMBOL)


class Label(IntEnum):
    PLAIN = 0
    TERM = 1
    CLAUSE = 2


@dataclass(frozen=True, eq=False)
class Example:
    """A document's prose with its bold hidden, and a Label for each word."""

    source: str
    name: str
    runs: list[ProseRun]
    table: WordTable
    labels: NDArray[np.uint8]
    editors_labels: NDArray[np.uint8]
    judged: NDArray[np.bool_]  # whether the editor read the word
    run_starts: NDArray[np.intp]  # the first row of each run, then the number of rows

    @property
    def bold(self) -> NDArray[np.bool_]:
        return self.labels > 0

    @property
    def share(self) -> float:
        return float(np.average(self.bold, weights=self.table.lengths))

    @property
    def uses_bold(self) -> bool:
        return USUAL_SHARE[0] <= self.share <= USUAL_SHARE[1]

    @property
    def in_paragraph(self) -> NDArray[np.bool_]:
        in_paragraph: NDArray[np.bool_] = self.table.codes[:, Code.BLOCK] == 1
        return in_paragraph

    def part(self, first: int, stop: int) -> "Example":
        """Runs `first:stop`."""
        starts = self.run_starts[first : stop + 1]
        rows = slice(starts[0], starts[-1])
        by_word = self.table[rows], self.labels[rows], self.editors_labels[rows], self.judged[rows]
        return Example(self.source, self.name, self.runs[first:stop], *by_word, starts - starts[0])

    def judged_part(self) -> "Example":
        """From the start to the last paragraph that the editor read."""
        return self.part(0, int(np.flatnonzero(self.judged[self.run_starts[:-1]])[-1]) + 1)

    def spans(self) -> NDArray[np.intp]:
        """The first row and the end of each bold span."""
        return _spans(self.bold, self.run_starts)


def examples_of(samples: Iterable[Sample], editors: Sequence[EditorLabels] = ()) -> list[Example]:
    """A wholly bold paragraph is a heading or a call-out, and is left out."""
    examples = []
    for sample in samples:
        runs = [run for run in runs_of(sample.document, sample.words) if not (run.prose.marks & Mark.BOLD.value).all()]
        if runs:
            table = WordTable.of(runs)
            starts = np.cumsum([0, *(len(run.words) for run in runs)])
            labels = _labels(table, (table.marks & Mark.BOLD) > 0, starts)
            table.marks[:] &= _ALL_BUT_BOLD
            chosen = judged = np.zeros(len(table), np.bool_)
            if own := labels_for(sample.name, len(sample.document.source), editors):
                chosen, judged = (_words_within(spans, sample, runs) for spans in (own.phrases, own.judged))
            by_word = table, labels, _labels(table, chosen, starts), judged
            examples.append(Example(sample.source, sample.name, list(map(_hide_bold, runs)), *by_word, starts))
    return examples


def with_bold(examples: Iterable[Example]) -> list[Example]:
    """Those that show where their author puts bold.

    An encyclopedia's bold marks only its headwords, and the 傍点 of old books mostly sets off words written in kana.
    """
    return [
        example
        for example in examples
        if 0 < example.share <= USUAL_SHARE[1] and "wiki" not in example.source and not example.name.endswith(".txt")
    ]


def using_bold(examples: Iterable[Example]) -> list[Example]:
    """Those of `with_bold` that have a usual amount of it."""
    return [example for example in with_bold(examples) if example.uses_bold]


def to_learn_from(examples: Sequence[Example]) -> list[Example]:
    """Those of `using_bold`, then what the editor read of the others."""
    bolded = using_bold(examples)
    names = {example.name for example in bolded}
    return bolded + [each.judged_part() for each in examples if each.judged.any() and each.name not in names]


def source_weights(examples: Sequence[Example]) -> dict[str, float]:
    """At most 1, and less for a source with so much bold that its choices would pass for everyone's."""
    bold: Counter[str] = Counter()
    for example in examples:
        bold[example.source] += int(example.bold.sum())
    enough = max(bold.total() / 25, 1)
    return {source: min(1.0, (enough / max(count, 1)) ** 0.6) for source, count in bold.items()}


def _hide_bold(run: ProseRun) -> ProseRun:
    marks = run.prose.marks
    return run._replace(prose=replace(run.prose, marks=marks & _ALL_BUT_BOLD)) if marks.any() else run


def _spans(bold: NDArray[np.bool_], run_starts: NDArray[np.intp]) -> NDArray[np.intp]:
    goes_on = np.concatenate([[False], bold[1:] & bold[:-1], [False]])
    goes_on[run_starts] = False
    return np.column_stack([np.flatnonzero(bold & ~goes_on[:-1]), np.flatnonzero(bold & ~goes_on[1:]) + 1])


def _words_within(spans: Iterable[Span], sample: Sample, runs: Sequence[ProseRun]) -> NDArray[np.bool_]:
    inside = np.zeros(len(sample.document.source), np.bool_)
    for start, end in spans:
        inside[start:end] = True
    blocks = sample.document.blocks
    starts = np.concatenate([blocks[run.block].start + run.prose.starts[run.words.starts] for run in runs])
    return inside.take(starts)


def _labels(table: WordTable, marked: NDArray[np.bool_], run_starts: NDArray[np.intp]) -> NDArray[np.uint8]:
    labels = np.zeros(len(table), np.uint8)
    in_term = _IN_TERM[table.tags] | (table.keys == key("の"))
    for start, end in _spans(marked, run_starts):
        labels[start:end] = Label.TERM if end - start <= _LONGEST_TERM and in_term[start:end].all() else Label.CLAUSE
    return labels
