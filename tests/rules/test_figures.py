"""Figures and tables that are cited but absent, misnumbered, or never cited."""

import pytest

from rule_texts import BETWEEN, CLOSING, draft, findings, fixed

TABLE = "| 月 | 件数 |\n| - | - |\n| 十月 | 520 |"
NAMES = "abcd"
# For each syntax: what opens a whole work, a labelled figure, and a citation.
LABELLED = {
    "latex": (
        "\\documentclass{jsarticle}\n\\begin{document}",
        "\\begin{figure}\\includegraphics{p.pdf}\\caption{絵}\\label{fig:@}\\end{figure}",
        "図\\ref{fig:@}",
    ),
    "typst": ("#set page(margin: 2cm)", '#figure(image("p.png"), caption: [絵]) <fig:@>', " \0fig:@ "),
    "review": ("= 絵", "//image[fig-@][絵]{\n//}", "\0<img>{fig-@}"),
    "asciidoc": ("= 絵\n:toc:", "[[fig-@]]\n.絵\nimage::p.png[]", "<<fig-@>>"),
    "markdown": ("---\ntitle: 絵\n---", "![絵](p.png){#fig-@}", " \0fig-@ "),
}


def said(source, syntax="markdown"):
    return findings(source, "figure-reference", syntax)


def labelled(syntax, cited, *more):
    opening, figure, citation = LABELLED[syntax]
    blocks = [f"様子は{citation}の通りです。".replace("@", name) for name in cited]
    return draft(opening, *blocks, *more, BETWEEN, CLOSING, *(figure.replace("@", name) for name in NAMES)).replace(
        "\0", "@"
    )


@pytest.mark.parametrize("syntax", LABELLED)
def test_labels(syntax):
    assert said(labelled(syntax, NAMES), syntax) == []
    assert said(labelled(syntax, "ab"), syntax) == []
    source = labelled(syntax, "abd")
    (uncited,) = said(source, syntax)
    assert source[slice(*uncited.span)][4:] == "c" and "3 of the 4" in uncited.message
    (absent,) = said(source := labelled(syntax, "abxd"), syntax)
    assert fixed(source, absent) == labelled(syntax, NAMES)


@pytest.mark.parametrize(
    "citation",
    [
        "図3の通りです。",
        "\\zu{fig:c}の通りです。",
        "\\figref{c}の通りです。",
        "図\\ref{fig:b}〜\\ref{fig:d}の通りです。",
    ],
)
def test_a_figure_may_be_cited_otherwise(citation):
    assert said(labelled("latex", "abd", citation), "latex") == []


@pytest.mark.parametrize(
    "more",
    [
        "% 図\\ref{fig:x}",
        "\\iffalse\n図\\ref{fig:x}\n\\fi",
        "\\verb|\\ref{fig:x}|と書きます。",
        "図\\ref{fig:x}の通りです。\n\n\\myfigure{p.pdf}{絵}{fig:x}",
        "\\newcommand{\\zu}[1]{図\\ref{fig:#1}}",
        "図\\ref{長い\n  名前}の通りです。\\label{長い 名前}",
    ],
)
def test_a_reference_that_is_not_broken(more):
    assert said(labelled("latex", NAMES, more), "latex") == []


def test_the_writers_own_macro_may_cite_what_is_absent():
    assert len(said(labelled("latex", NAMES, "\\figref{fig:x}の通りです。"), "latex")) == 1


def test_an_appendix_or_a_next_step_hides_no_uncited_figure():
    figure = "\\begin{figure}\\caption{絵}\\label{fig:z}\\end{figure}"
    source = labelled("latex", "bcd").replace(CLOSING, "次に、窓を開けます。") + draft("", "\\appendix", figure)
    (finding,) = said(source, "latex")
    assert source[slice(*finding.span)] == "fig:a"


def test_a_typst_label_may_have_a_middle_dot():
    source = labelled("typst", NAMES, "= 意義 <sec:意義・目的>", "理由は @sec:意義・目的 の通りです。")
    assert said(source, "typst") == []


def test_a_label_that_is_commented_out_is_absent():
    assert len(said(labelled("latex", NAMES, "図\\ref{fig:x}の通りです。", "% \\label{fig:x}"), "latex")) == 1


@pytest.mark.parametrize(
    ("captions", "cited", "right_captions", "right_cited"),
    [
        ((1, 3), (1, 2), (1, 2), (1, 2)),
        ((1, 3, 4), (1, 3, 4), (1, 2, 3), (1, 2, 3)),
        ((1, 2, 2), (1, 2, 3), (1, 2, 3), (1, 2, 3)),
    ],
)
def test_renumbering_keeps_each_citation_with_its_table(captions, cited, right_captions, right_cited):
    def text(captions, cited):
        return draft(
            *(f"表{one}に示します。\n\n表{other}　件数\n\n{TABLE}" for one, other in zip(cited, captions, strict=True))
        )

    (finding,) = said(source := text(captions, cited))
    assert fixed(source, finding) == text(right_captions, right_cited)


def test_a_number_that_two_tables_share_is_not_renumbered_if_it_is_cited():
    (finding,) = said(draft("表2に示します。", *(f"表{number}　件数\n\n{TABLE}" for number in (1, 2, 2))))
    assert finding.fixes == ()


@pytest.mark.parametrize(
    "blocks",
    [
        ("画面は図2の通りです。", "![](a.png)", "![](b.png)"),
        ("表2に示します。", "表1　件数", TABLE, BETWEEN, TABLE),
        ("表1と、文献[3]の表2を比べます。", "表1　件数", TABLE),
        ("表1は、発表2日目の数です。", "表1　件数", TABLE),
        ("表1に示します。`表2`と書きます。", "<!-- 表3を足す -->", "表1　件数", TABLE),
        ("表1　件数", TABLE, "表1　件数（続き）", TABLE),
        ("![図1 外観](a.png)", "図1　外観", "![図2 内部](b.png)", "図2　内部"),
        ("図2-1と、前に見た図1-3を比べます。", "![](a.png)", "図2-1　外観"),
        ("表1〜3と表4に示します。", *(f"表{number}　件数\n\n{TABLE}" for number in (1, 2, 3, 4))),
    ],
)
def test_it_stays_quiet(blocks):
    assert said(draft(*blocks)) == []
