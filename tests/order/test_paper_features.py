"""Table I, row by row. Every expected number was counted from the sentences themselves."""

import pytest

from merihari.document.words import key, tokenize
from merihari.order.model import paper_features as table

# Nouns: 村, 川, 橋, 森. Other content words: ある.
BEFORE = "村に川と橋と森がある。"
# Nouns: 川, 魚, 鳥; before は: 川, 魚. Other content words: 多い, 来る.
A = "川の魚は多い。鳥も来る。"
# Nouns: 鳥, 山, 巣, 空, 雲; before は: 鳥, 空. Other content words: しかし, 帰る, 白い.
B = "しかし鳥は山の巣に帰る。空は雲で白い。"


def unit(text):
    return table.paragraph_units([tokenize(text)])[0]


def preceding(*texts):
    read = table.Preceding()
    for text in texts:
        read.add(unit(text))
    return read


def numbers(a, b, *before):
    return dict(zip(table.COUNT_NAMES, table.counts(unit(a), unit(b), preceding(*before)), strict=True))


def described(row, a, b, *before, case=2):
    spellings = {int(k): words.surface(i) for words in map(tokenize, (a, b)) for i, k in enumerate(words.keys)}
    ids = table.features(unit(a), unit(b), preceding(*before), case).tolist()
    assert len(ids) == len(set(ids))
    return {table.describe(feature, spellings) for feature in ids if table.row_of(feature) == row}


def test_a1_is_each_content_word_with_its_part_of_speech_and_side():
    assert described(1, "その猫がゆっくり歩く。", "しかし夜は静かで長い。") == {
        "a1A その (adnominal)", "a1A 猫 (noun)", "a1A ゆっくり (adverb)", "a1A 歩く (verb)",
        "a1B しかし (conjunction)", "a1B 夜 (noun)", "a1B 静か (adjectival noun)", "a1B 長い (adjective)",
    }  # fmt: skip


def test_a2_splits_each_sentence_at_its_first_wa_and_takes_one_without_as_a_second_half():
    assert described(2, A, "猫は昼は眠る。") == {
        "a2A 川 (noun) before は", "a2A 魚 (noun) before は", "a2A 多い (adjective) after は",
        "a2A 鳥 (noun) after は", "a2A 来る (verb) after は",
        "a2B 猫 (noun) before は", "a2B 昼 (noun) after は", "a2B 眠る (verb) after は",
    }  # fmt: skip


@pytest.mark.parametrize(
    ("text", "opens"),
    [("しかし雨だ。", True), ("この本を読む。", True), ("「その本を読む」", True), ("雨だ。しかし行く。", False)],
)
def test_a3_is_an_opening_adnominal_or_conjunction(text, opens):
    assert described(3, A, text, case=1) == {"a3A does not hold", "a3B holds" if opens else "a3B does not hold"}


@pytest.mark.parametrize("text", ["3月5日に開く。", "二十五日の朝だ。", "１２日に届く。", "2024-01-05 に公開した。"])
def test_a4_is_a_day_of_the_month(text):
    assert described(4, text, A) == {"a4A holds", "a4B does not hold"}


@pytest.mark.parametrize("text", ["3日間休む。", "日曜日に行く。", "2024年の春だ。", "365日働く。", "三日後に会う。"])
def test_a4_is_not_a_length_of_time(text):
    assert described(4, text, A) == {"a4A does not hold", "a4B does not hold"}


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "a5": 1,  # 鳥
        "a6A": 4,  # 山, 巣, 空, 雲
        "a6B": 2,  # 川, 魚
        "a7": 2,
        "a8A": 1,  # 鳥
        "a8B": 0,
        "a9A": 1,  # 空
        "a9B": 2,  # 川, 魚
        "a10": 1,
        "a11": -1,
        "a12A": 1,  # 川
        "a12B": 0,
        "a13A": 3,  # 村, 橋, 森
        "a13B": 4,
        "a14": 1,
        "a15": -1,
        "a16A": 1,  # 川
        "a16B": 0,
        "a17A": 3,
        "a17B": 4,
        "a18": 1,
        "a19": -1,
        "a20": 4 - 8,
        "a21": 4 / 5 - 8 / 8,
        "a22": 1,  # 鳥 joins A's last sentence to B's first
    }.items(),
)
def test_the_counts(name, expected):
    assert numbers(A, B, BEFORE)[name] == pytest.approx(expected)


def test_a16_to_a19_read_only_the_nouns_before_wa():
    found = numbers("猫は川と橋を見る。", "森は暗い。", BEFORE)
    assert [found[name] for name in ("a12A", "a16A", "a17A", "a14", "a18", "a19")] == [2, 0, 4, 1, -1, 1]


def test_every_preceding_paragraph_counts():
    assert numbers(A, B, BEFORE, "山に雲がかかる。")["a12B"] == 2


def test_a_count_falls_in_the_papers_ranges():
    assert described(5, A, "雪が降る。") == {"a5 is 0 or 1"}
    assert described(6, A, B) == {
        *("a6A > 0", "a6A > 1", "a6A > 2", "a6A > 3", "a6A is 4 or 5"),
        *("a6B > 0", "a6B > 1", "a6B is 2 or 3"),
    }
    zoo = "犬と猫と馬と牛と羊と豚と猿と熊と鹿と狐と狸と兎だ。"
    assert described(5, zoo, zoo) == {*(f"a5 > {low}" for low in range(10)), "a5 is 8 or more"}


def test_a_difference_has_its_sign_and_a20_and_a21_have_none_for_zero():
    assert described(22, A, B) == {"a22 is positive"}
    assert described(22, B, A) == {"a22 is negative"}
    assert described(22, A, "雪が降る。") == {"a22 is zero"}
    assert described(21, A, B, BEFORE) == {"a21 is negative"}
    assert described(21, B, A, BEFORE) == {"a21 is positive"}
    assert described(20, A, A, BEFORE) == described(21, A, A, BEFORE) == set()


@pytest.mark.parametrize(("case", "left_out"), [(1, set(range(12, 22))), (2, {3}), (3, {3})])
def test_each_case_has_the_rows_that_the_paper_allows(case, left_out):
    ids = table.features(unit(A), unit(B), preceding(BEFORE), case).tolist()
    assert {table.row_of(feature) for feature in ids} == set(range(1, 23)) - left_out


def test_a_sentence_is_a_unit_too():
    first, second = table.sentence_units(tokenize("5日に魚は来た。しかし鳥も来る。"))
    assert (first.has_date, first.opens_with_connective) == (True, False)
    assert (second.has_date, second.opens_with_connective) == (False, True)
    assert (second.nouns, second.topics) == ({key("鳥")}, set())


@pytest.mark.parametrize("text", ["", "……。"])
def test_a_paragraph_without_words_counts_as_nothing(text):
    assert not any(numbers(text, text).values())
