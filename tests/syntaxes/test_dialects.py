"""Prose that Markdown's dialects and the novel sites wrap in their own notation."""

import pytest

from merihari.document.ruby import rubies
from merihari.syntaxes import read
from reading import outline

A, B = "朝は米を炊きます。", "昼は麺をゆでます。"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{{/* メモ */}}{A}\n\n{B}", [A, B]),
        (f"%%メモ%%{A}\n\n{B}", [A, B]),
        (f"```{{note}}\n:class: dropdown\n{A}\n\n{B}\n```\n\n{A}", ["EDGE", A, B, "EDGE", A]),
        (f"````{{tip}}\n{A}\n\n```py\nx\n```\n````\n\n{B}", ["EDGE", A, "CODE", "EDGE", B]),
        (f"```{{r}}\n# {A}\n```\n\n(rice)=\n{B}", ["CODE", "MARKUP", B]),
        (f"{A}\n\n![米を炊きます](/a.png =250x)", [A, "IMAGE"]),
        ("{殺菌|さっきん}が要です。", ["殺菌が要です。"]),
    ],
)
def test_markdown_dialects(source, expected):
    assert outline(source) == expected


def test_pixiv():
    source = f"[chapter:朝]\n[[rb:米 > こめ]]と[[jumpuri:麺 > https://example.com]]です。\n[newpage]\n{B}\n"
    assert outline(source, "plain") == ["HEADING:朝", "米と麺です。", "EDGE", B]


@pytest.mark.parametrize(
    ("source", "syntax"),
    [
        ("青梅《あおうめ》｜氷砂糖《シュガー》です。", "plain"),
        ("青梅（あおうめ）[[rb:氷砂糖 > シュガー]]です。", "plain"),
        ("<ruby>青梅<rp>(</rp><rt>あおうめ</rt><rp>)</rp></ruby>{氷砂糖|シュガー}です。", "markdown"),
    ],
)
def test_a_base_leads_to_its_reading(source, syntax):
    assert list(rubies(read(source, syntax).blocks[0].prose[0], source, 0)) == [(0, 2, "あおうめ"), (2, 5, "シュガー")]
