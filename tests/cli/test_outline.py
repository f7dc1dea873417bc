import json
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from command_line import ESSAY, SAVERS, merihari, write
from formatted import SPELLINGS, draft
from merihari import analyze
from merihari.syntaxes import SYNTAXES
from word_files import from_markdown

POINT = "大切なのは、読者の目で自分の文章を読むことです。"
LONG = f"昨日は駅前の喫茶店で原稿を開きました。{POINT}帰りには本屋にも寄りました。"
OTHER = "紙に印刷して読むと、画面では見落としていた誤りに気づきやすくなります。"


def rows(text, *options, name="a.md"):
    result = merihari("outline", "--format", "json", *options, write(name, text))
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["files"][0]["outline"]


def texts(text, *options, name="a.md"):
    return [row["text"] for row in rows(text, *options, name=name)]


def test_json_has_each_heading_with_its_length_and_each_key_sentence_with_its_place():
    text = f"## 𠮷日の推敲\n\n{LONG}\n\n```\nコードは数えません。\n```\n\n- 項目は数えます。\n"
    start = text.index(LONG)
    outline = [
        {"kind": "heading", "level": 2, "text": "𠮷日の推敲", "span": [0, 8], "characters": len(LONG) + 8},
        {
            "kind": "paragraph",
            "text": POINT,
            "span": [start, start + len(LONG)],
            "key": [text.index(POINT), text.index(POINT) + len(POINT)],
        },
    ]
    printed = merihari("outline", "--format", "json", write("a.md", text)).stdout
    assert json.loads(printed) == {"version": 1, "files": [{"path": "a.md", "outline": outline}]}


def test_text_gives_lines_nesting_and_shares():
    printed = merihari("outline", write("a.md", f"# 題\n\n## 甲\n\n{POINT * 3}\n\n## 乙\n\n{POINT}\n")).stdout
    assert printed.splitlines() == [
        "a.md",
        "     1 | ■ 題  96 characters, 100%",
        "     3 |   ■ 甲  72 characters, 75%",
        f"     5 |     {POINT}",
        "     7 |   ■ 乙  24 characters, 25%",
        f"     9 |     {POINT}",
    ]


@pytest.mark.parametrize("syntax", SPELLINGS)
def test_every_format_gives_the_same_outline(syntax):
    found = texts(draft(syntax), name=f"a{SYNTAXES[syntax].suffixes[0]}")
    assert found == texts(draft("markdown"))
    assert found[:3] == ["写真の控えを作る", "大切なのは、同じ写真を二か所以上に置いておくことです。", "手順"]


def test_word_has_places_for_lines():
    from_markdown(f"# 推敲\n{LONG}", Path("a.docx"))
    heading, paragraph = json.loads(merihari("outline", "--format", "json", "a.docx").stdout)["files"][0]["outline"]
    assert (heading["text"], paragraph["text"]) == ("推敲", POINT)
    assert "under “推敲”" in paragraph["place"]
    assert f"       |   {POINT}" in merihari("outline", "a.docx").stdout


@pytest.mark.parametrize("saver", [name for name in SAVERS if name != "euc-jp"])
def test_how_a_file_is_saved_changes_nothing(saver):
    assert texts(SAVERS[saver](ESSAY.replace("\n", "\r\n"))) == texts(ESSAY)


@pytest.mark.parametrize(
    "sentence", ["本稿では，1，2の順に述べる．", "ﾃﾞｰﾀは1〜2件です。", "葛\U000e0100飾のか\u3099っこうです。"]
)
def test_a_sentence_is_as_written_so_that_a_search_finds_it(sentence):
    assert texts(f"{sentence}\n") == [sentence]


def test_markup_and_struck_out_words_are_left_out():
    assert texts("これは~~誤った~~[正しい](a.html)`sum`の\n使い方です。\n") == ["これは正しいsumの使い方です。"]


def test_the_authors_own_bold_decides_the_key_sentence():
    assert texts(
        LONG.replace("帰りには本屋にも寄りました", "**帰りには本屋にも寄り、辞書を一冊買い求めて家路につきました**")
    ) == ["帰りには本屋にも寄り、辞書を一冊買い求めて家路につきました。"]


@pytest.mark.parametrize(
    "slight",
    [
        "という話になりますよね。",
        "（後で触れます。）",
        "なぜでしょうか。",
        "実際に手元の環境で動かした結果は、以下のようになります。",
    ],
)
def test_an_aside_or_a_lead_in_is_folded_into_its_neighbour(slight):
    for text in (f"{LONG}\n\n{slight}", f"{slight}\n\n{LONG}"):
        (row,) = rows(text)
        assert (row["text"], row["span"]) == (POINT, [0, len(text)])
    assert texts(f"{LONG}\n\n## 節\n\n{slight}\n") == [POINT, "節", slight]


def test_a_sentence_that_only_looks_like_a_lead_in_keeps_its_row():
    plan = "欠席した人には、次の予定を、その日のうちに口頭でも伝えておきました。"
    assert texts(f"{LONG}\n\n{plan}\n") == [POINT, plan]


def test_a_short_line_that_is_stressed_keeps_its_row():
    assert texts(f"{LONG}\n\n**無理でした**。\n\n{OTHER}\n") == [POINT, "無理でした。", OTHER]


@pytest.mark.parametrize(
    "line", ["結論として、値上げは見送ります。", "ところで、猫を飼い始めました。", "来月から試します。"]
)
def test_a_short_conclusion_or_digression_keeps_its_row(line):
    assert texts(f"{LONG}\n\n{line}\n\n{OTHER}\n") == [POINT, line, OTHER]


def test_a_list_has_a_row_if_it_is_long_or_stands_alone():
    items = f"- 机を片づけます。\n- {POINT}\n"
    assert texts(f"# 題\n\n{items}") == ["題", POINT]
    assert texts(f"{OTHER}\n\n{items}") == [OTHER]
    assert texts(f"{OTHER}\n\n{items}" + "- 窓を開けて、部屋の空気を入れ替えます。\n" * 10) == [OTHER, POINT]


@pytest.mark.parametrize("saved", ["Send the résumé.", "Send \r\n  the résumé.", "Send the re\u0301sume\u0301."])
def test_english_counts_towards_a_sections_length_however_it_is_saved(saved):
    assert rows(f"# 題\n\n{saved}\n")[0]["characters"] == len("Send the résumé.")


@pytest.mark.parametrize("name", ["a.md", "a.typ"])
def test_code_keeps_its_dollar_signs(name):
    assert texts("値は`$HOME`と`$`で始めます。\n", name=name) == ["値は$HOMEと$で始めます。"]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", "題名\n====\n\n小節\n----\n\n{}\n{}\n\n次章\n====\n"),
        ("a.adoc", "題名\n==\n\n[[a]]\n== 小節\n\n{}\n{}\n\n[[b]]\n= 次章\n"),
        ("a.md", "題名\n====\n\n小節\n----\n\n{}\\\n{}\n\n# 次章\n"),
    ],
)
def test_line_ends_change_no_level_and_no_sentence(name, text, line_end):
    found = rows(text.format(POINT[:6], POINT[6:]).replace("\n", line_end), name=name)
    assert [(row.get("level"), row["text"]) for row in found] == [(1, "題名"), (2, "小節"), (None, POINT), (1, "次章")]


def test_a_long_formula_does_not_bury_its_sentence():
    formula = "\\begin{equation}\n" + "\\frac{a}{b} +\n" * 20 + "\\end{equation}"
    assert texts(f"確率$p$は\n{formula}\nで求められる．\n", name="a.tex") == ["確率pは[…]で求められる．"]


@pytest.mark.parametrize(
    ("name", "markup"),
    [
        ("a.tex", "\\begin{itemize}\n\\item 雨\n\\item %s\n\\end{itemize}"),
        ("a.tex", "\\label{a}\n%s"),
        ("a.rst", "- 雨\n- %s"),
        ("a.rst", ".. _a:\n\n%s"),
        ("a.adoc", "[[a]]\n%s"),
        ("a.adoc", "* 雨\n* %s"),
        ("a.typ", "- 雨\n- %s"),
        ("a.re", " * 雨\n * %s"),
        ("a.md", "- 雨\n- %s"),
    ],
)
def test_the_authors_stops_stay_in_lists_and_after_labels(name, markup):
    sentence = "大切なのは，読者の目で自分の文章を読むことです．"
    assert texts(markup % sentence + "\n", name=name) == [sentence]


def test_a_long_dialogue_is_not_folded_away():
    lines = "".join(f"「{number}号室を見てきたよ」\n\n" for number in range(100))
    assert 5 < len(texts(lines)) < 50


def test_html_headings_count():
    text = '<h1 align="center">題<b>名</b></h1>\n\n<div>\n  <h2 id="a">\n節\n</h2>\n</div>\n\n'
    text += f"{OTHER}\n\n<!--\n<h2>没</h2>\n-->\n"
    assert [(row.get("level"), row["text"]) for row in rows(text)] == [(1, "題名"), (2, "節"), (None, OTHER)]


def test_a_bold_line_is_one_level_below_its_section():
    assert [row.get("level") for row in rows(f"## 節\n\n**小見出し**\n\n{OTHER}\n")] == [2, 3, None]


def test_skim_has_the_bold_of_lists_too_and_every_highlight():
    text = f"{ESSAY}\n- 最後に**声に出して**読みます。\n"
    heading, *phrases = rows(text, "--skim")
    assert heading["text"] == "下書きを寝かせる"
    assert (
        [row["key"] for row in phrases if row["stress"] == "highlight"] == list(map(list, analyze(text).emphasis)) != []
    )
    assert [row["text"] for row in phrases if row["stress"] == "bold"] == ["声に出して"]
    assert all(text[slice(*row["key"])] == row["text"] for row in phrases)


def test_with_highlights_off_there_are_still_key_sentences():
    write("merihari.toml", "[emphasis]\nenabled = false\n")
    assert (texts(LONG), texts(LONG, "--skim")) == ([POINT], [])


def test_markdown_renders_the_stress_and_nothing_else():
    text = f"# `<b>`と`[a](b)`\n\n{POINT}\n\nこれは**「保留」**と**未定**と`<img src=x>`の話です。\n"
    html = MarkdownIt("commonmark").render(merihari("outline", "--format", "markdown", write("a.md", text)).stdout)
    assert "<h1>&lt;b&gt;と[a](b) (" in html and "<mark>読者の目で自分の文章を読む" in html
    assert "<strong>「保留」</strong>と<strong>未定</strong>と&lt;img src=x&gt;" in html


def test_a_terminal_obeys_none_of_the_text():
    printed = merihari("outline", write("::a.md", "# 題\x1b[2J\n\n画面を\x1b]0;x\x07消します。\n")).stdout
    assert "\x1b" not in printed and printed.startswith("./::a.md")


def test_a_folder_goes_on_past_a_bad_file_and_says_what_it_left():
    for name, text in {"a.md": ESSAY, "b.md": "English only.\n", "c.org": ESSAY, "old/d.md": ESSAY}.items():
        write(f"posts/{name}", text)
    write("posts/merihari.toml", 'exclude = ["old/"]')
    result = merihari("outline", "--format", "json", "gone.md", "posts")
    assert [Path(each["path"]).name for each in json.loads(result.stdout)["files"]] == ["a.md", "b.md"]
    assert result.exit_code == 2
    assert all(said in result.stderr for said in ("gone.md", "no Japanese prose", "does not read Org"))


def test_standard_input_and_an_empty_draft():
    assert POINT in merihari("outline", "-", stdin=LONG).stdout
    assert rows("") == []
