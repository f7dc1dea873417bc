"""Each format's own constructs: which are prose, and what kind of block the others are."""

import pytest

from merihari.document.prose import ATOM
from merihari.syntaxes import read
from reading import outline

CASES = {
    "latex": [
        ("\\title{梅}\n\\begin{document}\n洗う．\n\\end{document}\n残り．", ["MATTER", "洗う。", "MATTER"]),
        ("梅を% 注記\n洗う\\footnote{注です．}\\cite{a}．", ["梅を洗う。"]),
        ("\\ruby{梅}{うめ}と$x$を50\\%洗う．", ["梅とxを50%洗う。"]),
        ("\\iffalse\n消す．\n\n消す．\n\\fi\n\n洗う．", ["MARKUP", "洗う。"]),
        ("\\begin{theorem}\n洗う．\n\\end{theorem}", ["EDGE", "洗う。", "EDGE"]),
        ("\\begin{unknown}\n洗う．\n\n干す．\n\\end{unknown}", ["QUOTE"]),
        ("洗う．\n\n{\\small\n\\begin{verbatim}\n梅です．\n\\end{verbatim}\n}", ["洗う。", "CODE"]),
        ("\\begin{table}\n梅 & 瓶 \\\\\n\\end{table}", ["TABLE"]),
    ],
    "review": [
        ("=={a} 梅の@<b>{話}\n洗う。", ["HEADING:梅の話", "洗う。"]),
        ("@<ruby>{梅, うめ}と@<m>$x$を@<kw>{塩, salt}で洗う@<fn>{a}。", ["梅とxを塩で洗う。"]),
        ("@<href>{https://a.jp, 梅の本}と@<img>{a}を読む。", ["梅の本とaを読む。"]),
        ("洗う。\n//footnote[a][注です。]\n干す。", ["洗う。", "NOTE", "干す。"]),
        ("//note[題]{\n洗う。\n\n//cmd{\nls\n//}\n//}", ["EDGE", "洗う。", "CODE", "EDGE"]),
        ("===[column] 梅\n\n洗う。\n\n===[/column]", ["HEADING:梅", "洗う。", "EDGE"]),
        ("//quote{\n洗う。\n\n干す。\n//}\n//table[a][b]{\n梅です。\n//}", ["QUOTE:洗う。|干す。", "TABLE"]),
        (" 1. 洗う。\n    干す。\n 2. 漬ける。\n\n : 青梅\n    若い実です。",
         ["LIST:洗う。干す。|漬ける。", "LIST:青梅|若い実です。"]),
    ],
    "rst": [
        ("====\n 梅\n====\n\n洗う。\n\n----\n\n干す。", ["HEADING:梅", "洗う。", "BREAK", "干す。"]),
        ("次を打つ::\n\n  消す。\n\n  消す。\n\n干す。", ["次を打つ:", "CODE", "干す。"]),
        ("次を打つ。 ::\n\n> 消す。\n\n干す。", ["次を打つ。", "CODE", "干す。"]),
        ("`梅の本 <https://a.jp>`_\\ と\\ :math:`x`\\ を読む\\ [#a]_。\n\n.. [#a] 注です。",
         ["梅の本とxを読む。", "NOTE"]),
        (".. note:: 洗う。\n   干す。\n\n   .. code::\n\n      消す。", ["QUOTE:洗う。干す。"]),
        (".. admonition:: 題です\n   :class: a\n\n   洗う。", ["QUOTE:洗う。"]),
        (".. unknown::\n\n   消す。\n\n..\n   消す。", ["QUOTE", "MARKUP"]),
        ("青梅\n   若い実です。\n\n#. 洗う。\n\n   - 干す。", ["LIST:若い実です。", "LIST:洗う。|干す。"]),
        ("==== ====\n梅だ 瓶だ\n\n塩だ 酢だ\n==== ====\n\n洗う。", ["TABLE", "洗う。"]),
        ("洗う。\n　\n　干す。", ["洗う。", "干す。"]),
    ],
    "asciidoc": [
        ("= 梅\n山田です\n:toc:\n\n洗う。", ["HEADING:梅", "MATTER", "MATTER", "洗う。"]),
        ("見出しです\n-----\n\nよく水で洗う。\n----\n消す。\n\n消す。\n----",
         ["HEADING:見出しです", "よく水で洗う。", "CODE"]),
        ("梅を\n// 消す。\n洗う。footnote:[注です。]\n== 干す。", ["梅を洗う。== 干す。"]),
        ("https://a.jp[梅の本]と<<a>>と stem:[x]を読む。", ["梅の本とaと xを読む。"]),
        (" 消す。\n\n[source]\n消す。\n\n////\n消す。\n\n消す。\n////", ["CODE", "CODE", "MARKUP"]),
        ("NOTE: 洗う。\n\n[TIP]\n====\n干す。\n\n----\n消す。\n----\n====", ["QUOTE:洗う。", "QUOTE:干す。"]),
        (". 洗う。\n+\n干す。\n\n青梅::\n\n若い実です。", ["LIST:洗う。", "QUOTE:干す。", "LIST:若い実です。"]),
        ("|===\n|梅です。\n\n|瓶です。\n|===\nifdef::a[]\n洗う。\n\nendif::[]", ["TABLE", "EDGE", "洗う。", "EDGE"]),
    ],
    "typst": [
        ('#show: a.with(\n  b: "消す。)",\n\n  c: [消す。],\n)\n洗う。', ["MATTER", "洗う。"]),
        ("梅を // 消す。\n// 消す。\n洗う/* a /* b */ 消す。*/。", ["梅を 洗う。"]),
        ("#ruby[梅][うめ]と$x$を#emph[よく]洗う#footnote[注です。\n\n続き。]。", ["梅とxをよく洗う。"]),
        ('#link("https://a.jp")[梅の本]と https://a.jp/b を読む。', ["梅の本と https://a.jp/b を読む。"]),
        ("洗う。\n= 梅 <a>\n+ 干す。\n  - 漬ける。\n+ 待つ。\n飲む。",
         ["洗う。", "HEADING:梅", "LIST:干す。|漬ける。|待つ。", "飲む。"]),
        ("#quote(block: true)[\n洗う。\n\n干す。\n]\n\n#unknown[消す。]", ["QUOTE:洗う。|干す。", "QUOTE"]),
        ("#figure(table([梅です。]))\n````\n```\n消す。\n````", ["TABLE", "CODE"]),
    ],
}  # fmt: skip


@pytest.mark.parametrize(("syntax", "source", "blocks"), [(name, *case) for name in CASES for case in CASES[name]])
def test_blocks(syntax, source, blocks):
    assert outline(source, syntax) == blocks
    assert outline(source.replace("\n", "\r\n"), syntax) == blocks


@pytest.mark.parametrize(
    ("syntax", "source"),
    [
        ("latex", "\\etitle{Plums}\n\\title{梅の本}\n\\begin{document}\n\\section{序}\n\\end{document}"),
        ("typst", '#set document(title: "梅の本")\n= 序'),
        ("typst", "#show: paper.with(\n  // title: [仮],\n  title: [梅の*本*],\n)\n= 序"),
    ],
)
def test_a_stated_title_comes_before_the_first_heading(syntax, source):
    assert read(source, syntax).title == "梅の本"


def test_an_rst_heading_takes_its_level_from_the_order_of_the_styles():
    document = read("梅\n~~\n\n.. _a:\n\n==\n瓶\n==\n\n塩\n==\n\n酢\n~~\n", "rst")
    assert [document.syntax.heading_level(document, block) for block in document.blocks] == [1, 2, 3, 1]


@pytest.mark.parametrize(
    "inner",
    [
        *(f"\\begin{{{name}}}\n秘密です．\n\\end{{{name}}}" for name in ("verbatim", "align*", "tabular", "unknown")),
        "\\[秘密です\\]",
        "$$秘密です$$",
        "\\iffalse 秘密です．\\fi",
    ],
)
def test_what_latex_hides_outside_a_group_it_hides_inside_one(inner):
    (block,) = read(f"梅を洗います．{{\\small {inner}\n}}瓶に入れます．", "latex").blocks
    assert block.prose[0].text.replace(" ", "") == f"梅を洗います。{ATOM}瓶に入れます。"
