from itertools import combinations

import pytest

from merihari.document.words import tokenize
from merihari.order.model.paper_features import describe, paragraph_units, row_of
from merihari.training import corpus
from merihari.training.experiments import pairs

pytestmark = pytest.mark.slow

TEXT = """\
# 村

村に川と橋がある。

川と橋を見る。魚が泳ぐ。鳥が飛ぶ。

山に雪が降る。

## 冬

村の冬は長い。
"""


def drawn(folder, text, level, case, limit=100):
    (folder / "a.md").write_text(text, "utf-8")
    return pairs.draw(corpus.load([folder]), level, case, limit, seed=0)


@pytest.mark.parametrize(
    ("level", "case", "places"),
    [
        ("paragraphs", 1, [(1, 2)]),
        ("paragraphs", 2, [(1, 2), (2, 3)]),
        ("paragraphs", 3, list(combinations([1, 2, 3, 5], 2))),
        ("sentences", 1, [(0, 1)]),
        ("sentences", 2, [(0, 1), (1, 2)]),
        ("sentences", 3, [(0, 1), (0, 2), (1, 2)]),
    ],
)
def test_the_pairs_of_each_case(tmp_path, level, case, places):
    assert [(pair.first, pair.second) for pair in drawn(tmp_path, TEXT, level, case)] == places


def test_the_baselines_compare_with_the_previous_unit():
    texts = "村に川と橋がある。", "川と橋で魚と鳥と虫と花と草を見る。", "村に雪。"
    previous, a, b = paragraph_units([tokenize(text) for text in texts])
    assert pairs.baseline1(a, b, previous) == 2 - 1  # 川 and 橋 against 村: A first
    assert pairs.baseline2(a, b, previous) == 1 / 2 - 6 / 8  # A has the larger share of new words: B first


def test_a_pair_sees_only_what_precedes_both_of_its_paragraphs(tmp_path):
    found = {(pair.first, pair.second): pair for pair in drawn(tmp_path, TEXT, "paragraphs", 3)}

    def shared(places):
        names = (describe(feature, {}) for feature in found[places].example[0].tolist() if row_of(feature) == 12)
        return {name for name in names if ">" in name}

    assert shared((1, 5)) == set()
    assert shared((2, 5)) == {"a12A > 0", "a12A > 1", "a12B > 0"}
    assert shared((3, 5)) == {"a12B > 0"}
    assert [found[places].baseline1 for places in ((1, 5), (2, 5), (3, 5))] == [0, 1, 0]


def test_a_long_document_gives_few_pairs_and_the_same_ones_each_time(tmp_path):
    text = "雨が降る。\n\n" * 300
    first, again = ([pair[1:3] for pair in drawn(tmp_path, text, "paragraphs", 3)] for _ in range(2))
    assert first == again
    assert len(set(first)) == pairs.PAIRS_A_DOCUMENT
    assert len(drawn(tmp_path, text, "paragraphs", 2, limit=7)) == 7
