"""Short prose, through the shipped model."""

import unicodedata

import pytest

import merihari
from drafts import DRAFTS
from merihari.analysis import Version
from merihari.order.envelope import body_of
from merihari.order.model.short_text import is_short_prose
from merihari.syntaxes import read

PARAGRAPHS = "朝は雨だった。\n\n昼には晴れた。\n"


def margins(source):
    return [pair.margin for pair in merihari.analyze(source).pairs]


def flagged(source):
    return [index for index, pair in enumerate(merihari.analyze(source).pairs) if pair.flagged]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (PARAGRAPHS, True),
        (f"---\ntitle: 天気\n---\n\n# 天気\n\n{PARAGRAPHS}\n<!-- memo -->\n\n{PARAGRAPHS}", True),
        (f"{PARAGRAPHS}\n## 翌日\n\n{PARAGRAPHS}", False),
        (f"- 傘\n\n{PARAGRAPHS}", False),
        (f"{'朝は雨だった。' * 25}\n\n昼には晴れた。\n", False),
        ("\n".join([PARAGRAPHS] * 8), False),
    ],
)
def test_short_prose_is_a_few_brief_paragraphs_and_nothing_else(source, expected):
    assert is_short_prose(read(source, "markdown")) is expected


def test_a_swap_negates_the_margin():
    for draft in DRAFTS[::15]:
        # A letter's addressee and signature are no part of its body, so moving one makes another text of it.
        is_letter = body_of(document := read(draft.source(), "markdown")) is not document
        for index, margin in enumerate([] if is_letter else margins(draft.source())):
            assert margins(draft.source(index))[index] == pytest.approx(-margin, abs=0.002)


def test_how_a_draft_is_saved_changes_no_margin():
    for draft in DRAFTS[::15]:
        saved = unicodedata.normalize("NFD", draft.source()).replace("\n", "\r\n")
        assert margins(saved) == margins(draft.source())


def test_some_swaps_that_no_cue_decides_are_caught_while_right_drafts_stay_quiet():
    undecided = [draft for draft in DRAFTS if draft.missed]
    assert sum(draft.pair in flagged(draft.source(draft.pair)) for draft in undecided) >= len(undecided) / 4
    assert sum(bool(flagged(draft.source())) for draft in DRAFTS) <= len(DRAFTS) / 50


def test_a_result_before_its_cause_is_flagged_with_its_connective():
    opening, ending = "日本の家の形は、地域によって違います。", "旅に出たら、屋根にも目を向けてみてください。"
    cause = "北陸や東北では、冬になると二メートルを超える雪が積もります。"
    result = "だから、雪が滑り落ちるように屋根の傾きを急にしてあるのです。"
    assert not flagged("\n\n".join(["# 雪国の屋根", opening, cause, result, ending]))
    wrong = read("\n\n".join(["# 雪国の屋根", opening, result, cause, ending]), "markdown")
    found = Version.of(wrong).order().swaps
    assert [(finding.first.first_block, finding.cue) for finding in found] == [(2, "connective-second-loose")]
