"""The search for better moves, through the shipped model."""

import random

import pytest

from merihari.document.edits import apply
from merihari.document.moves import move_blocks
from merihari.document.units import units
from merihari.errors import CancelledError
from merihari.order.search import better_moves, gain_of
from merihari.syntaxes import read
from order.test_model import fresh_model, jumble


def gains(model, document):
    return {
        (move.unit.first_block, move.before): move.gain for move in better_moves(model, document) if move.gain > 0.01
    }


@pytest.mark.parametrize("seed", range(2))
def test_moving_back_negates_the_gain_however_far_and_past_any_heading(seed):
    model, document, chance = fresh_model(), jumble(seed), random.Random(seed)
    for unit in chance.sample(units(document), 8):
        before = chance.choice([other for other in units(document) if other != unit]).first_block
        if before != unit.blocks.stop:
            moved = read(apply(document.source, move_blocks(document, unit.blocks, before)), "markdown")
            size, down = len(unit.blocks), before > unit.first_block
            now, back = (before - size, unit.first_block) if down else (before, unit.blocks.stop)
            undone = gain_of(model, moved, range(now, now + size), back)
            assert undone == pytest.approx(-gain_of(model, document, unit.blocks, before), abs=0.003)


def test_the_search_gives_what_each_move_alone_gains_within_five_places_of_a_section():
    model, document = fresh_model(), jumble(2)
    moves = better_moves(model, document)
    assert {move.places for move in moves} == {-5, -4, -3, -2, 1, 2, 3, 4, 5}
    assert [move.gain for move in moves] == sorted((move.gain for move in moves), reverse=True)
    for move in moves[::4]:
        assert move.gain == pytest.approx(gain_of(model, document, move.unit.blocks, move.before), abs=0.003)
        span = sorted([move.unit, *move.passed])
        assert "## " not in document.source[span[0].span[0] : span[-1].span[1]]


def test_cached_gains_equal_fresh_ones_after_edits_near_and_far():
    chance, model, document = random.Random(5), fresh_model(), jumble(5, length=120)
    for _ in range(5):
        better_moves(model, document)
        block = chance.choice(document.blocks)
        addition = chance.choice(["急須と会議の資料を2019年に買った。", "\n\n## 見出し", "\n\n新しい段落です。"])
        document = read(document.source[: block.end] + addition + document.source[block.end :], "markdown")
    assert gains(model, document) == pytest.approx(gains(fresh_model(), document), abs=0.002)


def test_a_cancelled_search_stops():
    def cancelled():
        raise CancelledError

    with pytest.raises(CancelledError):
        better_moves(fresh_model(), jumble(8), cancelled)
