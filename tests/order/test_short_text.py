"""Short prose, through the shipped model."""

import unicodedata

import pytest

import merihari
from drafts import DRAFTS
from merihari.order.model.short_text import is_short_prose
from merihari.order.search import pair_margins
from merihari.syntaxes import read
from order.test_model import fresh_model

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


def test_a_swap_negates_the_models_margin():
    model = fresh_model()
    for draft in DRAFTS[::30]:
        for first, margin in pair_margins(model, read(draft.source(), "markdown")).items():
            after = pair_margins(model, read(draft.source(first - 1), "markdown"))
            assert after[first] == pytest.approx(-margin, abs=0.002)


def test_how_a_draft_is_saved_changes_no_margin():
    for draft in DRAFTS[::15]:
        saved = unicodedata.normalize("NFD", draft.source()).replace("\n", "\r\n")
        assert margins(saved) == margins(draft.source())


def test_a_result_before_its_cause_is_flagged():
    opening, ending = "日本の家の形は、地域によって違います。", "旅に出たら、屋根にも目を向けてみてください。"
    cause = "北陸や東北では、冬になると二メートルを超える雪が積もります。"
    result = "だから、雪が滑り落ちるように屋根の傾きを急にしてあるのです。"
    assert not flagged("\n\n".join(["# 雪国の屋根", opening, cause, result, ending]))
    assert flagged("\n\n".join(["# 雪国の屋根", opening, result, cause, ending])) == [1]
