"""Terms that are used before they are explained, or are explained twice."""

import pytest

from rule_texts import BETWEEN, CLOSING, draft, findings, fixed

USE = "評価にはAHTを使いました。"
GLOSS = "平均処理時間（AHT）は十二分でした。"
TERM = "汎化性能とは、未知の入力に対する正しさのことです。"


def said(*blocks):
    return findings(draft("# 試行の報告", *blocks), "late-definition")


def apart(early, late, heading="## 方法"):
    return heading, early, BETWEEN, "## 結果", CLOSING, late


@pytest.mark.parametrize("gloss", ["平均処理時間（AHT）", "AHT（平均処理時間）", "AHT (Average Handling Time)"])
def test_the_gloss_moves_to_the_first_use(gloss):
    source = draft("# 試行の報告", *apart(USE, f"{gloss}は十二分でした。"))
    (finding,) = findings(source, "late-definition")
    assert fixed(source, finding) == draft("# 試行の報告", *apart(USE.replace("AHT", gloss), "AHTは十二分でした。"))


def test_a_term_that_the_text_leans_on_before_its_definition():
    (finding,) = said(*apart("汎化性能を測りました。\n\n層を増やすと、汎化性能が落ちました。", TERM))
    assert "“汎化性能”" in finding.message and finding.fixes == ()


@pytest.mark.parametrize(
    "blocks", [(GLOSS, "電話では、平均処理時間（AHT）が短めです。"), (TERM, BETWEEN, TERM[:-3] + "をいいます。")]
)
def test_a_second_definition(blocks):
    (finding,) = said("## 結果", *blocks)
    assert "already explained" in finding.message


@pytest.mark.parametrize(
    "blocks",
    [
        ("## 結果", USE, GLOSS),
        apart(USE, GLOSS, "## 概要"),
        apart("本稿ではAHTを取り上げます。", GLOSS),
        apart("評価には、後述するAHTを使いました。", GLOSS),
        apart("評価には[AHT](https://example.com/)を使いました。", GLOSS),
        apart("評価には、指標のひとつであるAHTを使いました。", GLOSS),
        apart("指標には、件数やAHTなどがあります。", GLOSS),
        apart(BETWEEN, GLOSS, "## AHTの測り方"),
        apart("表示にはCSSを使いました。", "段階的様式表（CSS）は三枚です。"),
        apart("汎化性能を測りました。", TERM),
        apart("汎化性能を測りました。\n\n層を増やすと、汎化性能が落ちました。", TERM, "## はじめに"),
        apart(GLOSS, "電話では、平均処理時間（AHT）が短めです。"),
    ],
)
def test_it_stays_quiet(blocks):
    assert said(*blocks) == []
