"""Paragraph order. In a corpus FOLDER each subfolder is a source. See also slips.py, cues.py and belonging.py."""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import NamedTuple, get_args

import click
import numpy as np
from scipy.stats import kendalltau
from sklearn.linear_model import LogisticRegression

from manuscripts import opened
from merihari.analysis import OpenDocument, Setup, Version
from merihari.document.edits import apply
from merihari.document.moves import reorder_units
from merihari.errors import RefusedError
from merihari.scores import Pair
from merihari.settings import EmphasisSettings, Level, OrderSettings, Settings
from merihari.syntaxes import SYNTAXES, read
from merihari.training import corpus
from merihari.training.order import calibration
from merihari.training.order.short_texts import openings
from order_drafts import UNSEEN_SHORT, ShortDraft, drafts, short_drafts
from outside import SYNTAX_OF, Span, prose_blocks, sources
from reporting import Figures, each_option, folder_argument, print_row, ratio, report, total

BLOCKS_BETWEEN_SWAPS = 5
MOST_PAIRS = 150  # a longer document is a book
SETUPS = {
    level: Setup(Settings(OrderSettings(sensitivity=level), EmphasisSettings(enabled=False)))
    for level in get_args(Level)
}
PARTS = ("the trees", "the network of form", "the network of vocabulary", "the short network", "the linear model")

cache_option = click.option("--cache", type=Path, help="Keeps the tokenised text between runs.")
main = click.Group(help=__doc__)


class Swap(NamedTuple):
    published: tuple[Span, Span]
    swapped: tuple[Span, Span]
    is_opening: bool


@main.command()
@folder_argument
@click.option("--swaps", "most", default=300, show_default=True, help="Swaps for each source.")
def swaps(folder: Path, most: int) -> None:
    """Swap paragraphs in published documents, at each sensitivity.

    The script picks the paragraphs itself, so one that Merihari leaves unscored counts against it. The rows of the
    sources, and the last line, are for the default sensitivity.
    """
    tallies = {level: defaultdict(Counter) for level in SETUPS}
    for source, paths in sources(folder):
        taken = 0
        for path in paths:
            text = path.read_text("utf-8")
            blocks = prose_blocks(text, path.suffix)
            pairs = adjacent_pairs(text, blocks)
            if not 0 < len(pairs) <= MOST_PAIRS:
                continue
            copy, planted = plant_swaps(text, blocks, pairs, random.Random(path.name))
            published, swapped = (pairs_by_level(each, SYNTAX_OF[path.suffix]) for each in (text, copy))
            for level in SETUPS:
                tallies[level][source].update(tally_alarms(list(pairs.values()), published[level]))
                tallies[level][source].update(tally_swaps(planted, published[level], swapped[level]))
            taken += len(planted)
            if taken >= most:
                break
    for level in SETUPS:
        print_row(f"all, at {level}", swap_figures(total(tallies[level])))
    report(tallies["normal"], swap_figures)


def adjacent_pairs(text: str, blocks: list[Span | None]) -> dict[int, tuple[Span, Span]]:
    """By the index of the first block."""
    return {
        index: (first, second)
        for index, (first, second) in enumerate(pairwise(blocks))
        if first and second and not text[first[1] : second[0]].strip()
    }


def plant_swaps(
    text: str, blocks: list[Span | None], pairs: dict[int, tuple[Span, Span]], chance: random.Random
) -> tuple[str, list[Swap]]:
    """A swap keeps the text's length, so the spans of the other paragraphs stay valid."""
    opening = next(index for index, span in enumerate(blocks) if span)
    planted: dict[int, Swap] = {}
    for index in chance.sample(list(pairs), len(pairs)):
        if any(abs(index - other) < BLOCKS_BETWEEN_SWAPS for other in planted):
            continue
        (start, first_end), (second_start, end) = pairs[index]
        first, between, second = text[start:first_end], text[first_end:second_start], text[second_start:end]
        text = text[:start] + second + between + first + text[end:]
        swapped = (start, start + len(second)), (end - len(first), end)
        planted[index] = Swap(pairs[index], swapped, index == opening)
    return text, list(planted.values())


def pairs_by_level(text: str, syntax: str) -> dict[str, Sequence[Pair]]:
    """The pairs that `merihari score` would print at each sensitivity."""
    document, found = OpenDocument(text, SYNTAXES[syntax]), {}
    for level, setup in SETUPS.items():
        document.configure(setup)
        found[level] = document.current.score().pairs
    return found


def verdict(scored: Sequence[Pair], first: Span, second: Span) -> Pair:
    def overlap(one: Span, other: Span) -> bool:
        return one[0] < other[1] and other[0] < one[1]

    found = (pair for pair in scored if overlap(pair.first, first) and overlap(pair.second, second))
    return next(found, Pair(first, second, margin=0.0, flagged=False))


def tally_alarms(pairs: list[tuple[Span, Span]], published: Sequence[Pair]) -> Counter[str]:
    return Counter(
        documents=1,
        pairs=len(pairs),
        alarms=sum(verdict(published, *pair).flagged for pair in pairs),
        all_alarms=sum(pair.flagged for pair in published),
    )


def tally_swaps(planted: list[Swap], published: Sequence[Pair], swapped: Sequence[Pair]) -> Counter[str]:
    tally = Counter[str]()
    for swap in planted:
        before, after = verdict(published, *swap.published), verdict(swapped, *swap.swapped)
        right = float(np.heaviside([-before.margin, after.margin], 0.5).mean())  # a tie counts half
        tally.update(swaps=1, right=right, caught=int(after.flagged))
        if swap.is_opening:
            tally.update(openings=1, openings_right=right)
    return tally


def swap_figures(tally: Counter[str]) -> Figures:
    return {
        "swaps": tally["swaps"],
        "accuracy": ratio(tally["right"], tally["swaps"]),
        "opening_accuracy": ratio(tally["openings_right"], tally["openings"]),
        "caught": ratio(tally["caught"], tally["swaps"]),
        "false_alarms": ratio(tally["alarms"], tally["pairs"]),
        "alarms_per_document": ratio(tally["all_alarms"], tally["documents"]),
    }


@main.command("drafts")
@folder_argument
@each_option
def misplaced_in_drafts(folder: Path, lists_each: bool) -> None:
    """Put one unit out of place in each draft of benchmarks/drafts/order or order-unseen.

    A slip is cured if one fix gives back the right draft, and misled if there are fixes and none does.
    """
    tallies = defaultdict(Counter)
    for draft in drafts(folder):
        path = Path(draft.name + draft.suffix)
        found, alarms = opened(path, draft.slipped).findings(), opened(path, draft.right).findings()
        fixes = [finding.preferred_fix for finding in found if finding.preferred_fix]
        cured = draft.right.split() in [apply(draft.slipped, fix.edits).split() for fix in fixes]
        outcome = {"cured": cured, "misled": bool(fixes) and not cured, "right_flagged": bool(alarms)}
        tallies[draft.genre].update(drafts=1, **{key: int(holds) for key, holds in outcome.items()})
        if lists_each:
            print(path, [key for key, holds in outcome.items() if holds], *(each.message for each in found + alarms))
    report(tallies)


@main.command()
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path), default=UNSEEN_SHORT)
def short(path: Path) -> None:
    """Swap two paragraphs of short texts: by default, those of benchmarks/drafts/short-unseen.txt.

    PATH is in that file's format, or has JSON lines with a `kind`, a `title`, the `paragraphs` in the right order, and
    `pair`, the index of the first of two to swap.
    """
    tallies = defaultdict(Counter)
    for draft in json_drafts(path) if path.suffix == ".jsonl" else short_drafts(path):
        tallies[draft.kind].update(texts=1, right_flagged=int(bool(flagged(draft.source()))))
        if draft.pair is not None:
            tallies[draft.kind].update(swaps=1, caught=int(draft.pair in flagged(draft.source(draft.pair))))
    report(tallies)


def json_drafts(path: Path) -> Iterator[ShortDraft]:
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        yield ShortDraft(case["kind"], case["title"], tuple(case["paragraphs"]), case["pair"])


def flagged(markdown: str) -> list[int]:
    pairs = OpenDocument(markdown, SYNTAXES["markdown"], SETUPS["normal"]).current.score().pairs
    return [index for index, pair in enumerate(pairs) if pair.flagged]


@main.command("openings")
@folder_argument
@cache_option
def alarms_in_openings(folder: Path, cache: Path | None) -> None:
    """Count false alarms in the first sentences of published documents, each set as a paragraph."""
    texts = list(openings(corpus.load([folder], cache)))
    print(f"{sum(bool(flagged(text.source)) for text in texts)} of {len(texts)} openings flagged")


@main.command()
@folder_argument
@click.option("--passages", "count", default=600, show_default=True, help="How many to sample.")
def passages(folder: Path, count: int) -> None:
    """Shuffle passages of 3 to 8 paragraphs, and ask for their order. Where none is proposed, the shuffle is scored."""
    chance, left_alone, taus = random.Random(0), [], []
    for sample, units in calibration.passages(corpus.load([folder]), count, seed=0):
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
        raise click.ClickException(f"{folder} has no passage of 3 to 8 paragraphs")
    print(f"Kendall's tau {fmean(taus):.3f} from {len(taus)} shuffled passages")
    print(f"{fmean(left_alone):.1%} of {len(left_alone)} published passages left alone")


@main.command()
@folder_argument
@cache_option
def parts(folder: Path, cache: Path | None) -> None:
    """Leave each part of the model out of the blend. The blend is refitted each time, so run it on dev/."""
    model, samples = Setup().order_model(), corpus.load([folder], cache)
    short_texts = [read(draft.source(), "markdown") for draft in short_drafts(UNSEEN_SHORT)]
    report_parts("Articles", [document.opinions for document in calibration.judge(model, samples, "Judging")])
    report_parts("Openings", [model.short_opinions(text) for text in openings(samples)])
    report_parts("Drafts", [model.short_opinions(text) for text in short_texts])


def report_parts(label: str, by_document: Sequence[np.ndarray]) -> None:
    opinions = np.concatenate(by_document)
    print(f"\n| {label}: {len(opinions):,} pairs | Accuracy | Log loss |\n| --- | --- | --- |")
    print(f"| Every part | {accuracy_and_loss(opinions)} |")
    for column, part in enumerate(PARTS[: opinions.shape[1]]):
        print(f"| Without {part} | {accuracy_and_loss(np.delete(opinions, column, axis=1))} |")


def accuracy_and_loss(opinions: np.ndarray) -> str:
    both, published = np.concatenate([opinions, -opinions]), np.repeat([1, 0], len(opinions))
    support = LogisticRegression(fit_intercept=False).fit(both, published).decision_function(opinions)
    return f"{np.mean(support > 0):.3f} | {np.logaddexp(0, -support).mean():.3f}"


if __name__ == "__main__":
    main()
