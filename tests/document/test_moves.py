from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from editing import move, swap, swap_is_safe, swap_with_neighbour
from manuscripts import manuscripts, seeded
from merihari.document.edits import apply
from merihari.document.enclosures import torn_by
from merihari.document.letters import movable_blocks
from merihari.document.moves import move_blocks
from merihari.document.units import passage, units
from merihari.errors import RefusedError
from merihari.syntaxes import read

A, B, C = "朝は米を炊きます。", "昼は麺をゆでます。", "夜は魚を焼きます。"
LEAD = "次のように書きます。"


def texts(document):
    return [(block.kind, document.source[block.start : block.end]) for block in document.blocks]


@seeded
@given(manuscripts())
def test_a_swap_loses_nothing_and_two_restore_the_text(manuscript):
    source, syntax = manuscript
    document = read(source, syntax)
    for index in document.pairs():
        swapped = read(apply(source, swap(document, index)), syntax)
        assert Counter(swapped.source) == Counter(source)
        expected = texts(document)
        expected[index : index + 2] = expected[index + 1], expected[index]
        reads_the_same = texts(swapped) == expected and swapped.title == document.title
        is_free = {index, index + 1} <= set(movable_blocks(document)) and not torn_by(document, range(index, index + 3))
        assert swap_is_safe(document, index) == (reads_the_same and is_free)
        if swap_is_safe(document, index):
            assert apply(swapped.source, swap(swapped, index)) == source


@seeded
@given(manuscripts(), st.sampled_from([-1, 1]))
def test_a_move_keeps_every_block(manuscript, direction):
    source, syntax = manuscript
    document = read(source, syntax)
    for unit in units(document):
        if edits := swap_with_neighbour(document, unit.span[0], direction):
            assert sorted(texts(read(apply(source, edits), syntax))) == sorted(texts(document))


@pytest.mark.parametrize(
    ("layout", "syntax"),
    [
        ("😀𠮷{}\r\n\r\n \r\n{}", "markdown"),
        ("{}  \n\n{}\n", "markdown"),
        ("　{}  \n　{}\n", "markdown"),
        ("　{}\\\n　{}\n", "markdown"),
        ("\ufeff{}\n{}", "plain"),
        ("  {}\n　\n{}\n", "plain"),
    ],
)
def test_a_swap_changes_nothing_around_the_paragraphs(layout, syntax):
    layout = layout.replace("😀𠮷", "# 😀𠮷\u2028題\r\n")
    document = read(layout.format(A, B), syntax)
    (index,) = document.pairs()
    assert swap_is_safe(document, index)
    assert apply(document.source, swap(document, index)) == layout.format(B, A)


def test_a_full_width_indent_travels_with_its_paragraph():
    document = read(f"　{A}\n「おはよう」\n", "plain")
    assert apply(document.source, swap(document, 0)) == f"「おはよう」\n　{A}\n"


@pytest.mark.parametrize(
    ("source", "syntax"),
    [
        (f"{A}\n\n米の話\n\n{B}\n", "markdown"),  # it would become the title
        (f"{A}\n{B}{C}\nそれから、\n", "plain"),  # it would run into the next line
        (f'[a]: a.html\n{A}\n\n"米です。"\n', "markdown"),  # it would become the link's title
    ],
)
def test_a_swap_that_changes_the_reading_is_unsafe(source, syntax):
    document = read(source, syntax)
    assert not all(swap_is_safe(document, index) for index in document.pairs())


@pytest.mark.parametrize("exhibit", ["```\nx\n\ny\n```", "- 米\n\n- 麺", "![絵](a.png)", "$$\nx\n$$", "> 引用です。"])
def test_a_lead_in_travels_with_what_it_introduces(exhibit):
    source = f"{A}\n\n{LEAD}\n\n{exhibit}\n\n{B}\n"
    document, offset = read(source, "markdown"), source.index(LEAD) + 2
    assert apply(source, swap_with_neighbour(document, offset, -1)) == f"{LEAD}\n\n{exhibit}\n\n{A}\n\n{B}\n"
    assert apply(source, swap_with_neighbour(document, offset, 1)) == f"{A}\n\n{B}\n\n{LEAD}\n\n{exhibit}\n"
    assert swap_with_neighbour(document, source.index(B), -1) == swap_with_neighbour(document, offset, 1)


def test_definitions_stay_where_they_are():
    layout = "{}\n\n[^1]: 注です。\n\n[a]: a.html\n\n{}\n"
    document = read(layout.format(A, B), "markdown")
    assert apply(document.source, swap_with_neighbour(document, 0, 1)) == layout.format(B, A)


@pytest.mark.parametrize("between", ["# 見出し", ":::note", "---", "<div>", "<!-- merihari-disable -->"])
def test_nothing_moves_across_a_heading_or_an_edge(between):
    source = f"{A}\n\n{between}\n\n{B}\n\n{C}\n"
    document = read(source, "markdown")
    assert swap_with_neighbour(document, 0, 1) is None
    assert passage(document, (0, len(source))) is None


def test_only_a_paragraph_with_a_neighbour_moves():
    source = f"{A}\n\n{B}\n\n```\nx\n```\n"
    document = read(source, "markdown")
    assert swap_with_neighbour(document, 0, -1) is None
    assert swap_with_neighbour(document, source.index(B), 1) is None
    assert swap_with_neighbour(document, source.index("x"), -1) == swap_with_neighbour(document, 0, 1)
    assert swap_with_neighbour(document, len(A), 1) is not None
    assert swap_with_neighbour(read("", "markdown"), 0, 1) is None


def test_a_move_that_would_merge_paragraphs_is_refused():
    assert swap_with_neighbour(read(f"{LEAD}\n```\nx\n```\n{A}\n", "markdown"), 0, 1) is None


@pytest.mark.parametrize(("count", "is_passage"), [(0, False), (2, False), (3, True), (8, True), (9, False)])
def test_a_passage_has_three_to_eight_paragraphs(count, is_passage):
    source = f"{A}\n\n" * count
    assert (passage(read(source, "markdown"), (0, len(source))) is not None) == is_passage


def test_a_passage_is_reordered_by_units():
    source = f"{A}\n\n{LEAD}\n\n- 米\n\n{B}\n\n{C}\n\n{A}\n"
    document = read(source, "markdown")
    chosen = passage(document, (source.index("米\n"), source.index(C) + 1))
    assert apply(source, move(document, chosen, (2, 0, 1))) == f"{A}\n\n{C}\n\n{LEAD}\n\n- 米\n\n{B}\n\n{A}\n"


@pytest.mark.parametrize(
    ("moved", "before", "expected"),
    [
        (range(1, 2), 5, "# 朝\n{B}\n\n# 夜\n{C}\n{A}"),
        (range(4, 5), 3, "# 朝\n{A}\n{B}\n{C}\n\n# 夜"),
        (range(2, 3), 4, "# 朝\n{A}\n\n# 夜\n{B}\n{C}"),
        (range(3, 5), 0, "# 夜\n{C}\n\n# 朝\n{A}\n{B}"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_blocks_move_anywhere_and_the_layout_stays(moved, before, expected, line_end):
    source = f"# 朝\n{A}\n{B}\n\n# 夜\n{C}".replace("\n", line_end)
    result = apply(source, move_blocks(read(source, "plain"), moved, before))
    assert result == expected.format(A=A, B=B, C=C).replace("\n", line_end)


@pytest.mark.parametrize(
    ("source", "moved", "before", "reason"),
    [
        (f"{A}\n\n:::note\n{B}\n:::\n", range(1), 3, ":::n at line 3"),
        (f"「{A}\n\n{B}」\n\n{C}\n", range(1, 2), 3, "「 at line 1"),
        (f"<!-- merihari-disable-next -->\n\n{A}\n\n{B}\n", range(1, 2), 3, "merihari-disable at line 1"),
        (f"---\ntitle: 題\n---\n\n{A}\n", range(1, 2), 0, "front and back matter"),
        (f"{A}\n\n{B}\n\n```\nx\n", range(1), 3, "structure"),
    ],
)
def test_an_unsafe_move_is_refused_with_its_reason(source, moved, before, reason):
    with pytest.raises(RefusedError) as refusal:
        move_blocks(read(source, "markdown"), moved, before)
    assert reason in refusal.value.reason


def test_paragraphs_move_freely_inside_an_enclosure_and_past_one():
    source = f"{A}\n\n:::note\n{B}\n\n{C}\n:::\n\nC++と:)と1)です。\n\nC++です。\n"
    document = read(source, "markdown")
    assert swap_is_safe(document, 2) and swap_is_safe(document, 5)
    assert move_blocks(document, range(1), 6)
