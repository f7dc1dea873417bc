"""Phrases from made-up chances, so that these hold for any model."""

import numpy as np
import pytest

from emphasis_texts import ARTICLE, runs_in
from merihari.document.prose import ATOM
from merihari.document.words import Tag
from merihari.emphasis.phrases import LONGEST_CLAUSE, find_phrases
from merihari.emphasis.word_table import WordTable

TERM, CLAUSE = 0, 1


def phrases(text, likely, kind, syntax="markdown"):
    """What is offered when the model likes the words in `likely` and is lukewarm about the rest."""
    (run,) = runs_in(text, syntax)
    start = run.prose.text.index(likely)
    chances = np.zeros((len(run.words), 2))
    chances[:, kind] = np.where((run.words.starts >= start) & (run.words.ends <= start + len(likely)), 0.8, 0.25)
    (found,) = find_phrases([run], WordTable.of([run]), chances, np.zeros(len(chances), bool), 0.3)
    return [run.prose.text[phrase.start : phrase.end] for phrase in found]


@pytest.mark.parametrize(
    ("text", "likely", "expected"),
    [
        ("この技術を自然言語処理と呼びます。", "言語処理", ["自然言語処理"]),
        ("これは非同期的な動きではなく再帰性の問題です。", "再帰", ["再帰性"]),
        ("これを「依存性の注入」と呼びます。", "「依存性の注入」と", ["依存性の注入"]),
        ("考案したのはジョン・スミスという人です。", "ジョン", ["ジョン・スミス"]),
        ("この工程を「蒸らし」と呼びます。", "蒸らし", ["蒸らし"]),
        ("ふたをして、12分間置きます。", "12分間", ["12分間"]),
        ("結果をリスト16-8に示します。", "リスト16-8", []),
        ("この値をあとで正規化します。", "正規化", []),
        ("そこはとても静かな場所でした。", "静か", []),
        ("詳しいことは以下を見てください。", "以下", []),
        ("詳しくは[公式文書](https://example.com)を見てください。", "公式文書", []),
        ("これを**副作用**と呼びます。", "副作用", []),
        ("これをリファクタ**リング**と呼びます。", "リファクタリング", []),
    ],
)
def test_terms(text, likely, expected):
    assert phrases(text, likely, TERM) == expected


@pytest.mark.parametrize(
    ("text", "likely", "expected"),
    [
        (
            "つまり、設定は起動時に一度だけ読み込まれます。",
            "は起動時に一度だけ読み込ま",
            "設定は起動時に一度だけ読み込まれます",
        ),
        ("大切なのは、毎日少しずつ続けていることです。", "、毎日少しずつ続け", "毎日少しずつ続けている"),
        (
            "そこで、必ず「保存」ボタンを押してください。",
            "」ボタンを押してください",
            "必ず「保存」ボタンを押してください",
        ),
        ("標語は「急がず休まず前へ進む」です。", "「急がず休まず前へ進む」", "急がず休まず前へ進む"),
        (
            "まず、`rm` で古いファイルを全部消します。",
            f"{ATOM} で古いファイルを全部消します",
            "古いファイルを全部消します",
        ),
        ("実は、基礎を先に身に付けないといけません。", "基礎を先に身に付けない", "基礎を先に身に付けないといけません"),
    ],
)
def test_clauses(text, likely, expected):
    assert phrases(text, likely, CLAUSE) == [expected]


@pytest.mark.parametrize(
    "rest",
    [
        "」という前提が間違いです。",
        "」というのは誤解です。",
        "」と考えるのは早計です。",
        "」と思われがちです。",
        "」というわけではありません。",
        "」とは限りません。",
    ],
)
def test_a_claim_that_the_next_words_refute_is_not_offered(rest):
    claim = "人を増やせば開発は速くなる"
    assert phrases(f"「{claim}{rest}", claim, CLAUSE) == []
    assert phrases(f"「{claim}」ということでもあります。", claim, CLAUSE) == [claim]
    assert phrases(f"「{claim}」という見方は間違いなく正しいのです。", claim, CLAUSE) == [claim]


@pytest.mark.parametrize(
    ("text", "likely", "expected"),
    [
        ("これを「動く骨格」と呼びます。", "骨格", ["動く骨格"]),
        ("これを技術的負債（Technical debt）と呼びます。", "Technical debt", []),
        ("指標には可用性、完全性、機密性があります。", "可用性", []),
        ("指標には可用性、完全性、機密性があります。", "完全性", []),
        ("指標には可用性、完全性、機密性があります。", "機密性", []),
        ("頁は見出しと本文に分かれます。", "見出し", []),
        ("頁は表題と本文に分かれます。", "本文", []),
        ("これが可用性という指標です。", "可用性", ["可用性"]),
        ("可用性と呼ばれる指標です。", "可用性", ["可用性"]),
        ("変数を定義しなくてもOKです。", "OK", []),
    ],
)
def test_a_term_is_whole_and_is_no_gloss_and_not_one_of_several(text, likely, expected):
    assert phrases(text, likely, TERM) == expected


def test_a_sentence_has_one_phrase_unless_it_defines_more_terms():
    assert len(phrases("速度は費用を安全性に変えます。", "速度は費用を安全性", TERM)) == 1
    assert phrases("前を入力層と呼び、後を出力層と呼びます。", "入力層と呼び、後を出力層", TERM) == ["入力層", "出力層"]


def test_a_clause_never_parts_an_object_from_its_verb():
    found = phrases("実は、外側からは処理の途中で例外が起きたと分かりません。", "外側からは処理の途中で例外", CLAUSE)
    assert found
    assert not found[0].endswith("例外")


@pytest.mark.parametrize("seed", range(40))
def test_any_chances_give_phrases_that_read_whole(seed):
    runs = runs_in(
        ARTICLE + '\n彼は（たぶん「本気で」そう思って）"全部やり直す"と言い、書きかけの原稿を捨ててしまった。\n'
    )
    table = WordTable.of(runs)
    chances = np.random.default_rng(seed).random((len(table), 2)) ** 3 / 2
    found = [
        (run, phrase)
        for run, own in zip(runs, find_phrases(runs, table, chances, np.zeros(len(table), bool), 0.1), strict=True)
        for phrase in own
    ]
    assert found
    for run, phrase in found:
        text, tags = run.prose.text[phrase.start : phrase.end], run.words.tags
        assert len(text) <= LONGEST_CLAUSE
        assert tags[phrase.first] not in (Tag.PARTICLE, Tag.AUXILIARY, Tag.SUFFIX)
        assert tags[phrase.last : phrase.last + 2].tolist() != [Tag.NOUN, Tag.NOUN]
        assert not run.prose.text.startswith(("ます", "ません", "ましょう", "ている", "た。", "ない"), phrase.end)
        assert (text.count("「"), text.count("（"), text.count('"') % 2) == (text.count("」"), text.count("）"), 0)
        assert ATOM not in text
        assert not run.prose.marks[phrase.start : phrase.end].any()
