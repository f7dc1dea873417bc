"""Each rule speaks for its slip, and stays quiet for what only looks like one."""

import re
from pathlib import Path

import pytest

from merihari.messages import in_language
from merihari.rules import RULES
from rule_texts import BETWEEN, CLOSING, KEEP_THE_WORDS, OVEN, REPEATED, SLIPS, WALK, draft, findings, fixed

REWORDED = "図書館の閲覧室は、試験の前になると朝から満席で、席を取れなかった生徒は廊下で待っています。"
POINTS = ("第一に、建物が古くなりました。", "第二に、駅から遠いことです。", "第三に、家賃が上がります。")
FILLER = tuple(f"{name}の窓口でも受け付けます。" for name in ("本館", "分館", "駅前", "港町", "北口", "南口"))
DEFINITION = "利用者番号とは、カードの裏にある八桁の数字のことです。"
OPENING = "今年から制度が変わります。"
STEPS = ("まず、本人確認を行えないことです。", "次に、定型文が足りないことです。", "最後に、検索が遅いことです。")
WALL = WALK + OVEN.removeprefix("ところで、")
LONG_NOTE = WALK + "帰りには、かならず駅前の店で新聞を買います。" * 5


@pytest.mark.parametrize("code", SLIPS)
@in_language("ja")
def test_one_slip_gives_one_finding_with_its_evidence(code):
    source, words, message = SLIPS[code]
    (finding,) = findings(source)
    assert finding.code == code
    assert source[finding.span[0] :].startswith(words)
    assert message in finding.message


@pytest.mark.parametrize("code", SLIPS)
def test_its_fix_cures_it_and_is_preferred_only_if_it_keeps_the_writers_words(code):
    source = SLIPS[code][0]
    (finding,) = findings(source)
    assert findings(fixed(source, finding), code) == []
    assert bool(finding.preferred_fix) == (code in KEEP_THE_WORDS)


@pytest.mark.parametrize("code", SLIPS)
def test_a_comment_silences_it_by_name(code):
    assert findings(f"<!-- merihari-disable {code} -->\n\n{SLIPS[code][0]}", code) == []


@pytest.mark.parametrize("syntax", ["plain", "latex", "review", "rst", "asciidoc", "typst"])
@pytest.mark.parametrize("code", [code for code in SLIPS if "bold" not in code and code != "section-shape"])
def test_it_works_in_every_syntax(code, syntax):
    assert len(findings(SLIPS[code][0], code, syntax)) == 1


@pytest.mark.parametrize(
    ("code", "blocks"),
    [
        ("promised-count", ("持ち物は次の4点です。", "- 水筒\n- 帽子\n- 雨具", CLOSING)),
        ("promised-count", ("コツは、たったの2つ！", "1. 洗う\n2. 干す\n3. しまう", CLOSING)),
        ("promised-count", ("## 案", "案は三つあります。", "### 改築", "直します。", "### 移転", "## 結び")),
        ("numbering", ("①米をとぎます。", "②水に浸します。", "④火にかけます。", CLOSING)),
        ("numbering", ("## 手順1 洗う", "洗います。", "## 手順1 干す", "干します。", "## 手順3 しまう", CLOSING)),
        ("repeated-paragraph", ("## 前", REPEATED + OPENING, BETWEEN, "## 後", DEFINITION, REWORDED + OPENING)),
        ("numbering", ("## ア　準備", "### （イ）サイト", OPENING, "## ウ　報告", CLOSING)),
        ("figure-reference", ("件数を表1に、外観を図1に示します。", CLOSING)),
        ("repeated-paragraph", (REPEATED, BETWEEN, REWORDED, CLOSING)),
        ("stray-reference", (DEFINITION, *FILLER, "申し込みには、後述する利用者番号が要ります。", CLOSING)),
        ("paragraph-break", (WALK + OVEN.replace("ところで", "さて"),)),
        ("paragraph-break", (OPENING, WALL, BETWEEN, CLOSING)),
        ("promised-count", ("課題は三つあります。", *STEPS[:2], "## 費用", BETWEEN)),
        ("promised-count", ("課題は二つあります。" + "".join(STEPS),)),
        ("promised-count", ("課題は四つあります。", *STEPS, CLOSING)),
        ("repeated-paragraph", (REPEATED, DEFINITION + BETWEEN, CLOSING, OPENING, REPEATED)),
        ("stray-reference", ("発話を見ます。", "前述の発話窓ごとに数えます。", "発話窓とは、発話の束です。")),
    ],
)  # fmt: skip
def test_it_speaks(code, blocks):
    assert len(findings(draft(*blocks), code)) == 1


@pytest.mark.parametrize(
    ("code", "blocks"),
    [
        ("promised-count", ("理由は三つあります。", *POINTS, CLOSING)),
        ("promised-count", ("持ち物は次の2点です。", "- 水筒\n  - 一リットル\n- 帽子\n- ※雨天は中止", CLOSING)),
        ("promised-count", ("卵を三つ割り、次の調味料を加えます。", "- 塩\n- 砂糖", CLOSING)),
        ("promised-count", ("持ち物は次の4点です。", "- 水筒\n- 帽子")),
        ("numbering", ("## 利点", *POINTS[:2], "## 欠点", "第一に、費用がかかります。", "第二に、時間も要ります。")),
        ("numbering", ("手順1　米をとぎます。", "手順2　水に浸します。", "手順1で出た水は、植木にやれます。")),
        ("numbering", ("1. 洗う\n1. 干す\n4. しまう", CLOSING)),
        ("repeated-paragraph", ("次のように入力します。", "```\na\n```", "次のように入力します。", "```\nb\n```")),
        ("repeated-paragraph", (REPEATED, BETWEEN, REPEATED, CLOSING, REPEATED)),
        ("repeated-paragraph", (f"「{REPEATED}」", BETWEEN, f"「{REPEATED}」")),
        ("repeated-paragraph", ("## 本館", BETWEEN, REPEATED, "## 分館", BETWEEN, REPEATED)),
        ("stray-reference", (DEFINITION, "申し込みには、前述の利用者番号が要ります。")),
        ("stray-reference", (OPENING, "## 利用者番号", "申し込みには、前述の利用者番号が要ります。", DEFINITION)),
        ("stray-reference", (OPENING, "| 番号 |\n| - |\n| 1 |", "上記の利用者番号が要ります。", DEFINITION)),
        ("stray-reference", (OPENING, "前章で見た前述の利用者番号が要ります。", DEFINITION)),
        ("stray-reference", ("先ほどの利用者番号を使います。", DEFINITION)),
        ("stray-reference", ("紙に書いて出します。", "前述の方法で申し込みます。", "方法は、ほかにもあります。")),
        ("paragraph-break", (WALK + OVEN.removeprefix("ところで、"),)),
        ("stray-reference", (OPENING, "![図](a.png)", BETWEEN, "上述の利用者番号が要ります。", DEFINITION)),
        ("repeated-paragraph", ("## 前", REPEATED, BETWEEN, "## 後", REPEATED.replace("います", "いました"))),
        ("repeated-paragraph", (REPEATED, BETWEEN, "すでに述べたとおり、" + REPEATED)),
        ("promised-count", ("## 係", "三つの係がどう動くかを見ていきます。", "### 朝", BETWEEN, "### 夜", "## 結び")),
        ("paragraph-break", (WALK[:52] + OVEN[:52],)),
        ("paragraph-break", (LONG_NOTE, WALL, LONG_NOTE, OPENING, LONG_NOTE)),
        ("paragraph-break", (OPENING, WALL.replace("。", "。\n"), BETWEEN, CLOSING)),
        ("paragraph-break", ("「おはよう」", "「早いね」", WALL, "「行こうか」", OPENING)),
        ("promised-count", ("課題は三つあります。", *STEPS, CLOSING)),
        ("promised-count", ("課題は三つあります。", *STEPS[:2])),
        ("promised-count", ("課題は三つあります。", *STEPS[:2], "検索も遅いままです。", "## 費用", BETWEEN)),
        ("promised-count", ("課題は三つあります。" + "".join(STEPS[:2]) + "また、検索も遅いです。", CLOSING)),
        ("promised-count", ("卵が三つあります。", "まず、殻を割ります。", "次に、よく混ぜます。", "## 焼く", BETWEEN)),
        ("promised-count", ("方式は次の4つです。", "- 定時\n  - 毎日\n  - 毎週\n- 随時\n  - 手動\n  - 自動", CLOSING)),
        ("promised-count", ("次の点で、二段階モデルに勝ります。", "- 速い\n- 安い\n- 軽い", CLOSING)),
        ("numbering", ("## （ア）本館", OPENING, "## イ　来年", "## （ア）分館", BETWEEN, "## （イ）駅前", CLOSING)),
        ("stray-reference", (OPENING, "上述の作業内容に従います。", "今後の作業内容については、改めて知らせます。")),
        ("stray-reference", (OPENING, "- 利用者番号を確かめます。\n- 前述の利用者番号を書きます。", DEFINITION)),
        ("numbering", ("## 1)準備", OPENING, "## 2)3次元の測量", BETWEEN, "## 3)報告", CLOSING)),
        ("numbering", (*POINTS[:2], "この第二の点は、前からの課題です。", CLOSING)),
        ("repeated-paragraph", ("調布は長さ5丈2尺、広さ2尺4寸で1端となし、正丁2名分の調とする決まりでした。", BETWEEN,
                                "調布は長さ4丈2尺、広さ2尺4寸で1端となし、正丁1名分の調とする決まりでした。")),
        ("stray-reference", (OPENING, "文筆の上で示した態度は立派です。", "子に対する態度について述べます。")),
        ("promised-count", ("持ち物は次の3点です。", "- 水筒、帽子：全員\n- 雨具：当番", CLOSING)),
        ("promised-count", ("次の2つの案を比べました。", "- A案は速い\n- A案は高い\n- B案は安い", CLOSING)),
        ("stray-reference", ("佐藤様", "お世話になっております。", "先ほどの利用者番号は誤りでした。", DEFINITION)),
    ],
)  # fmt: skip
def test_it_stays_quiet(code, blocks):
    assert findings(draft(*blocks), code) == []


def test_a_third_point_before_the_second_is_out_of_order_and_no_gap():
    source = draft("理由は三つあります。", POINTS[0], POINTS[2], POINTS[1], CLOSING)
    assert [finding.code for finding in findings(source)] == ["paragraph-order"]


@pytest.mark.parametrize("page", ["rules.md", "ja/rules.md"])
def test_each_example_in_the_manual_draws_its_rule(page):
    manual = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    sections = dict(re.findall(r"^## ([a-z-]+)\n(.*?)(?=^## |\Z)", manual, re.DOTALL | re.MULTILINE))
    assert sections.keys() == RULES.keys()
    for code, section in sections.items():
        for example in re.findall(r"```text\n(.*?)```", section, re.DOTALL):
            assert [finding.code for finding in findings(example)] == [code]


def test_a_comment_above_a_heading_silences_the_heading():
    steps = ["## 手順1 準備", OPENING, "## 手順2 設定", BETWEEN, "## 手順4 起動", CLOSING]
    assert findings(draft(*steps), "numbering")
    assert not findings(draft(*steps[:4], "<!-- merihari-disable-next numbering -->", *steps[4:]))


@pytest.mark.parametrize("language", ["ja", "en"])
def test_broken_bold_quotes_its_markers(language):
    with in_language(language):
        first, second = findings(draft("敵は**「湿気」**と**「光」**です。"), "broken-bold")
    assert "**「湿気」**" in first.message and "**「光」**" in second.message


@in_language("ja")
def test_a_short_numbered_point_is_not_made_twice_in_one_section():
    (finding,) = findings(draft(OPENING, *POINTS, POINTS[0], CLOSING), "repeated-paragraph")
    assert "同じ内容です" in finding.message
    assert findings(draft("## 本店", *POINTS, "## 支店", *POINTS), "repeated-paragraph") == []
