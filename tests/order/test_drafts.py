"""Floors on model-written drafts that no cue was fitted to, at default settings."""

from pathlib import Path

from benchmarks.order_drafts import FOLDER, UNSEEN_SHORT, drafts, short_drafts
from merihari.syntaxes import syntax_for
from rule_texts import findings, fixed


def outcomes(cases):
    """How many slips one fix cures, how many draw only other fixes, and how many right texts are flagged."""
    cured = misled = flagged = 0
    for right, slipped, syntax in cases:
        found = findings(slipped, syntax=syntax) if slipped else []
        results = [fixed(slipped, each).split() for each in found if each.preferred_fix]
        cured += right.split() in results
        misled += bool(results) and right.split() not in results
        flagged += bool(findings(right, syntax=syntax))
    return cured, misled, flagged


def test_drafts_with_one_unit_out_of_place():
    unseen = drafts(FOLDER / "order-unseen")
    cured, misled, flagged = outcomes(
        (each.right, each.slipped, syntax_for(Path(each.name + each.suffix)).name) for each in unseen
    )
    assert cured >= 15 and misled <= 6 and flagged <= 3


def test_short_texts_with_one_swap():
    cured, misled, flagged = outcomes(
        (each.source(), each.pair is not None and each.source(each.pair), "markdown")
        for each in short_drafts(UNSEEN_SHORT)
    )
    assert cured >= 43 and misled <= 3 and flagged <= 3
