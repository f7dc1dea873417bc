import re

import pytest
from markdown_it import MarkdownIt

from rule_texts import draft, findings, fixed

render = MarkdownIt("commonmark").render


def visible(source):
    return re.sub(r"<[^>]+>|[*\s]", "", render(source))


@pytest.mark.parametrize(
    ("source", "mended"),
    [
        ("これは**「重要」**です。", "これは「**重要**」です。"),
        ("**大切です。**次に進みます。", "**大切です**。次に進みます。"),
        ("ここは** 大切 **です。", "ここは **大切** です。"),
        ("詳しくは**[手引き](a.html)**を見ます。", "詳しくは[**手引き**](a.html)を見ます。"),
        ("値は**`None`**です。", "値は **`None`** です。"),
        ("- **話題（トピック）**を決めます。", "- **話題（トピック）** を決めます。"),
    ],
)
def test_broken_bold_is_mended_by_its_markers_alone(source, mended):
    (finding,) = findings(source, "broken-bold")
    assert fixed(source, finding) == mended
    assert "**" in render(source) and "**" not in render(mended) and "<strong>" in render(mended)
    assert visible(mended) == visible(source)


@pytest.mark.parametrize(
    "source",
    [
        "これは**重要**です。",
        "`**「重要」**です`と書きます。",
        "2 ** 3 と 4 ** 2 を比べます。",
        "src/**/a.py と lib/**/b.py を読みます。",
        "名前は\\*\\*「伏せ字」\\*\\*です。",
        "```\n**「重要」**です\n```",
    ],
)
def test_asterisks_that_render_or_are_not_bold_are_left_alone(source):
    assert findings(source, "broken-bold") == []


def test_crowding_keeps_one_span_and_every_word():
    source = "散歩は**続けること**が大切で、**早朝の光**を浴び、**深く息を吸い**、**姿勢を正して**歩きます。\n"
    (finding,) = findings(source, "crowded-bold")
    result = fixed(source, finding)
    assert result.count("**") == 2 and result.replace("**", "") == source.replace("**", "")
    assert f"**{source[slice(*finding.related[0].span)]}**" in result


def test_crowding_keeps_the_claim_and_leaves_parallel_terms_bold():
    claim, terms = "入力の誤りは早く見つけるほど安く済みます", "**単体テスト**も、その後の**結合テスト**も"
    source = f"**Python**の**開発**では{terms}、**毎日**動かします。**{claim}**。\n"
    (finding,) = findings(source, "crowded-bold")
    assert fixed(source, finding) == f"Pythonの開発では{terms}、毎日動かします。**{claim}**。\n"


@pytest.mark.parametrize(
    "source",
    [
        "**りんご**、**みかん**、**ぶどう**を並べ、**毎朝**、客に**声をかけ**ます。",
        "**可用性**は止まらないこと、**機密**は漏れないこと、**完全さ**は壊れないことです。",
        "一つ目は**速度**、二つ目は**費用**、三つ目は**安全性**です。",
        "設計図を**クラス**と呼び、その実体を**インスタンス**と呼びます。動作は**メソッド（method）**に書きます。",
    ],
)
def test_parallel_and_defined_terms_are_not_crowding(source):
    assert findings(source, "crowded-bold") == []


@pytest.mark.parametrize(
    "blocks",
    [
        ("**ファイル**メニューの**開く**をクリックし、**参照**ボタンを押して**OK**をクリックします。",),
        ("**日時**：五日\n**場所**：本館\n**費用**：無料\n**定員**：十名",),
        ("- **挽く**：豆を粉にします。\n- **蒸らす**：湯を含ませます。\n- **注ぐ**：湯を足します。",),
    ],
)  # fmt: skip
def test_labels_glossaries_and_buttons_are_not_crowding(blocks):
    assert findings(draft(*blocks), "crowded-bold") == []


@pytest.mark.parametrize(
    ("source", "mended"),
    [
        ("これは**「甲」****「乙」**です。", "これは「**甲**」「**乙**」です。"),
        ("**「甲」****「乙」**", "「**甲**」「**乙**」"),
        ("は**「甲」****「乙」****「丙」**と", "は「**甲**」「**乙**」「**丙**」と"),
        ("**大切です。****次に**進みます。", "**大切です**。**次に**進みます。"),
    ],
)
def test_bolds_that_touch_are_mended_together(source, mended):
    (finding,) = findings(source, "broken-bold")
    assert fixed(source, finding) == mended
    assert "**" not in render(mended)


def test_four_asterisks_that_mask_a_number_are_left_alone():
    assert findings("**番号は****です**。暗証番号は「****」です。", "broken-bold") == []
