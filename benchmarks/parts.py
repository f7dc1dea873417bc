"""What each part of the order model gives: accuracy on published pairs with that part left out of the blend.

    python benchmarks/parts.py FOLDER [--cache DIR]

The blend is refitted each time, so run it on `dev/`. Short prose is the folder's openings and `short-unseen.txt`.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from merihari.order.model import OrderModel
from merihari.order.model.flat_blocks import Floats
from merihari.syntaxes import read
from merihari.training import corpus
from merihari.training.order.calibration import judge
from merihari.training.order.short_texts import openings
from merihari.workspace import model_files
from order_drafts import UNSEEN_SHORT, short_drafts

PARTS = ("the trees", "the network of form", "the network of vocabulary", "the short network", "the linear model")


def accuracy_and_loss(opinions: Floats) -> str:
    both, published = np.concatenate([opinions, -opinions]), np.repeat([1, 0], len(opinions))
    support = LogisticRegression(fit_intercept=False).fit(both, published).decision_function(opinions)
    return f"{np.mean(support > 0):.3f} | {np.logaddexp(0, -support).mean():.3f}"


def report(label: str, by_document: Sequence[Floats]) -> None:
    opinions = np.concatenate(by_document)
    print(f"\n| {label}: {len(opinions):,} pairs | Accuracy | Log loss |\n| --- | --- | --- |")
    print(f"| Every part | {accuracy_and_loss(opinions)} |")
    for column, part in enumerate(PARTS[: opinions.shape[1]]):
        print(f"| Without {part} | {accuracy_and_loss(np.delete(opinions, column, axis=1))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cache", type=Path, help="keeps the tokenised text between runs")
    arguments = parser.parse_args()

    model, samples = (
        model_files.load_cached("order", None, OrderModel),
        corpus.load([arguments.folder], arguments.cache),
    )
    report("Articles", [document.opinions for document in judge(model, samples, "Judging")])
    report("Openings", [model.short_opinions(text) for text in openings(samples)])
    texts = [read(draft.source(), "markdown") for draft in short_drafts(UNSEEN_SHORT)]
    report("Drafts", [model.short_opinions(text) for text in texts])


if __name__ == "__main__":
    main()
