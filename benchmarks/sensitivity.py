"""What each sensitivity catches, and how often it flags published text.

    python benchmarks/sensitivity.py FOLDER

Each subfolder is a source. Every document is checked as published, and again with pairs swapped five or more blocks
apart. A source gives documents until it has given its swaps, so that a large one does not speak for all.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from typing import get_args

from manuscripts import manuscripts_in, read_manuscript, swap
from merihari.analysis import Setup, Version
from merihari.document.blocks import Document
from merihari.document.edits import apply
from merihari.settings import Level, OrderSettings, Settings
from merihari.syntaxes import read

SWAPS_A_SOURCE, BLOCKS_APART = 300, 5
MOST_PAIRS = 150  # a longer document is a book


def scattered_swaps(document: Document, chance: random.Random) -> list[int]:
    pairs, chosen = list(document.pairs()), []
    for first in chance.sample(pairs, len(pairs)):
        if all(abs(first - other) >= BLOCKS_APART for other in chosen) and swap(document, first):
            chosen.append(first)
    return sorted(chosen)


def flagged(document: Document, level: Level) -> set[int]:
    return {
        swapped.first.first_block
        for swapped in Version.of(document, Setup(Settings(OrderSettings(sensitivity=level)))).order().swaps
    }


def tally_source(folder: Path) -> Counter[str]:
    chance, tally = random.Random(0), Counter[str]()
    paths = manuscripts_in(folder)
    for path in chance.sample(paths, len(paths)):
        published = read_manuscript(path)
        if not 0 < (pairs := len(list(published.pairs()))) <= MOST_PAIRS:
            continue
        swaps = scattered_swaps(published, chance)
        edits = [edit for first in swaps for edit in swap(published, first)]
        swapped = read(apply(published.source, edits), published.syntax.name)
        tally.update(documents=1, pairs=pairs, swaps=len(swaps))
        for level in get_args(Level):
            tally[f"{level} alarms"] += len(flagged(published, level))
            tally[f"{level} caught"] += len(flagged(swapped, level).intersection(swaps))
        if tally["swaps"] >= SWAPS_A_SOURCE:
            break
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    tally = sum(map(tally_source, sorted(path for path in folder.iterdir() if path.is_dir())), Counter[str]())
    if not tally["swaps"]:
        parser.error(f"no subfolder of {folder} has two adjacent Japanese paragraphs")
    print(f"{tally['documents']:,} documents, {tally['pairs']:,} pairs, {tally['swaps']:,} swaps")
    for level in get_args(Level):
        caught, alarms = tally[f"{level} caught"], tally[f"{level} alarms"]
        print(
            f"{level:7} catches {caught / tally['swaps']:5.1%}; flags {alarms / tally['pairs']:.2%} of pairs, "
            f"{alarms / tally['documents']:.3f} a document"
        )


if __name__ == "__main__":
    main()
