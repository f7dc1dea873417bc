from itertools import pairwise

import pytest

from merihari.document.prose import Mark
from merihari.syntaxes import read
from reading import outline, pairs

A, B, C = "朝は米を炊きます。", "昼は麺をゆでます。", "夜は魚を焼きます。"


@pytest.mark.parametrize(
    ("between", "kinds"),
    [
        ("## 献立", ["HEADING:献立"]),
        ("献立\n----", ["HEADING:献立"]),
        ("##献立", ["HEADING:##献立"]),
        ("**今日の献立**", ["HEADING:今日の献立"]),
        ("| 品 | 量 |\n| - | - |\n| 米を研ぎます。 | 二合です。 |", ["TABLE"]),
        ("```\n米を研ぎます。\n\n水を入れます。\n```", ["CODE"]),
        ("````md\n```\n米を研ぎます。\n```\n````", ["CODE"]),
        ("```md\n    ```\n米を研ぎます。\n```", ["CODE"]),
        ("    米を研ぎます。", ["CODE"]),
        ("$$\n\\text{重さは} x\n\n= 2\n$$", ["MATH"]),
        ("$$\nx = 1 $$", ["MATH"]),
        ("$$ x = 1", ["MATH"]),
        ("\\begin{align}\nx\n\\end{align}", ["MATH"]),
        ("<!--\n下書きです。\n\nまだ見せません。\n-->", ["MARKUP"]),
        ("<!-- 閉じ忘れです。", ["MARKUP"]),
        ("{/* 下書きです。 */}", ["MARKUP"]),
        ("<div>\n表示する文です。\n</div>", ["MARKUP"]),
        ("<script>\n\n// 注釈です。\n\n</script>", ["CODE"]),
        ("{% highlight ruby %}\n# 注釈です。\n{% endhighlight %}", ["CODE"]),
        ('{{< figure src="a.png"\n  title="炊きたての米です。" >}}', ["IMAGE"]),
        ("import Chart from './chart'", ["MARKUP"]),
        ("export const dish = '米です。'", ["MARKUP"]),
        ("@[card](https://example.com)", ["LINK"]),
        ("https://example.com/rice", ["LINK"]),
        ("[[米の炊き方]]", ["LINK"]),
        ("![炊きたての米です。](a.png)", ["IMAGE"]),
        ("[^1]: 米は二合です。\n\n    水は少なめです。", ["NOTE"]),
        ('[rice]: https://example.com "米の話です。"', ["MARKUP"]),
        ("* * *", ["BREAK"]),
        ("Cook the rice first.", ["FOREIGN"]),
        ("我们先把米洗干净，然后放进锅里。", ["FOREIGN"]),
        ("你好，世界。", ["FOREIGN"]),
        ("- 米を研ぐ\n  - 水を替える", ["LIST:米を研ぐ|水を替える"]),
        ("> [!NOTE]\n> 水は少なめです。", ["QUOTE:水は少なめです。"]),
    ],
)
def test_what_is_not_a_paragraph_parts_a_pair(between, kinds):
    source = f"{A}\n\n{between}\n\n{B}\n\n{C}\n"
    assert outline(source) == [A, *kinds, B, C]
    assert pairs(source) == [(B, C)]


@pytest.mark.parametrize(
    ("opener", "closer"),
    [
        (":::message", ":::"),
        ("::: details 詳しい手順です。", ":::"),
        ("{{< note >}}", "{{< /note >}}"),
        ("{% note %}", "{% endnote %}"),
        ('<Note title="献立" onClick={() => eat()}>', "</Note>"),
        ("<Tabs><Tab>", "</Tab></Tabs>"),
        ("<details><summary>献立</summary>\n", "\n</details>"),
    ],
)
def test_prose_in_a_container_pairs_only_within_it(opener, closer):
    source = f"{A}\n\n{opener}\n{B}\n\n{C}\n{closer}\n\n{A}\n"
    assert pairs(source) == [(B, C)]


@pytest.mark.parametrize(
    "source",
    [
        f"{A}\n\n<Tabs>\n  <Tab>\n    {B}\n\n    {C}\n  </Tab>\n</Tabs>\n\n{A}\n",
        f"{A}\n\n!!! note\n    {B}\n\n    {C}\n\n{A}\n",
    ],
)
def test_an_indent_inside_a_component_or_admonition_is_not_code(source):
    assert pairs(source) == [(B, C)]


@pytest.mark.parametrize(
    ("opener", "closer"), [("{{< note >}}", "{{< /note >}}"), ("<Note>", "</Note>"), ("{% raw %}", "{% endraw %}")]
)
def test_a_paragraph_that_holds_a_containers_edge_never_moves(opener, closer):
    assert pairs(f"{A}\n\n{opener}{B}\n\n{C}{closer}\n\n{A}\n") == []
    assert len(pairs(f"{A}\n\n{opener}{B}{closer}\n\n{C}\n")) == 2


@pytest.mark.parametrize("lead", ["", "献立です。\n", "# 献立\n"])
def test_a_list_items_later_paragraph_stays_in_the_list(lead):
    source = f"{lead}- {A}\n\n  {B}\n\n  ```\n  x\n\n  y\n  ```\n\n{C}\n"
    assert outline(source)[-2:] == [f"LIST:{A}|{B}", C]


def test_a_container_inside_a_list_shows_only_its_prose():
    assert outline(f"- {A}\n  ::: tip こつです\n  {B}\n  :::\n") == [f"LIST:{A}|{B}"]


@pytest.mark.parametrize("opening", ["$$ x", "式は $$\nx\n$$", "$$x$$ は重さです。"])
def test_odd_math_hides_no_later_prose(opening):
    assert (A, B) in pairs(f"{opening}\n\n{A}\n\n{B}\n\n$$\ny\n$$\n")


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("言語サー\nバーを使う。", "言語サーバーを使う。"),
        ("これは language\nserver です。", "これは language server です。"),
        ("一行目です。  \n二行目です。\\\n三行目です。", "一行目です。二行目です。三行目です。"),
        ("[公式の説明](https://example.com)と[手引き][guide]を読む[^1]。", "公式の説明と手引きを読む。"),
        ("[[rice|米の炊き方]]を読む^[注です]。", "米の炊き方を読む。"),
        ("A&amp;B と \\* を書く。", "A&B と * を書く。"),
        ("<ruby>漢字<rt>かんじ</ruby>を<!-- 注 -->書く。", "漢字を書く。"),
        (":tada: 時刻は 10:20:30 です。", "時刻は 10:20:30 です。"),
        ("<名前> を入れ、a<b かつ c>d とする。", "<名前> を入れ、a<b かつ c>d とする。"),
        ("型は List<T> と書きます。", "型は List と書きます。"),
        ("System.Xml.XmlReaderSettings を使います。", "System.Xml.XmlReaderSettings を使います。"),
        ("1472年（文明4年）12月、元服。従五位下治部大輔。", "1472年（文明4年）12月、元服。従五位下治部大輔。"),
    ],
)
def test_inline_markup_is_taken_out(source, shown):
    assert outline(source) == [shown]


def test_code_math_urls_and_tags_are_atoms():
    (prose,) = read("`a。b` と $x_1$ と https://example.com/a と {{ page.title }} です。", "markdown").blocks[0].prose
    assert prose.text == "\ufffc と \ufffc と \ufffc と \ufffc です。"
    assert prose.atoms == ("a。b", "x_1", "https://example.com/a", "{{ page.title }}")


@pytest.mark.parametrize("source", ["これは**「要」**です。", "これは **「要」** です。", "これは<b>「要」</b>です。"])
def test_bold_is_read_as_its_author_meant_it(source):
    (prose,) = read(source, "markdown").blocks[0].prose
    assert prose.text == "これは「要」です。"
    assert [bool(mark & Mark.BOLD) for mark in prose.marks] == [False] * 3 + [True] * 3 + [False] * 3


@pytest.mark.parametrize("line_end", ["\n", "  \n", "\\\n", "\r\n"])
@pytest.mark.parametrize("lead", ["", "# 献立\n"])
def test_indented_lines_are_paragraphs(lead, line_end):
    lines = [f"　{A}", f"　{B}", "「いただきます」", f"　{C}"]
    assert pairs(lead + line_end.join(lines)) == list(pairwise(lines))


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("---\ntitle: 米の話\n---\n# 見出し\n", "米の話"),
        ('---\r\ntitle: "米の話" # 題\r\n---\r\n', "米の話"),
        ("\ufeff+++\ntitle = '米の話'\n+++\n", "米の話"),
        ("---\ntitle: >-\n  米の話\n---\n", "米の話"),
        (f"---\ntags: []\n---\n{A}\n\n## `rice` の話\n", "rice の話"),
        ("\ufeff# 米の話\n", "米の話"),
        (f"米の話\n\n{A}\n", "米の話"),
        (f"前置き\n\n# 米の話\n\n{A}\n", "米の話"),
        (f"山田様\n\n{A}\n", ""),
        (f"{A}\n\n{B}\n", ""),
    ],
)
def test_title(source, title):
    assert read(source, "markdown").title == title


def test_front_matter_is_not_prose_but_prose_between_rules_is():
    assert outline(f"---\nsummary: {A}\n\nnote: {B}\n---\n{C}\n") == ["MATTER", C]
    assert pairs(f"---\n\n{A}\n\n{B}\n\n---\n") == [(A, B)]


def test_a_title_line_never_moves():
    assert outline(f"米の話\n\n{A}\n") == ["HEADING:米の話", A]
