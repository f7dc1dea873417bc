import unicodedata

import pytest
from hypothesis import given

import merihari
from manuscripts import manuscripts, seeded
from merihari.document.words import Tag, key, tokenize, words_of
from merihari.syntaxes import read
from reading import sentences, word_sources


def keys(source):
    return words_of(read(source, "markdown").blocks[0].prose[0]).keys.tolist()


@pytest.mark.parametrize(
    "expected",
    [
        ["雨です。", "傘を持ちますか？", "はい！"],
        ["彼は「雨だ。傘を持て。」と言った。", "外へ出た。"],
        ["「雨だ。」", "彼は外へ出た。"],
        ["雨（朝だけ。昼は晴れ。）の予報です。"],
        ["本当か？と聞いた。"],
        ["「閉じない文です。", "次の文です。"],
        ["円周率は３．１４です。"],
    ],
)
def test_sentences(expected):
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize(
    "source",
    [
        "葛飾のガイドは，学生です．",
        "葛飾のｶﾞｲﾄﾞは､学生です｡",
        unicodedata.normalize("NFD", "葛飾のガイドは、学生です。"),
        "葛\U000e0100飾のガイドは、学生です。",
        "葛飾のガイ\r\nドは、学\n生です。",
        "　葛飾《かつしか》の**ガイド**は、学生です。",
    ],
)
def test_spelling_changes_no_word(source):
    assert keys(source) == keys("葛飾のガイドは、学生です。")


def test_ranges_are_exact_after_emoji_crlf_and_markup():
    source = "# 😀\r\n\r\n👨‍👩‍👧𠮷は…\r\nｶﾞｲﾄﾞ&amp;**葛\U000e0100飾**の`a b`だ。"
    assert word_sources(source)[-9:] == ["は", "…", "ｶﾞｲﾄﾞ", "&amp;", "葛\U000e0100飾", "の", "`a b`", "だ", "。"]


def test_english_keeps_its_words_and_code_is_one():
    words = words_of(read("language\nserver は `a b` です。", "markdown").blocks[0].prose[0])
    assert [words.surface(index) for index in range(3)] == ["language", "server", "は"]
    assert (words.tags[3], words.keys[3]) == (Tag.ATOM, key("a b"))


@pytest.mark.parametrize("text", ["㍿" * 9000, "米を炊いて" * 4000, "ﷺ" * 4000])
def test_text_longer_than_sudachi_takes_is_covered_whole(text):
    words = tokenize(text)
    assert "".join(map(words.surface, range(len(words)))) == text


@seeded
@given(manuscripts())
def test_blocks_and_words_lie_in_order_within_the_source(manuscript):
    source, syntax = manuscript
    position = 0
    for block in read(source, syntax).blocks:
        assert position <= block.start <= block.end <= len(source)
        for run in block.prose:
            words = words_of(run)
            for first, last in zip(words.starts, words.ends, strict=True):
                start, end = run.source_span(first, last, block.start)
                assert max(position, block.start) <= start < end <= block.end
                position = start
        position = block.end


@pytest.mark.parametrize("cry", ["あ\u3099", "あ&#x3099;", "ｱﾞ"])
def test_a_dakuten_that_composes_with_nothing_stays_with_its_letter(cry):
    words = [word[:2] for word in merihari.analyze(f"「{cry}」と叫んだ。\n").words]
    assert words[:3] == [(0, 1), (1, 1 + len(cry)), (1 + len(cry), 2 + len(cry))]
