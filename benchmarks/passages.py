"""How well a shuffled passage is put back, and how often a published one is left alone.

    python benchmarks/passages.py FOLDER

Passages have 3 to 8 paragraphs and are spread evenly over the subfolders. Where Merihari has no better order, the
shuffle itself is scored.
"""

import argparse
import random
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from scipy.stats import kendalltau

from merihari.analysis import Version
from merihari.document.edits import apply
from merihari.document.moves import reorder_units
from merihari.errors import RefusedError
from merihari.training import corpus
from merihari.training.order.calibration import passages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--passages", type=int, default=600, help="how many to sample (default: %(default)s)")
    arguments = parser.parse_args()
    chance, left_alone, taus = random.Random(0), [], []
    for sample, units in passages(corpus.load([arguments.folder]), arguments.passages, seed=0):
        document, selection = sample.document, (units[0].span[0], units[-1].span[1])
        with suppress(RefusedError):
            published = Version.of(document).reorder(selection)
            left_alone.append(not (published and published.edits))
        shuffle = chance.sample(range(len(units)), len(units))
        with suppress(RefusedError):
            edits = reorder_units(document, units, shuffle)
            proposal = Version.of(document.syntax.read(apply(document.source, edits))).reorder(selection)
            result = [shuffle[place] for place in proposal.order] if proposal else shuffle
            taus.append(kendalltau(result, range(len(result))).statistic)
    if not taus:
        parser.error(f"{arguments.folder} has no passage of 3 to 8 paragraphs")
    print(f"Kendall's tau {fmean(taus):.3f} from {len(taus)} shuffled passages")
    print(f"{fmean(left_alone):.1%} of {len(left_alone)} published passages left alone")


if __name__ == "__main__":
    main()
