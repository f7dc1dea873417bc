"""How short texts fare at default settings: drafts that training never saw, and the first sentences of a corpus.

    python benchmarks/short_texts.py FOLDER [--cache DIR]

The drafts in `short-unseen.txt` are model-written and right as they stand. `> ` marks the first of two paragraphs
whose swap a reader would notice. Never change a cue or a model to suit them.
"""

import argparse
from pathlib import Path

import merihari
from merihari.training import corpus
from merihari.training.order.short_texts import openings
from order_drafts import UNSEEN_SHORT, short_drafts


def flagged(source: str) -> list[int]:
    return [index for index, pair in enumerate(merihari.analyze(source).pairs) if pair.flagged]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the tokenised text between runs")
    arguments = parser.parse_args()

    alarms, caught = [], []
    for draft in short_drafts(UNSEEN_SHORT):
        alarms.append(bool(flagged(draft.source())))
        if draft.pair is not None:
            caught.append(draft.pair in flagged(draft.source(draft.pair)))
    print(f"Drafts: {sum(caught)} of {len(caught)} swaps caught, {sum(alarms)} of {len(alarms)} right texts flagged")

    texts = list(openings(corpus.load([arguments.folder], arguments.cache)))
    print(f"Openings: {sum(bool(flagged(text.source)) for text in texts)} of {len(texts)} flagged")


if __name__ == "__main__":
    main()
