"""No edit damages a notation, whether or not any reader knows it."""

import random

import pytest

from editing import emphasize, swap_with_neighbour
from merihari.analysis import OpenDocument, Setup
from merihari.document.edits import apply
from merihari.document.moves import move_blocks
from merihari.document.units import units
from merihari.document.words import words_of
from merihari.errors import RefusedError
from merihari.settings import EmphasisSettings, OrderSettings, Settings
from merihari.syntaxes import SYNTAXES, read

KNOWN = [
    "{harvest.total}", "{収穫量.合計}", "{term}`追熟`", "{殺菌|さっきん}", ":thinking:", ":white_check_mark::smile:",
    "[[rb:水気 > みずけ]]", "[[jumpuri:梅の本 > https://example.com]]", "必殺技《絶対に外れない最後の一撃》",
    "｜青梅《あおうめ》", "<Term id=\"梅 酒\">熟成</Term>", "<Badge text=\"重要な点\" />", "{{< ref \"梅の記事\" >}}",
    "{% include 注意書き %}", "#梅仕事", "@fig-jar", "[@tanaka2020, 第三章]", "[果実]{.smallcaps}", "$糖度 = a/b$",
    "==大事な点==", "%%あとで直す%%", "((これは脚注))", "&ruby(あおうめ){青梅};", "@<kw>{氷砂糖}",
    "\\ruby{青梅}{あおうめ}", ":ref:`梅の節`", "[color=red]注意点[/color]", "<<set $梅 to 3>>", "青梅[あおうめ]",
    "||結末の話||", "{青梅}^(あおうめ)", "［＃「梅」は太字］", "<!-- 要確認の点 -->", "++追加した語++",
    "footnote:[補足の説明]", "${保存期間}",
]  # fmt: skip
SPANNING = [
    ("<!-- ", " -->"), ("「", "」"), ("（", "）"), ("[", "](a.html)"), ("**", "**"), ("{/* ", " */}"),
    ("<Note>", "</Note>"), ("[spoiler]", "[/spoiler]"), ("{% if a %}", "{% endif %}"),
    ("［＃太字］", "［＃太字終わり］"), ("⟦", "⟧"), ("==", "=="),
    ("<!-- merihari-disable -->", "<!-- merihari-enable -->"), ("{{< note >}}", "{{< /note >}}"),
]  # fmt: skip
SENTENCES = [
    "まず、{}を使って青梅をよく洗います。", "次に、瓶に{}と氷砂糖を交互に入れます。", "最も重要なのは{}の管理です。",
    "この工程を{}と呼びます。", "一番大切なのは、{}水気を残さないことです。", "最後に、冷暗所で三週間ほど{}待ちます。",
]  # fmt: skip
EAGER = Setup(Settings(OrderSettings(sensitivity="high"), EmphasisSettings(amount="high")))


def made_up(chance):
    """A notation of the usual shapes, from sigils and brackets drawn at random."""
    word, name = chance.choice(["発酵", "保存容器", "大切な考え方", "シロップ"]), chance.choice(["zq", "note-x", "Wv"])
    sigil, (left, right) = chance.choice("@#$%&!~^\\:=+"), chance.choice(["{}", "[]", "<>", "⟦⟧", "«»", "｛｝", "［］"])
    double = chance.choice("@$%!^:=+|;/§†") * chance.choice([2, 3])
    return chance.choice([
        f"{sigil}{name}{left}{word}{right}", f"{left * 2}{name}:{word}{right * 2}", f"{double}{word}{double}",
        f"<{name}>{word}</{name}>", f"[{name}]{word}[/{name}]", f"{sigil}{name}({word})", f"甘露{left}かんろ{right}",
    ])  # fmt: skip


def offered_edits(source, syntax):
    """All that a writer could be offered, and emphasis on any three words of their own choosing."""
    version = OpenDocument(source, SYNTAXES[syntax], EAGER).current
    document = version.document()
    yield from (fix.edits for finding in version.findings() for fix in finding.fixes if not fix.on_request)
    for notation in ("kakuyomu", "aozora", "narou", "pixiv") if syntax == "plain" else ("auto",):
        yield emphasize(document, [(each.start, each.end) for each in version.highlights()], notation)
    for unit in units(document):
        yield swap_with_neighbour(document, unit.span[0], 1) or ()
        for before in range(1, len(document.blocks) + 1):
            try:
                yield move_blocks(document, unit.blocks, before)
            except RefusedError:
                continue
        block = document.blocks[unit.first_block]
        words = words_of(block.prose[0])
        for start, end in zip(words.starts[::2], words.ends[2::2], strict=False):
            yield emphasize(document, [block.source_span(start, end)])


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize("seed", range(0, len(KNOWN), 3))
def test_every_offered_edit_leaves_each_notation_whole(syntax, seed):
    chance = random.Random(seed)
    notations = [*KNOWN[seed : seed + 3], *(made_up(chance) for _ in range(3))]
    paragraphs = [
        sentence.format(notation) for sentence, notation in zip(chance.sample(SENTENCES, 6), notations, strict=True)
    ]
    source = "# 梅シロップ\n\n" + "\n\n".join(paragraphs) + "\n"
    results = {apply(source, edits) for edits in offered_edits(source, syntax)}
    assert len(results) > 20
    for result in results:
        assert [notation for notation in notations if notation not in result] == []


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize(("opener", "closer"), SPANNING)
def test_no_move_tears_what_spans_paragraphs(syntax, opener, closer):
    first, second, third, *others = (sentence.format("道具") for sentence in SENTENCES)
    enclosed = f"　{second}{opener}補足です。\n　{first}{closer}以上です。"
    source = f"# 梅シロップ\n\n　{third}\n{enclosed}\n　" + "\n　".join(others) + "\n"
    moves = [edits for edits in offered_edits(source, syntax) if any(start < end for start, end, _ in edits)]
    assert moves
    assert all(enclosed in apply(source, edits) for edits in moves)


@pytest.mark.parametrize(
    "source",
    [
        "私信です。\n\n%%\n下書きです。\n\n次に、値段を書きます。\n%%\n\nまず、梅を洗います。\n",
        "私信です。\n\n% 次に、値段を書きます。\n\nまず、梅を洗います。\n",
    ],
)
def test_a_comment_is_not_prose(source):
    document = read(source, "markdown")
    assert [block.prose[0].text for block in document.blocks if block.prose] == ["私信です。", "まず、梅を洗います。"]


def test_a_paragraph_inside_an_mdx_expression_is_not_marked():
    source = "{ready && (\n\n最も重要なのは水気の管理です。\n\n)}\n"
    assert emphasize(read(source, "markdown"), [(source.index("水気"), source.index("です"))]) == []


@pytest.mark.parametrize(
    ("sign", "marked"),
    [
        ("", "《《水気》》"),
        ("底本：「梅の本」", "水気［＃「水気」に傍点］"),
        ("［＃改ページ］\n《《梅》》です。", "《《水気》》"),
        ("[newpage]", "[[emphasismark:水気>﹅]]"),
        ("｜梅《・》です。", "｜水《・》｜気《・》"),
    ],
)
def test_side_dots_follow_the_files_own_notation_unless_one_is_set(sign, marked):
    layout = "梅\n\n　大敵は{}です。\n\n" + sign + "\n"
    document = read(layout.format("水気"), "plain")
    result = apply(document.source, emphasize(document, [(7, 9)]))
    assert result == layout.format(marked)
    assert emphasize(read(result, "plain"), [(7, 7 + len(marked))]) == []
    assert apply(document.source, emphasize(document, [(7, 9)], "kakuyomu")) == layout.format("《《水気》》")


# Each format's own notation, and what a writer might bring into it from elsewhere.
OWN = {
    "latex": ["\\ruby{青梅}{あおうめ}", "\\zq{発酵}{保存容器}", "$糖度 = a/b$", "\\verb|大切な点|", "\\ref{梅の節}"],
    "review": ["@<kw>{氷砂糖, 砂糖}", "@<zq>{大切な点}", "@<m>$糖度 = a/b$", "@<idx>{保存容器}", "@<tt>|大切な点|"],
    "rst": [" :ref:`梅の節` ", " |保存容器| ", " `梅の本 <a.html>`_ ", " :zq:`大切な点` ", " 保存容器_ "],
    "asciidoc": ["footnote:[補足の説明]", "<<梅の節>>", "{保存期間}", " zq:a[大切な点]", "(((保存容器)))"],
    "typst": ["#zq[発酵][保存容器]", "@梅の節 ", "$糖度 = a/b$", '#zq("大切な点");', "#保存期間;"],
}


@pytest.mark.parametrize("syntax", OWN)
@pytest.mark.parametrize("seed", range(3))
def test_every_offered_edit_leaves_each_formats_notation_whole(syntax, seed):
    chance = random.Random(seed)
    # Some formats read ~ as a space and <a> as a label, and then what follows is prose.
    strange = [each for each in (made_up(chance) for _ in range(9)) if each[0] != "~" and "<" not in each]
    notations = [*chance.sample(OWN[syntax], 4), *strange[:2]]
    source = "\n\n".join(map(str.format, chance.sample(SENTENCES, 6), notations)) + "\n"
    results = {apply(source, edits) for edits in offered_edits(source, syntax)}
    assert len(results) > 15
    for result in results:
        assert [notation for notation in notations if notation not in result] == []


@pytest.mark.parametrize(
    ("syntax", "opener", "closer"),
    [
        *((syntax, "「", "」") for syntax in OWN),
        ("latex", "\\ifdraft ", "\\fi "),
        ("latex", "{\\small ", "}"),
        ("review", "\n//note{\n", "\n//}\n"),
        ("asciidoc", "\n\nifdef::a[]\n", "\n\nendif::[]\n"),
        ("typst", "#emph[", "]"),
        ("typst", "/* ", " */"),
    ],
)
def test_no_move_takes_a_paragraph_out_of_what_spans_it(syntax, opener, closer):
    first, second, third, *others = (sentence.format("道具") for sentence in SENTENCES)
    source = f"{third}\n\n{second}{opener}補足です。\n\n{first}{closer}以上です。\n\n" + "\n\n".join(others) + "\n"
    moves = [edits for edits in offered_edits(source, syntax) if any(start < end for start, end, _ in edits)]
    assert moves
    for edits in moves:
        enclosed = apply(source, edits).partition(opener.strip())[2].partition(closer.strip())[0]
        assert sorted(enclosed.split()) == sorted(["補足です。", first])
