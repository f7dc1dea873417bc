"""A reason is a statement about the text, so it is given only where the text bears it out."""

import pytest

from merihari.emphasis import reasons
from merihari.emphasis.context import runs_of
from merihari.emphasis.phrases import Phrase
from merihari.syntaxes import read

USED = "ここで遅延評価を使います。"
AGAIN = "\n\n後で遅延評価に戻ります。"


def reason(text, phrase, is_term, sentence="", syntax="markdown"):
    document = read(text, syntax)
    run = next(run for run in runs_of(document) if (sentence or phrase) in run.prose.text)
    start = run.prose.text.index(phrase, run.prose.text.index(sentence))
    first, last = run.words.starts.tolist().index(start), run.words.ends.tolist().index(start + len(phrase))
    return reasons.explain(document, run, Phrase(first, last, start, start + len(phrase), 0.5, is_term))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# 遅延評価の話\n\n必要になるまで計算しないことを遅延評価と呼びます。", reasons.DEFINED),
        ("遅延評価とは、必要になるまで計算しないことです。", reasons.DEFINED),
        ("これは遅延評価とは異なります。", reasons.TERM),
        ("ここで遅延評価という仕組みを使います。", reasons.NAMED),
        ("ここで遅延評価（lazy evaluation）を使います。", reasons.GLOSSED),
        ("ここで「遅延評価」を使います。", reasons.QUOTED),
        (f"# 遅延評価の話\n\n{USED}{AGAIN}", reasons.IN_TITLE),
        (f"# 評価の遅延\n\n{USED}", reasons.TERM),
        (f"# 題\n\n## 遅延評価\n\n{USED}", reasons.IN_HEADING),
        (USED + AGAIN, reasons.INTRODUCED),
        (USED, reasons.TERM),
    ],
)
def test_terms(text, expected):
    assert reason(text, "遅延評価", True) == expected


@pytest.mark.parametrize(
    "earlier",
    [
        "まず遅延評価を見ます。",
        "まず遅延評価戦略を見ます。",
        "## 遅延評価\n\n## 次の節",
        "| 名前 |\n| --- |\n| 遅延評価 |",
        "```\n遅延評価\n```",
        "まず｜遅延《ちえん》評価を見ます。",
    ],
)
def test_a_term_that_came_earlier_is_not_called_new(earlier):
    assert reason(f"# 題\n\n{earlier}\n\n{USED}{AGAIN}", "遅延評価", True, USED) == reasons.TERM


@pytest.mark.parametrize(("heading", "term"), [("東京都の話", "京都"), ("Googleの話", "Go")])
def test_a_term_inside_a_longer_word_is_not_in_the_title_or_the_heading(heading, term):
    assert reason(f"# {heading}\n\n## {heading}\n\nここでは{term}を選びます。", term, True) == reasons.TERM


def test_the_first_line_of_plain_text_is_its_title():
    text = f"遅延評価のご提案\n\n　計算が遅くなってきた。\n　{USED}\n　後で遅延評価に戻ります。\n"
    assert reason(text, "遅延評価", True, USED, "plain") == reasons.IN_TITLE


@pytest.mark.parametrize(
    ("text", "phrase", "expected"),
    [
        ("大切なのは、名前を短くすることです。", "名前を短くすること", "「大切なのは」 announces the point"),
        ("名前を短くすることが重要です。", "名前を短くすること", "「…が重要」 announces the point"),
        ("つまり、名前は短くします。", "名前は短くします", "「つまり」 sums up what came before"),
        ("名前は必ず短くします。", "名前は必ず短くします", "「必ず」 urges or warns the reader"),
        (
            "長さではなく意味で選びます。",
            "長さではなく意味で選びます",
            "「ではなく」 sets the point against its opposite",
        ),
        ("問題を解決して先へ進みます。", "問題を解決して先へ進みます", reasons.CLAIM),
        ("処理は非常に速くなります。", "処理は非常に速くなります", reasons.CLAIM),
        ("重要度は毎月見直します。", "重要度は毎月見直します", reasons.CLAIM),
        ("名前の長さは重要ではありません。", "名前の長さは重要ではありません", reasons.CLAIM),
        ("公開鍵は、誰に渡してもかまいません。", "誰に渡してもかまいません", reasons.CLAIM),
        ("エンドポイントは、設定から読み込みます。", "設定から読み込みます", reasons.CLAIM),
        ("必ず届くとは限らないので、名前は短くします。", "名前は短くします", reasons.CLAIM),
        ("名前は短くします。つまり、楽をします。", "名前は短くします", reasons.CLAIM),
    ],
)
def test_claims(text, phrase, expected):
    assert reason(text, phrase, False) == expected
