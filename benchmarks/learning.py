"""What `merihari learn` gains: it learns from half of an author's documents, and is judged on the other half.

    python benchmarks/learning.py FOLDER...

Each folder is one author. The halves alternate by name, and each takes a turn at being learnt from.
Authors with too little bold to learn from are left out. F counts the documents that are 1% to 50% bold.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from merihari.emphasis.model import EmphasisModel
from merihari.training import corpus
from merihari.training.emphasis.examples import examples_of
from merihari.training.emphasis.metrics import judge
from merihari.workspace import model_files


def learn(samples: Sequence[corpus.Sample]) -> EmphasisModel | None:
    """None if the command refuses, for too little bold."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, sample in enumerate(samples):
            shutil.copy(sample.name, Path(scratch, f"{number}{Path(sample.name).suffix}"))
        out = Path(scratch, "models")
        done = subprocess.run(
            [sys.executable, "-m", "merihari", "learn", scratch, "--out", out], stdout=subprocess.DEVNULL
        )
        return None if done.returncode else model_files.load(model_files.locate("emphasis", out), EmphasisModel)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    shipped = model_files.load(model_files.locate("emphasis", None), EmphasisModel)
    gains = []
    for folder in parser.parse_args().folders:
        samples = sorted(corpus.load([folder]), key=lambda sample: sample.name)
        before, after, sizes, slowest, learnt_any = [], [], [], 0.0, False
        for half in (0, 1):
            if judged := [example for example in examples_of(samples[1 - half :: 2]) if example.uses_bold]:
                started = time.perf_counter()
                learnt = learn(samples[half::2])
                learnt_any |= learnt is not None
                slowest = max(slowest, time.perf_counter() - started)
                before.append(judge(shipped, judged).f)
                after.append(judge(learnt or shipped, judged).f)
                sizes.append(sum(int(example.table.lengths[example.bold].sum()) for example in judged))
        if not learnt_any:
            continue
        old, new = fmean(before, sizes), fmean(after, sizes)
        gains.append(new - old)
        print(
            f"{folder.name:22}{len(samples):4} documents  F {old:.3f} -> {new:.3f}  {new - old:+.3f}  {slowest:.0f} s"
        )
    print(f"mean gain {fmean(gains):+.3f}")


if __name__ == "__main__":
    main()
