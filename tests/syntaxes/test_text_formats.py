"""What LaTeX, Re:VIEW, reStructuredText, AsciiDoc and Typst must all do alike."""

import random
import re
from itertools import pairwise

import pytest

from editing import swap_with_neighbour
from formatted import FORMATS, SPELLINGS, draft, spelled
from merihari.analysis import OpenDocument, Setup
from merihari.document.edits import apply
from merihari.document.prose import Mark
from merihari.settings import EmphasisSettings, Settings
from merihari.syntaxes import SYNTAXES, read
from reading import outline

GENEROUS = Setup(Settings(emphasis=EmphasisSettings(amount="high")))
HALF_TYPED = {
    "latex": ["\\textbf{途中", "途中の$x", "\\begin{minted}\nx", "\\begin{itemize}\n\\item 途中", "\\[ x"],
    "review": ["途中の@<b>{語", "//list[a][b", "途中の@<"],
    "rst": ["途中の ``x", "途中の **語", ".. code::", "途中の :ref:`語"],
    "asciidoc": ["----\nx", "////\nx", "|===\n|x", "====\n途中", "途中の footnote:[語"],
    "typst": ["途中の*語", "#strong[途中", "途中の$x", "#figure(\n  x,", "/* 途中", "途中の`x", '#text("途中'],
}
SCRAPS = [
    *"\n\n\n\n\n  \t　\\{}[]()<>*_`$#%@=-+.:|/\"~^;,\r", "\n\n", "梅を洗います。",
    "大切な点", "と書く．", "API", "1. ", " * ",
    "\\begin{itemize}", "\\item ", "\\end{itemize}", "\\section{", "\\textbf{", "//list{\n", "\n//}\n", "@<b>{", "#@#",
    "\n.. note::", "\n.. _a:\n", "::\n", "``", "**", "\n====\n", "\n----\n", "\n[source]\n",
    "\n= ", "#strong[", "#let ",
    "```", "/*", "*/", "\n// ", "\n- ", "\n+\n", "#quote[", "#heading", "//quote{\n", "\n   ", "https://a.jp/",
]  # fmt: skip


def results(source, syntax):
    version = OpenDocument(source, SYNTAXES[syntax], GENEROUS).current
    return (
        [(finding.code, finding.blocks, source[slice(*finding.span)]) for finding in version.findings()],
        [highlight.phrase for highlight in version.highlights()],
    )


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("syntax", FORMATS)
def test_the_same_draft_gives_the_same_findings_and_highlights(syntax, line_end):
    source, markdown = "\ufeff" + draft(syntax).replace("\n", line_end), draft("markdown")
    assert outline(source, syntax) == outline(markdown)
    assert read(source, syntax).title == "写真の控えを作る"
    assert all(results(markdown, "markdown"))
    assert results(source, syntax) == results(markdown, "markdown")


@pytest.mark.parametrize("syntax", FORMATS)
def test_its_own_comment_silences(syntax):
    assert results(draft(syntax, "あとで見直す"), syntax)[0]
    assert not results(draft(syntax, "merihari-disable-next"), syntax)[0]


@pytest.mark.parametrize("syntax", FORMATS)
def test_existing_bold_counts_and_comes_off_cleanly(syntax):
    source = draft(syntax)
    runs = [run for block in read(source, syntax).blocks for run in block.prose]
    bold = [letter for run in runs for letter, mark in zip(run.text, run.marks, strict=True) if mark & Mark.BOLD]
    assert "".join(bold) == "暗号化"
    assert "ディスクを暗号化して" in SYNTAXES[syntax].emphasis.sub(lambda match: match[match.lastindex], source)


@pytest.mark.parametrize("syntax", FORMATS)
def test_headings_have_levels_and_lists_have_items(syntax):
    document = read(draft(syntax), syntax)
    title, first, second = (
        document.syntax.heading_level(document, block) for block in document.blocks if block.kind.name == "HEADING"
    )
    assert title < first == second
    items = document.syntax.list_items(document, document.blocks[-2])
    assert [document.source[item.start :].lstrip()[:2] for item in items] == ["月に", "三年"]


@pytest.mark.parametrize(("syntax", "typed"), [(name, each) for name in FORMATS for each in HALF_TYPED[name]])
def test_half_typed_markup_hides_only_its_own_block(syntax, typed):
    whole = outline(draft(syntax), syntax)
    blocks = outline(f"前の段落です。\n\n{typed}\n\n{draft(syntax)}", syntax)
    assert (blocks[0], blocks[-len(whole) :]) == ("前の段落です。", whole)
    assert not any("途中" in block for block in blocks)


@pytest.mark.parametrize("syntax", FORMATS)
@pytest.mark.parametrize("seed", range(4))
def test_any_text_is_read_with_exact_offsets(syntax, seed):
    chance = random.Random(seed)
    for _ in range(400):
        source = "".join(chance.choices(SCRAPS, k=chance.randrange(1, 30)))
        blocks = read(source, syntax).blocks
        edges = [0, *(edge for block in blocks for edge in block.span), len(source)]
        assert all(low <= high for low, high in pairwise(edges)), source
        for block, run in ((each, run) for each in blocks for run in each.prose):
            assert all(
                0 <= start < end <= block.end - block.start for start, end in zip(run.starts, run.ends, strict=True)
            ), source
            for letter in re.finditer("[ぁ-ん一-鿿]", run.text):
                assert source[slice(*run.source_span(*letter.span(), block.start))].removeprefix("\\") == letter[0], (
                    source
                )


FIGURES = {
    "latex": "\\begin{figure}\n\\includegraphics{a}\n\n\\caption{瓶です。}\\label{a}\n\\end{figure}",
    "review": "//image[a][瓶です。]{\n//}",
    "rst": ".. _a:\n\n.. figure:: a.png\n\n   瓶です。",
    "asciidoc": "[[a]]\n\n.瓶です。\nimage::a.png[]",
    "typst": '#figure(\n  image("a.png"),\n\n  caption: [瓶です。],\n)\n<a>',
}
EQUATIONS = {
    "latex": "\\begin{equation}\nx = 1 \\label{x}\n\\end{equation}",
    "review": "//texequation[x]{\nx = 1\n//}",
    "rst": ".. math::\n   :label: x\n\n   x = 1",
    "asciidoc": "[stem#x]\n++++\nx = 1\n++++",
    "typst": "$ x = 1 $ <x>",
}


@pytest.mark.parametrize("syntax", FORMATS)
def test_a_unit_takes_its_figure_and_label_along_and_a_sentence_stays_whole_past_its_equation(syntax):
    first, second = f"瓶を図に示す．\n\n{FIGURES[syntax]}", f"糖度は\n\n{EQUATIONS[syntax]}\n\nと表せる．"
    source = f"{first}\n\n{second}\n"
    assert [block.kind.name for block in read(source, syntax).blocks] == ["PARAGRAPH", "IMAGE", "PARAGRAPH"]
    assert apply(source, swap_with_neighbour(read(source, syntax), 0, 1)) == f"{second}\n\n{first}\n"


@pytest.mark.parametrize("syntax", FORMATS)
def test_a_comment_and_a_listing_are_not_prose(syntax):
    spelling = SPELLINGS[syntax]
    listing = spelled(spelling.listing, "梅を洗います。\n\n   瓶に入れます。")
    assert outline(f"{spelled(spelling.comment, '下書きです。')}\n\n{listing}\n", syntax) == ["MARKUP", "CODE"]


@pytest.mark.parametrize(
    ("syntax", "chosen", "marked"),
    [
        ("latex", "大敵は‹水気›です。", "大敵は\\textbf{水気}です。"),
        ("review", "大敵は‹水気›です。", "大敵は@<b>{水気}です。"),
        ("review", "大敵は‹瓶の\n水気›です。", "大敵は@<b>{瓶の}\n@<b>{水気}です。"),
        ("review", "大敵は@<idx>{‹水気›}です。", None),
        ("rst", "大敵は‹水気›です。", "大敵は\\ **水気**\\ です。"),
        ("rst", "‹大敵›、それは「水気」です。", "**大敵**、それは「水気」です。"),
        ("rst", "大敵は *‹水気›* です。", None),
        ("asciidoc", "大敵は‹水気›です。", "大敵は**水気**です。"),
        ("asciidoc", "大敵は[1]‹水気›です。", "大敵は[1]{empty}**水気**です。"),
        ("asciidoc", "`a**b` の大敵は‹水気›です。", None),
        ("typst", "大敵は‹水気›です。", "大敵は*水気*です。"),
        ("typst", "このキー‹API›(後述)です。", "このキー#strong[API];(後述)です。"),
        ("typst", "大敵は@fig‹水気›です。", None),
    ],
)
def test_emphasis_uses_the_formats_own_bold(syntax, chosen, marked):
    source = re.sub("[‹›]", "", chosen)
    edits = SYNTAXES[syntax].markers(read(source, syntax), (chosen.index("‹"), chosen.index("›") - 1), "auto")
    assert apply(source, edits) == (marked or source)
    assert outline(apply(source, edits), syntax) == outline(source, syntax)


@pytest.mark.parametrize(
    ("syntax", "source", "mended"),
    [
        ("rst", "敵は**水気**と、**熱**です。", "敵は\\ **水気**\\ と、**熱**\\ です。"),
        ("rst", "敵は **水気** と「**熱**」と ``a**b**c`` です。", None),
        ("asciidoc", "敵は*水気*と、*熱*です。", "敵は**水気**と、**熱**です。"),
        ("asciidoc", "敵は *水気* と**熱**と `a*b*c` です。", None),
    ],
)
def test_bold_that_would_show_its_asterisks_is_mended(syntax, source, mended):
    broken = SYNTAXES[syntax].broken_emphasis(read(source, syntax))
    assert apply(source, [edit for each in broken for edit in each.mend]) == (mended or source)
