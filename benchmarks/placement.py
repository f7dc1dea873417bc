"""How often "Where does this paragraph belong?" has the author's place among its best three.

    python benchmarks/placement.py FOLDER [--models DIR] [--fit]

Each subfolder is a source. From each article with 10 to 40 places, one paragraph with nothing attached is taken to a
random other place, and asked about there. The baseline ranks places by the words shared with the units on both sides.
"""

import argparse
import random
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from manuscripts import manuscripts_in, read_manuscript
from merihari.document.blocks import Document, Kind
from merihari.document.edits import apply
from merihari.document.moves import move_blocks
from merihari.document.units import Unit, unit_from, units
from merihari.errors import RefusedError
from merihari.order.model import OrderModel
from merihari.order.placement import best_places, gains, overlaps, places_for, reliefs
from merihari.workspace import model_files

PLACES, SHOWN, ARTICLES_A_SOURCE = range(10, 41), 3, 60


class Question(NamedTuple):
    published: Document
    taken: Unit
    document: Document
    unit: Unit
    answer: int


def question(published: Document, chance: random.Random) -> Question | None:
    if not (bare := [unit for unit in units(published) if len(unit.blocks) == 1]):
        return None
    taken = chance.choice(bare)
    if len(places := places_for(published, taken).tolist()) not in PLACES:
        return None
    was, before = taken.first_block, chance.choice(places[1:])
    with suppress(RefusedError):
        document = published.syntax.read(apply(published.source, move_blocks(published, taken.blocks, before)))
        now, answer = (before - 1, was) if before > was else (before, was + 1)
        return Question(published, taken, document, unit_from(document, now), answer)
    return None


def questions(folder: Path) -> Iterator[Question]:
    for source in sorted(path for path in folder.iterdir() if path.is_dir()):
        chance, paths, taken = random.Random(0), manuscripts_in(source), 0
        for path in chance.sample(paths, len(paths)):
            if taken < ARTICLES_A_SOURCE and (asked := question(read_manuscript(path), chance)):
                taken += 1
                yield asked


def by_overlap(model: OrderModel, asked: Question) -> list[int]:
    likeness, blocks = model.likeness(asked.document, asked.unit.blocks), asked.document.blocks
    prose = [at for at, block in enumerate(blocks) if block.kind in (Kind.PARAGRAPH, Kind.HEADING)]
    prose.remove(asked.unit.first_block)

    def shared(before: int) -> float:
        at = int(np.searchsorted(prose, before))
        return float(likeness[prose[max(at - 1, 0) : at + 1]].sum())

    return sorted(places_for(asked.document, asked.unit).tolist(), key=shared, reverse=True)


def fit(model: OrderModel, every: list[Question]) -> None:
    tables = []
    for _, _, document, unit, answer in every:
        places = places_for(document, unit)
        table = np.column_stack([judge(model, document, unit, places) for judge in (overlaps, gains, reliefs)])
        tables += [table - table[places == answer]] if answer in places else []
    best = minimize(lambda weights: fmean(logsumexp(table @ weights) for table in tables), np.zeros(tables[0].shape[1]))
    print("Weights of the overlaps, the gain and the relief:", best.x.round(2).tolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--models", type=Path)
    parser.add_argument("--fit", action="store_true", help="print the weights that suit FOLDER best")
    arguments = parser.parse_args()
    model = model_files.load(model_files.locate("order", arguments.models), OrderModel)
    if not (every := list(questions(arguments.folder))):
        parser.error(f"no subfolder of {arguments.folder} has an article with 10 to 40 places")
    if arguments.fit:
        return fit(model, every)

    ours = [[place.before for place in best_places(model, asked.document, asked.unit)] for asked in every]
    print(f"{len(every)} articles; the author's place is the best, and among the best {SHOWN}:")
    for name, rankings in (("Merihari", ours), ("Word overlap", [by_overlap(model, asked) for asked in every])):
        found = [[a.answer in ranked[:top] for a, ranked in zip(every, rankings, strict=True)] for top in (1, SHOWN)]
        print(f"{name:13}", *(f"{fmean(hits):6.1%}" for hits in found))
    by_chance = fmean(1 / len(places_for(asked.document, asked.unit)) for asked in every)
    print(f"{'Chance':13} {by_chance:6.1%} {SHOWN * by_chance:6.1%}")
    stays = [best_places(model, asked.published, asked.taken)[0].is_present for asked in every]
    print(f"Asked where the author put it, it says to stay: {fmean(stays):.1%}")
    return None


if __name__ == "__main__":
    main()
