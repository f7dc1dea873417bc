"""The search for better moves, through the shipped model."""

import random

import pytest

from merihari.document.cache import Caches
from merihari.document.edits import apply
from merihari.document.moves import move_blocks
from merihari.document.units import units
from merihari.errors import CancelledError
from merihari.order.detect import cue_violations, move_gains
from merihari.order.search import exchange_for, gains, pair_margins
from merihari.syntaxes import read
from order.test_model import fresh_model, jumble


def searched(model, document):
    return dict(move_gains(model, document, pair_margins(model, document)))


def gain_of(model, document, exchange):
    return gains(model, document, [[exchange]])[0][0]


@pytest.mark.parametrize("seed", range(2))
def test_moving_back_negates_the_gain_however_far_and_past_any_heading(seed):
    model, document, chance = fresh_model(), jumble(seed), random.Random(seed)
    for unit in chance.sample(units(document), 8):
        before = chance.choice([other for other in units(document) if other != unit]).first_block
        if before != unit.blocks.stop:
            moved = read(apply(document.source, move_blocks(document, unit.blocks, before)), "markdown")
            start, middle, stop = exchange = exchange_for(unit.blocks, before)
            undone = gain_of(model, moved, (start, start + stop - middle, stop))
            assert undone == pytest.approx(-gain_of(model, document, exchange), abs=0.003)


def test_the_search_gives_what_each_move_alone_gains_within_five_places_of_a_section():
    model, document = fresh_model(), jumble(2)
    moves = searched(model, document)
    assert {move.passed for move in moves} == {1, 2, 3, 4, 5}
    for move in list(moves)[::8]:
        assert moves[move] == pytest.approx(gain_of(model, document, move.exchange), abs=0.003)
        assert "## " not in document.source[slice(*document.span_of(range(move.earlier, move.later + 1)))]


def test_longer_moves_are_tried_only_where_a_joint_is_weak():
    model, document = fresh_model(), read("\n\n".join(f"{number}番目の段落です。" for number in range(8)), "markdown")
    firm = dict.fromkeys(document.pairs(), -5.0)
    assert not list(move_gains(model, document, firm))
    tried = [move.exchange for move, _gain in move_gains(model, document, firm | {3: 0.0})]
    assert sorted(tried) == [(0, 4, 5), (1, 4, 5), (2, 4, 5), (3, 4, 6), (3, 4, 7), (3, 4, 8)]


def test_what_is_kept_equals_a_fresh_reading_after_edits_near_and_far():
    chance, model, document = random.Random(5), fresh_model(), jumble(5, length=150)
    for _ in range(5):
        searched(model, document)
        cue_violations(document)
        block = chance.choice(document.blocks)
        addition = chance.choice(["急須と会議の資料を2019年に買った。", "\n\n## 見出し", "\n\n次に、新しい段落です。"])
        document = read(document.source[: block.end] + addition + document.source[block.end :], "markdown")
    kept = searched(model, document), cue_violations(document)
    with Caches().in_use():
        assert kept[0] == pytest.approx(searched(model, document), abs=0.002)
        assert kept[1] == cue_violations(document)


def test_a_cancelled_search_stops():
    def cancelled():
        raise CancelledError

    model, document = fresh_model(), jumble(8)
    with pytest.raises(CancelledError):
        move_gains(model, document, pair_margins(model, document), cancelled)
