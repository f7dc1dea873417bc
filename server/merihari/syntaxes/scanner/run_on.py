"""A sentence that runs on past an equation, a listing or a list is never parted by a move."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from merihari.document.blocks import Block, Kind
from merihari.document.cache import cached_by_text
from merihari.document.prose import Prose
from merihari.document.units import ATTACHED
from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import RunBuilder, shifted

_BETWEEN = ATTACHED | {Kind.MARKUP}
_INSIDE_A_PARAGRAPH = frozenset({Kind.MATH, Kind.IMAGE, Kind.TABLE, Kind.MARKUP})
_FINISHED = lazy_regex(r"[。！？!?.:：][」』）)\s]*\Z")
_OPENS_MIDWAY = lazy_regex(
    r"[を、]|と(?:な[るりっら]|いう|いっ|す[るれ]|し[てたま]|お[くけ]|[、一-鿿])|[がはにでの][、一-鿿]|であ[るりっ]|です。"
    r"|の(?:よう|とき)|が(?:あ[るり]|でき)|にな[るりっ]|のいずれ|など"
)
_BLANK_LINE = lazy_regex(r"\n[ \t]*+\n")


def with_sentences_whole(text: str, blocks: list[Block], displays_stay: bool) -> list[Block]:
    """Past an equation, it is one paragraph. Past anything else, its rest is attached to the unit, as a quote is."""
    resumed = [
        index
        for index, block in enumerate(blocks)
        if block[0] is Kind.PARAGRAPH and index and blocks[index - 1][0] in _BETWEEN
    ]
    joins: list[tuple[Kind, int, int]] = []
    for index in resumed:
        first = index - 1
        while first and blocks[first].kind in _BETWEEN:
            first -= 1
        if blocks[first].kind is not Kind.PARAGRAPH:
            continue
        kinds = {block.kind for block in blocks[first + 1 : index]}
        if kinds == {Kind.MARKUP}:
            continue
        is_cut = Kind.MATH in kinds and not _FINISHED.search(blocks[first].prose[0].text[-9:])
        is_cut |= displays_stay and blocks[index - 1].kind is Kind.MATH and _touch(text, blocks[index - 1 : index + 1])
        runs_on = is_cut or _OPENS_MIDWAY.match(blocks[index].prose[0].text)
        if kinds <= _INSIDE_A_PARAGRAPH and (runs_on or (displays_stay and _touch(text, blocks[first : index + 1]))):
            kind, first, _ = joins.pop() if joins and joins[-1][2] == first else (Kind.PARAGRAPH, first, index)
            joins.append((kind, first, index))
        elif runs_on:
            joins.append((Kind.QUOTE, index, index))
    return _with_joins(text, blocks, joins)


def _touch(text: str, blocks: Sequence[Block]) -> bool:
    return not any(_BLANK_LINE.search(text, one.end, two.start) for one, two in pairwise(blocks))


def _with_joins(text: str, blocks: list[Block], joins: list[tuple[Kind, int, int]]) -> list[Block]:
    whole, position = [], 0
    for kind, first, last in joins:
        start, end, prose = blocks[first].start, blocks[last].end, blocks[first].prose
        if first < last:
            parts = ((part, low - start, high - start, runs) for part, low, high, runs in blocks[first : last + 1])
            prose = (_joined(text[start:end], tuple(parts)),)
        whole += [*blocks[position:first], Block(kind, start, end, prose)]
        position = last + 1
    return whole + blocks[position:]


@cached_by_text
def _joined(source: str, parts: tuple[tuple[Kind, int, int, tuple[Prose, ...]], ...]) -> Prose:
    runs = []
    for kind, start, end, prose in parts:
        display = RunBuilder(source, 0)
        if kind is Kind.MATH:
            display.atom(source[start:end], start, end)
        display.keep_out(start, end)
        runs.append(shifted(prose[0], start) if prose else display.finish())
    return Prose(
        "".join(run.text for run in runs),
        np.concatenate([run.starts for run in runs]),
        np.concatenate([run.ends for run in runs]),
        np.concatenate([run.marks for run in runs]),
        tuple(atom for run in runs for atom in run.atoms),
        tuple(span for run in runs for span in run.opaque),
        tuple(spelling for run in runs for spelling in run.typed),
    )
