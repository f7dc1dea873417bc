import gc
import weakref

import pytest

from formatted import SPELLINGS, draft
from merihari.analysis import OpenDocument
from merihari.document import cache
from merihari.document.blocks import MAX_CHARACTERS
from merihari.document.edits import Edit
from merihari.document.words import words_of
from merihari.errors import LimitError
from merihari.syntaxes import SYNTAXES, read
from merihari.syntaxes.markdown.cutting import MAX_NESTING
from reading import outline, pairs, word_sources

A, B = "朝は米を炊きます。", "昼は麺をゆでます。"


def test_the_size_limit():
    assert read(" " * MAX_CHARACTERS, "plain").blocks == ()
    with pytest.raises(LimitError, match="2,000,001 characters"):
        read(" " * (MAX_CHARACTERS + 1), "plain")


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: ">" * depth + A,
        lambda depth: "- " * depth + A,
        lambda depth: "".join(f"{'  ' * level}- {A}\n" for level in range(depth)),
    ],
)
def test_the_nesting_limit(nest):
    assert len(read(nest(MAX_NESTING), "markdown").blocks) == 1
    with pytest.raises(LimitError, match="nested more than 100"):
        read(nest(MAX_NESTING + 1), "markdown")


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize("unit", ["あ", "**あ", "[あ](", "{{", "<a ", " ", "《", "［＃", "ｶﾞ"])
def test_a_hostile_paragraph_spares_the_next_ones(unit, syntax):
    assert pairs(f"これは{unit * 30_000}です。\n\n{A}\n\n{B}", syntax)[-1] == (A, B)


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize("odd", ["\ud800", "\0", "\ufffc"])
def test_a_character_that_parsers_refuse_keeps_its_place(odd, syntax):
    assert word_sources(f"米{odd}を炊く。", syntax) == ["米", odd, "を", "炊く", "。"]


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize("source", ["", "\ufeff", "\r\n　\n"])
def test_an_empty_document(source, syntax):
    assert outline(source, syntax) == []


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
def test_a_keystroke_reads_only_its_own_paragraph_again(syntax):
    book = OpenDocument("".join(f"{number}日目、{A * 3}\n\n" for number in range(8000)), SYNTAXES[syntax])
    before = book.current.document()
    book.edit([Edit(0, 0, "あ")])
    after = book.current.document()
    unchanged = [old.prose[0] is new.prose[0] for old, new in zip(before.blocks, after.blocks, strict=True)]
    assert unchanged == [False] + [True] * 7999


@pytest.mark.parametrize(
    ("syntax", "source"),
    [*((name, draft(name)) for name in SPELLINGS), ("plain", f"{A}\n{B}"), ("plain", f"総務部 御中\n\n{A}\n\n{B}")],
    ids=[*SPELLINGS, "plain", "letter"],
)
def test_a_checked_version_goes_without_waiting_for_the_collector(syntax, source):
    """The server seldom collects, so in a book each version held in a cycle adds megabytes."""
    opened, documents = OpenDocument(source, SYNTAXES[syntax]), []
    at = source.index("。")
    gc.disable()
    try:
        for _ in range(3):
            opened.edit([Edit(at, at, "ね")])
            opened.current.score()
            documents.append(weakref.ref(opened.current.document()))
        assert [document() is not None for document in documents] == [False, False, True]
    finally:
        gc.enable()


def test_old_versions_of_a_paragraph_are_let_go_and_the_rest_when_it_closes(monkeypatch):
    monkeypatch.setattr(cache, "_SPARE_CHARACTERS", 2000)
    monkeypatch.setattr(cache.Caches, "room", 0)
    opened, arrays = OpenDocument(A * 50, SYNTAXES["markdown"]), []
    for edit in range(100):
        opened.edit([Edit(0, 2, f"{edit:02}")])
        opened.current.highlights()
        with opened.current.caches.in_use():
            (prose,) = opened.current.document().blocks[0].prose
            arrays += [weakref.ref(prose.starts), weakref.ref(words_of(prose).keys)]
    gc.collect()
    assert 0 < sum(array() is not None for array in arrays) <= 10
    del opened, prose
    gc.collect()
    assert not any(array() is not None for array in arrays)
