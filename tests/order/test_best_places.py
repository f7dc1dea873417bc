"""Where a paragraph belongs, through the shipped model."""

import pytest

from merihari.document.units import units
from merihari.order import placement
from merihari.order.placement import best_places
from merihari.syntaxes import read
from order.test_model import fresh_model, jumble

STRAY = "次に、その急須に沸いた湯を注ぎ、茶葉が開くまで三十秒ほど待ちます。"
BLOCKS = [
    "# 朝の支度",
    "この記事では、私の朝の支度を紹介します。",
    "## お茶をいれる",
    "まず、急須に茶葉を大さじ一杯入れます。",
    STRAY,
    "最後に、急須のお茶を湯飲みに注ぎ分けます。",
    "## 洗濯をする",
    "洗濯機には、色の濃い衣類を分けて入れます。",
    "- 洗剤\n- 柔軟剤",
    "脱水が終わったら、衣類をすぐにベランダへ干します。",
    "## ごみを出す",
]


def ranked(blocks, paragraph):
    document = read("\n\n".join(blocks) + "\n", "markdown")
    (unit,) = (unit for unit in units(document) if unit.first_block == blocks.index(paragraph))
    return best_places(fresh_model(), document, unit)


def test_a_stray_paragraph_is_sent_back_to_its_section():
    blocks = [block for block in BLOCKS if block != STRAY]
    blocks.insert(8, STRAY)
    best = ranked(blocks, STRAY)[0]
    assert blocks[best.before].startswith("最後に") and best.score > 0 and not best.is_present


def test_a_paragraph_in_its_place_is_told_to_stay():
    assert ranked(BLOCKS, STRAY)[0] == (4, 0, True)


def test_each_place_is_listed_once_an_empty_section_too_and_none_parts_a_list_from_its_lead_in():
    assert sorted(place.before for place in ranked(BLOCKS, STRAY)) == [1, 2, 3, 4, 6, 7, 9, 10, 11]


@pytest.mark.parametrize("blocks", [[STRAY], ["# 題", STRAY], [STRAY, "- 茶葉"]])
def test_the_only_paragraph_has_only_its_present_place(blocks):
    assert [place.is_present for place in ranked(blocks, STRAY)] == [True]


def test_a_long_document_keeps_the_present_place_among_its_shortlist(monkeypatch):
    monkeypatch.setattr(placement, "_READ_BY_NETWORKS", 5)
    model, document = fresh_model(), jumble(1)
    for unit in units(document)[::20]:
        places = best_places(model, document, unit)
        assert len(places) in (5, 6) and [place.before for place in places if place.is_present] == [unit.first_block]
