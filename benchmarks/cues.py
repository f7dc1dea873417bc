"""How often each discourse cue objects to published pairs, and how often to the same pairs swapped.

    python benchmarks/cues.py FOLDER [--cache DIR]

A good cue has a small first number and a large second one. Each subfolder of FOLDER counts as one source.
"""

import argparse
from collections import Counter
from pathlib import Path

from merihari.order.cues import NAMES, objections
from merihari.training import corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the tokenised text between runs")
    arguments = parser.parse_args()

    pairs: Counter[str] = Counter()
    alarms: Counter[str] = Counter()
    published: Counter[str] = Counter()
    swapped: Counter[str] = Counter()
    for sample in corpus.load([arguments.folder], arguments.cache):
        pairs[sample.source] += sum(1 for _ in sample.document.pairs())
        for sides in objections(sample.document, sample.words).values():
            decisive = [any(objection.decisive for objection in side) for side in sides]
            alarms[sample.source] += decisive == [True, False]
            for tally, side, is_decisive in zip((published, swapped), sides, decisive, strict=True):
                tally.update(objection.cue for objection in side)
                tally["any cue"] += bool(side)
                tally["any decisive cue"] += is_decisive

    total = pairs.total()
    if not total:
        parser.error(f"{arguments.folder} has no pairs of paragraphs")
    print(f"{total:,} pairs\n\n{'cue':32}{'published':>10}{'swapped':>10}")
    for name in (*NAMES, "any decisive cue", "any cue"):
        if published[name] or swapped[name]:
            shares = f"{published[name] / total:10.3%}{swapped[name] / total:9.2%}"
            print(f"{name:32}{published[name]:10,}{swapped[name]:10,}{shares}")
    print(f"\n{'decisive false alarms by source':32}{'pairs':>10}{'alarms':>10}")
    for source, count in (+alarms).most_common():
        print(f"{source:32}{pairs[source]:10,}{count:10,}{count / pairs[source]:10.3%}")


if __name__ == "__main__":
    main()
