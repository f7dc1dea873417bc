import math

import numpy as np
import pytest

from emphasis_texts import runs_in, surfaces, table_of
from merihari.emphasis.context import Code
from merihari.emphasis.crf import GROUPS, IdfTable, features, sentence_means
from merihari.emphasis.word_table import LONGEST_SENTENCE, SentencePosition

TEXT = """# 機械学習の入門

機械学習は統計を使います。機械翻訳も統計を使います。どちらも人気です。

## 統計の準備

- 統計と機械学習を復習します。
"""


def values(column, word, text=TEXT):
    return [int(value) for value, surface in zip(column, surfaces(runs_in(text)), strict=True) if surface == word]


@pytest.mark.parametrize(
    ("code", "word", "expected"),
    [
        (Code.COUNT, "統計", [3, 3, 3]),
        (Code.COUNT, "翻訳", [1]),
        (Code.COUNT, "を", [0, 0, 0]),
        (Code.MENTION, "機械", [1, 2, 3]),
        (Code.TERM_COUNT, "機械", [2, 1, 2]),
        (Code.TERM_MENTION, "機械", [1, 1, 2]),
        (Code.TITLE, "機械", [2, 1, 2]),
        (Code.TITLE, "翻訳", [0]),
        (Code.HEADING, "統計", [3, 3, 4]),
        (Code.HEADING, "機械", [4, 2, 3]),
        (Code.BLOCK, "統計", [1, 1, 2]),
    ],
)
def test_codes(code, word, expected):
    assert values(table_of(TEXT).codes[:, code], word) == expected


def test_a_compound_does_not_run_on_into_the_next_item():
    text = "- 最初に学ぶのは機械\n- 学習はあとでします\n- 機械学習は難しいです\n"
    assert values(table_of(text).codes[:, Code.TERM_COUNT], "機械", text) == [1, 1]


def test_prose_without_a_noun_or_a_title():
    assert len(table_of("ああ、そうですね。")) == 6


def test_a_long_sentence_is_read_in_pieces():
    assert np.diff(table_of("猫と" * 250 + "犬。").sentences()).tolist() == [LONGEST_SENTENCE, LONGEST_SENTENCE, 102]


def test_idf_and_tfidf():
    idf = IdfTable.count(map(table_of, ["統計を学びます。", "統計が好きです。", "猫を飼います。", "犬を飼います。"]))
    tfidf = idf.tfidf(table_of("統計と統計と猫と鯨です。"))
    rare, common = math.log(4), math.log(2)
    assert tfidf == pytest.approx([2 * common, 0, 2 * common, 0, rare, 0, rare, 0, 0], abs=0.1)


def test_sentence_means():
    assert sentence_means(table_of("猫だ。犬と猿だ。"), np.arange(8.0)).tolist() == [1] * 3 + [5] * 5


def test_the_papers_six_groups():
    found = features(table_of(TEXT), IdfTable.count(map(table_of, ["人気です。", *["統計です。"] * 40])))
    assert tuple(found) == GROUPS
    assert len(set(values(found["word"], "統計"))) == 1
    assert values(found["word"], "翻訳") != values(found["word"], "復習")
    assert values(found["pos"], "翻訳") == values(found["pos"], "復習")
    assert values(found["tfidf"], "機械")[0] > values(found["tfidf"], "翻訳")[0] > values(found["tfidf"], "統計")[0]
    assert values(found["sentence_tfidf"], "学習")[0] > values(found["sentence_tfidf"], "人気")[0]
    assert values(found["paragraph"], "。") == [
        SentencePosition.FIRST,
        SentencePosition.MIDDLE,
        SentencePosition.LAST,
        SentencePosition.ONLY,
    ]
    assert values(found["title"], "学習") + values(found["title"], "翻訳") == [1, 1, 0]
