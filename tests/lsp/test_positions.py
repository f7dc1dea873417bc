import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol.types import Position, Range

from merihari.document.edits import apply
from merihari.lsp.positions import Lines

ENCODINGS = ["utf-8", "utf-16", "utf-32"]
texts = st.text("あa😀𠮷\r\n\u2028\x0c\x85", max_size=12)


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 8), ("utf-16", 4), ("utf-32", 3)])
def test_characters_are_counted_in_the_agreed_units(encoding, character):
    lines = Lines.of("一行目\r\naあ😀次", encoding)
    assert lines.range((8, 8)).start == Position(1, character)
    assert lines.offset(Position(1, character)) == 8


def test_only_cr_and_lf_end_a_line():
    assert Lines.of("a\u2028b\x0c\x85\nc\rd\r\ne", "utf-16").starts == [0, 6, 8, 11]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_position_past_an_end_means_that_end(encoding):
    lines = Lines.of("あ\r\nい", encoding)
    assert [lines.offset(Position(*place)) for place in [(0, 99), (1, 99), (2, 0), (9, 9)]] == [1, 4, 4, 4]


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 2), ("utf-8", 4), ("utf-16", 2)])
def test_a_position_inside_a_character_means_its_start(encoding, character):
    assert Lines.of("a😀b", encoding).offset(Position(0, character)) == 1


def changed(lines, place, inserted):
    edit, cursor = lines.edit_for(place, inserted)
    return lines.after(edit, apply(lines.text, [edit])), cursor


def test_an_edit_can_part_and_join_a_surrogate_pair():
    inside = Position(0, 2)
    parted, _ = changed(Lines.of("a😀b", "utf-16"), Range(inside, inside), "x")
    assert parted.text == "a\ud83dx\ude00b"
    joined, _ = changed(parted, Range(inside, Position(0, 3)), "")
    assert joined.text == "a😀b"


def test_a_span_is_cut_at_line_ends():
    assert list(Lines.of("あい\r\nうえ\n\nお", "utf-16").by_line((1, 9))) == [(1, 2), (4, 6), (8, 9)]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(texts, texts, st.sampled_from(ENCODINGS), st.data())
def test_an_edit_gives_what_reading_afresh_would(text, inserted, encoding, data):
    places = [offset for offset in range(len(text) + 1) if not re.match("\r\n", text[max(offset - 1, 0) : offset + 1])]
    start, end = sorted(data.draw(st.tuples(st.sampled_from(places), st.sampled_from(places))))
    lines = Lines.of(text, encoding)
    assert lines.span(lines.range((start, end))) == (start, end)

    edited, cursor = changed(lines, lines.range((start, end)), inserted)
    assert edited.text == text[:start] + inserted + text[end:]
    assert edited.starts == Lines.of(edited.text, encoding).starts
    assert cursor == start + len(inserted)
