"""A move carries only what is known to be safe, and is refused with the reason otherwise."""

import shutil
from contextlib import suppress

import pytest

from editing import swap_with_neighbour
from extras import need
from merihari.analysis import OpenDocument
from merihari.document.edits import apply
from merihari.document.manual_moves import can_step, gather, movable_at, step
from merihari.document.moves import move_blocks, reorder_units
from merihari.document.outline import outline, walk
from merihari.document.units import unit_at, units
from merihari.errors import RefusedError
from merihari.syntaxes import SYNTAXES, read
from renderers import PROGRAMS, differences, render

A, B, C = "朝は米を炊きます。", "昼は麺をゆでます。", "夜は魚を焼きます。"

# The syntax, a layout of the two paragraphs, and what the refusal names.
TIED = [
    ("latex", "\\newcommand{\\x}{飯}\nA\n\nB\\x{}", "\\newcommand"),
    ("latex", "A\\def\\x#1{飯}\n\nB", "\\def"),
    ("latex", "A\\small\n\nB", "\\small"),
    ("latex", "\\parindent=0pt A\n\nB", "\\parindent"),
    ("latex", "A{\\setcounter{figure}{0}}\n\nB", "\\setcounter"),
    ("latex", "A\n\n\\lstset{language=c}\n\\begin{lstlisting}\nx\n\\end{lstlisting}\n\nB", "\\lstset"),
    ("latex", "A\n\nB\n\\printmylist", "\\printmylist"),
    ("latex", "A\n\nB\n\\begin{keywords}\n米\n\\end{keywords}", "\\begin{keywords}"),
    ("latex", "A\\footnotemark\n\nB\\footnote{注。}\n\nC\\footnotetext{注。}", "\\footnotemark"),
    ("rst", "A [#]_\n\nB [#]_\n\n.. [#] 米。\n.. [#] 麺。", "[#]_"),
    ("rst", "A [*]_\n\nB [*]_\n\n.. [*] 米。\n.. [*] 麺。", "[*]_"),
    ("rst", "A `米`__\n\nB noodle__\n\n__ https://a.jp\n__ https://b.jp", "`米`__"),
    ("rst", "A\n\n.. note:: 米 [#]_\n\nB [#]_\n\n.. [#] 米。\n.. [#] 麺。", "[#]_"),
    ("rst", "A\n\nB\n\n.. autoclass:: Rice", ".. autoclass::"),
    ("rst", ".. index:: 米\n\nA\n\nB", ".. index::"),
    ("asciidoc", "Afootnote:x[注。]\n\nBfootnote:x[]", "footnote:x["),
    ("asciidoc", "A{counter:n}\n\nB{n}", "{counter:n}"),
    ("asciidoc", "A{set:n:1}\n\nB", "{set:"),
    ("asciidoc", "// tag::rice[]\nA\n// end::rice[]\n\nB", "// tag::rice"),
    ("typst", "A#let x = [飯]\n\nB#x;", "#let x"),
    ("typst", "A#set text(red)\n\nB", "#set"),
    ("typst", "A#counter(page).update(1)\n\nB", ".update("),
    ("typst", "A\n\nB\n#make-index()", "#make-index()"),
    ("typst", "= 題\n\n<rice> A\n\nB", "<rice>"),
    ("review", "//noindent\nA\n\nB", "//noindent"),
    ("review", "A\n\nB\n\n//mybox{\n米\n//}", "//mybox"),
    ("markdown", "A\n\n```{r}\nx <- 1\n```\n\nB\n\n```{r}\nx\n```", "```{r}"),
    ("markdown", "A\n\n```{r}\nx <- 1\n```\n\n`r x`B", "```{r}"),
    ("markdown", "A{% assign x = 1 %}\n\nB{{ x }}", "{% assign"),
    ("markdown", "A$\\newcommand{\\x}{1}$\n\nB$\\x$", "\\newcommand"),
    ("markdown", "A\n\nB\n\n{{#include more.md}}", "{{#include"),
    ("markdown", "(rice)=\nA\n\nB", "(rice)="),
    ("markdown", "A\n\nB\n{: .note}", "{: .note}"),
    ("markdown", "A\n\nB\n\n: 語の説明です。", ": 語の説明"),
]  # fmt: skip
# A layout, which the swap must keep.
CARRIED = [
    ("latex", "", "A\\cite{a}と\\myterm{飯}と{\\small 麺}です。\\label{a}", "B\\footnote{注。}\n\\myindex{麺}", ""),
    ("latex", "", "A\n\\begin{table}\n\\small\\input{rice}\\label{a}\n\\end{table}", "B", "\n\\printbibliography"),
    ("latex", "\\begin{theorem}\n[米の定理]\n", "A", "B", "\n\\end{theorem}"),
    ("latex", "\\begin{frame}<2->[fragile]{米}\n", "A", "B", "\n\\end{frame}"),
    ("latex", "\\begin{abstract}\n", "[目的] A", "B", "\n\\end{abstract}"),
    ("rst", "", "A [#]_", "B [#b]_ `麺 <https://b.jp>`__", "\n\n.. [#] 米。\n.. [#b] 麺。"),
    ("rst", "", "A ``[#]_ a__``", "B [#]_", "\n\n.. [#] 麺。"),
    ("asciidoc", "", "Afootnote:[米。]", "Bfootnote:x[麺。]\n\n----\ninclude::a.c[]\n----", ""),
    ("typst", '#set heading(numbering: "1")\n= 題\n\n<rice>\n', "A@rice", "B#box[#let x = 1; #x]", ""),
    ("markdown", "", "A\n\n| 米 |\n| - |\n| 1 |\n\n: 米 {#tbl-a}", "B\n\nTable: 麺\n\n| 麺 |\n| - |\n| 2 |", ""),
    ("markdown", "", 'A\n\n<img src="a.png" width="300">', 'B\n\n{{< figure src="b.png" >}}', ""),
    ("markdown", "", "A[^1]\n\n[^1]: 注。\n\n```\nx\n```", "B\n\n<!-- 例 -->\n```\ny\n```", ""),
    ("review", "", "A@<fn>{a}\n\n//footnote[a][注。]\n\n//list[a][例]{\nx\n//}", "B", "\n\n//footnote[b][注。]"),
    ("latex", "", "A\n\n\\[ x \\]\nここで$x$は量です。", "B", ""),
    ("typst", "", "A\n$ x $ <x>\nここで$x$は量です。", "B", ""),
    ("latex", "\\section*{謝辞}\n\\addcontentsline{toc}{section}{謝辞}\n", "A", "B", ""),
    ("markdown", "", "A\n\n```{r}\nx <- 1\n```", "B\n\n```{r}\n#| eval: false\nx\n```", ""),
]  # fmt: skip


def filled(layout):
    return layout.translate({ord("A"): A, ord("B"): B, ord("C"): C})


def refusal(move, *arguments):
    with pytest.raises(RefusedError) as raised:
        move(*arguments)
    return raised.value.reason


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(("syntax", "layout", "named"), TIED)
def test_a_swap_that_would_break_a_tie_is_refused_by_name(syntax, layout, named, line_end):
    document = read(f"{filled(layout)}\n".replace("\n", line_end), syntax)
    pair = [unit_at(document, document.source.index(each)) for each in (A, B)]
    assert named in refusal(reorder_units, document, pair, (1, 0))


@pytest.mark.parametrize(("syntax", "above", "first", "second", "below"), CARRIED)
def test_what_is_known_to_be_safe_is_carried_and_the_rest_stays(syntax, above, first, second, below):
    first, second = filled(first), filled(second)
    source = f"{above}{first}\n\n{second}{below}\n"
    edits = swap_with_neighbour(read(source, syntax), source.index(A), 1)
    assert apply(source, edits) == f"{above}{second}\n\n{first}{below}\n"


BOOKS = {
    "rst": "題\n==\n\n米\n--\n\nA [#]_ `炊き方`__\n\nC\n\nB [#]_ `ゆで方`__ :ref:`x`\n\n魚\n--\n\nC [#f]_\n\n"
    ".. table:: 魚の表\n\n   = =\n   1 2\n   = =\n\nA\n\n.. [#] 米の注。\n.. [#] 麺の注。\n.. [#f] 魚の注。\n\n"
    "__ https://a.jp\n__ https://b.jp",
    "asciidoc": "= 題\n\n== 米\n\nAfootnote:x[米の注。]\n\nC\n\nBfootnote:x[]\n\n.麺の図\nimage::a.png[]\n\n"
    "=== 粥\n\nC\n\n== 魚\n\nC<<b>>\n\n[[b]]\nB",
    "typst": '#set heading(numbering: "1")\n= 米\n\n<a>\nA#let x = [飯]\n\nB#x;\n\nC#footnote[魚の注。]\n\n'
    "= 魚 <b>\n\nC@a\n\nB@b",
    "latex": "\\section{米}\n\n\\newcommand{\\x}{飯}\nA\n\nB\\x{}\\label{a}\n\nC\\footnote{魚の注。}\n\n"
    "\\section{魚}\n\nC\\ref{a}\n\nB",
    "markdown": "# 米\n\nA[^a]\n\n| 米 |\n| - |\n| 1 |\n\n: 米の表\n\nB\n\n# 魚\n\nC[^b]\n\nB\n\n"
    "[^a]: 米の注。\n\n[^b]: 魚の注。",
}


@pytest.mark.slow
@pytest.mark.parametrize("syntax", BOOKS)
def test_the_formats_own_tool_shows_the_same_links_notes_and_captions_after_every_move(syntax):
    if program := PROGRAMS.get(syntax):
        need(shutil.which(program), program)
    document, moved = read(filled(BOOKS[syntax]) + "\n", syntax), set()
    for entry in walk(outline(document)):
        for before in [each.blocks.start for each in walk(outline(document))]:
            try:
                moved.add(apply(document.source, gather(document, [entry.blocks], before)[0]))
            except RefusedError:
                continue
    before, *results = render(syntax, [document.source, *moved])
    assert len(moved) > 3 and before.bindings()
    assert [fault for after in results for fault in differences(before, after, only_bold=False)] == []


@pytest.mark.parametrize(
    ("syntax", "opener", "closer"),
    [
        ("markdown", "<!-- ANCHOR: rice -->", "<!-- ANCHOR_END: rice -->"),
        ("markdown", "<!-- #region rice -->", "<!-- #endregion rice -->"),
        ("markdown", "<!-- textlint-disable -->", "<!-- textlint-enable -->"),
        ("markdown", "<!-- BEGIN intro -->", "<!-- END intro -->"),
        ("asciidoc", "// tag::rice[]", "// end::rice[]"),
        ("latex", "%<*rice>", "%</rice>"),
        ("rst", ".. intro-start", ".. intro-end"),
        ("review", "#@# textlint-disable", "#@# textlint-enable"),
    ],
)
def test_nothing_enters_or_leaves_a_tagged_region_though_anything_may_pass_it(syntax, opener, closer):
    document = read("\n\n".join([A, opener, B, C, closer, A]), syntax)
    assert "tear" in refusal(move_blocks, document, range(1), 3)
    assert "tear" in refusal(move_blocks, document, range(2, 3), 0)
    assert move_blocks(document, range(1), 6) and move_blocks(document, range(2, 3), 4)


@pytest.mark.parametrize(
    "comment",
    ["<!-- あとで直す -->", "<!-- doctest:disable -->", "<!-- TODO: start with the rice -->", "`<!-- BEGIN -->`です。"],
)
def test_a_note_to_oneself_or_a_quoted_marker_is_no_region(comment):
    assert move_blocks(read(f"{A}\n\n{comment}\n\n{B}\n", "markdown"), range(1), 3)


def test_a_label_stays_in_its_section_unless_the_whole_section_moves():
    document = read(f"\\section{{米}}\n\n{A}\\label{{a}}\n\n\\section{{麺}}\n\n{B}\n", "latex")
    assert "another section" in refusal(move_blocks, document, range(1, 2), 4)
    assert step(document, range(2), 1)


@pytest.mark.parametrize("command", ["\\input{macros}", "\\tableofcontents"])
def test_no_section_carries_an_include(command):
    document = read(f"\\section{{米}}\n\n{A}\n\n\\section{{麺}}\n\n{B}\n\n{command}\n", "latex")
    assert command[:6] in refusal(step, document, movable_at(document, document.source.rindex("\\section")), -1)


def test_a_section_takes_the_label_above_its_heading_along():
    rice, noodles = f"(rice)=\n## 米\n\n{A}", f"(noodles)=\n## 麺\n\n{B}"
    document = read(f"# 題\n\n{rice}\n\n{noodles}\n", "markdown")
    edits = step(document, movable_at(document, document.source.index("## 米")), 1)
    assert apply(document.source, edits) == f"# 題\n\n{noodles}\n\n{rice}\n"


@pytest.mark.parametrize("syntax", ["markdown", "asciidoc", "typst", "review"])
def test_wherever_a_section_is_dropped_every_other_keeps_its_parent_and_the_title_stays_first(syntax):
    sign, levels = "#" if syntax == "markdown" else "=", dict(zip("題米粥餅麺汁魚", [1, 2, 3, 3, 2, 3, 2], strict=True))
    document = read("".join(f"{sign * level} {name}\n\n{name}の話です。\n\n" for name, level in levels.items()), syntax)

    def children(document):
        sections = [each for each in walk(outline(document)) if each.is_section]
        return {
            document.shown(each.blocks.start): {document.shown(child.blocks.start) for child in each.children}
            for each in sections
        }

    moves = 0
    for entry in (each for each in walk(outline(document)) if each.is_section):
        own = {document.shown(entry.blocks.start)}
        for before in range(len(document.blocks) + 1):
            try:
                after = read(apply(document.source, gather(document, [entry.blocks], before)[0]), syntax)
            except RefusedError:
                continue
            moves += 1
            assert after.shown(0) == "題"
            assert {name: held - own for name, held in children(after).items()} == {
                name: held - own for name, held in children(document).items()
            }
    assert moves > 40


def test_a_section_dragged_up_into_the_one_above_lands_before_it():
    rice, fish = f"## 米\n\n{A}\n\n### 粥\n\n{B}", f"## 魚\n\n{C}"
    document = read(f"# 題\n\n{rice}\n\n{fish}\n", "markdown")
    assert apply(document.source, gather(document, [range(5, 7)], 3)[0]) == f"# 題\n\n{fish}\n\n{rice}\n"
    assert "subsection" in refusal(gather, read(f"{fish}\n\n{rice}\n", "markdown"), [range(2), range(4, 6)], 6)


@pytest.mark.parametrize("title", ["# 題\n\n", "---\ntitle: 題\n---\n\n# 題\n\n導入です。\n\n"])
def test_nothing_lands_above_the_title(title):
    document = read(f"{title}# 米\n\n{A}\n\n# 魚\n\n{C}\n", "markdown")
    top, last = document.block_at(title.rindex("題")), len(document.blocks)
    assert "title" in refusal(gather, document, [range(last - 2, last)], top)
    assert "title" in refusal(move_blocks, document, range(last - 1, last), top)


MAIL = [
    "株式会社青葉\n山田様",
    "いつもお世話になっております。佐藤です。",
    "次に、記入した申込書を総務課までお送りください。",
    "まず、申込書への記入をお願いします。",
]
SIGNATURES = ["", "\n\n佐藤", "\n\n--\n佐藤太郎\n営業部\nTEL: 03-1234-5678"]
SIGNATURES += ["\n\n━━━━━━\n\n青葉商事 佐藤\n\n※年末年始は休業いたします。\n\n━━━━━━"]


@pytest.mark.parametrize("syntax", ["plain", "markdown"])
@pytest.mark.parametrize("signature", SIGNATURES)
def test_no_move_touches_a_mails_addressee_or_signature(syntax, signature):
    version = OpenDocument("\n\n".join(MAIL) + signature, SYNTAXES[syntax]).current
    document, results = version.document(), []
    for unit in units(document):
        places = [place.before for place in version.best_places(unit, 10) if not place.is_present]
        results += [apply(document.source, move_blocks(document, unit.blocks, before)) for before in places]
        results += [apply(document.source, swap_with_neighbour(document, unit.span[0], 1) or ())]
    body = [unit.blocks for unit in units(document) if document.shown(unit.first_block) in MAIL[1:]]
    assert [unit.blocks for unit in units(document) if can_step(document, unit.blocks, -1)] == body[1:]
    assert [unit.blocks for unit in units(document) if can_step(document, unit.blocks, 1)] == body[:-1]
    assert len(set(results)) > 3
    assert all(each.startswith(MAIL[0]) and each.endswith(signature) for each in results)


@pytest.mark.parametrize("syntax", ["plain", "markdown"])
@pytest.mark.parametrize("signature", SIGNATURES)
@pytest.mark.parametrize("last", ["まず、申込書への記入をお願いします", "まず、申込書に必要事項を記入する"])
def test_a_last_paragraph_without_its_stop_gets_the_same_fix(syntax, signature, last):
    for ending in (last, f"{last}。"):
        source = "\n\n".join([*MAIL[:3], ending]) + signature
        (finding,) = OpenDocument(source, SYNTAXES[syntax]).current.findings()
        assert apply(source, finding.preferred_fix.edits) == "\n\n".join([*MAIL[:2], ending, MAIL[2]]) + signature


def test_a_finding_whose_move_is_refused_says_why_and_offers_no_other():
    source = f"{A}\n\n{MAIL[2]} [#]_\n\n{MAIL[3]} [#]_\n\n{C}\n\n.. [#] 一。\n.. [#] 二。\n"
    (finding,) = OpenDocument(source, SYNTAXES["rst"]).current.findings()
    assert (finding.fixes, "[#]_ at line 3 and another like it" in finding.message) == ((), True)


REPEATED = "図書館の閲覧室は、試験の前になると朝から{}になり、席を取れなかった生徒が廊下で待っています。"


@pytest.mark.parametrize(
    ("syntax", "original", "copy", "is_offered"),
    [
        ("markdown", "満席", "**満席**", True),
        ("markdown", "満席[^1]", "満席[^1]", True),
        ("markdown", "[満席](a.html)", "満席", True),
        ("markdown", "満席", "満席[^1]", False),
        ("markdown", "[満席](a.html)", "[満席](b.html)", False),
        ("markdown", "満席", "[[満席]]", False),
        ("latex", "満席", "\\textbf{満席}", True),
        ("latex", "満席", "満席\\footnote{昨年の調べ。}", False),
        ("latex", "満席", "満席\\label{a}", False),
        ("latex", "満席\\cite{a}", "満席\\cite{b}", False),
        ("rst", "満席\\ [#]_\\ ", "満席\\ [#]_\\ ", False),
        ("asciidoc", "満席", "満席[[a]]", False),
        ("typst", "満席", "満席#footnote[昨年の調べ。]", False),
        ("review", "満席", "満席@<fn>{a}", False),
    ],
)
def test_a_repeat_is_deleted_only_if_it_holds_nothing_of_its_own(syntax, original, copy, is_offered):
    source = "\n\n".join([REPEATED.format(original), A, REPEATED.format(copy), C]) + "\n"
    findings = OpenDocument(source, SYNTAXES[syntax]).current.findings()
    assert [bool(each.fixes) for each in findings if each.code == "repeated-paragraph"] == [is_offered]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_no_move_leaves_text_directly_above_a_heading_which_pandoc_would_take_for_more_text(line_end):
    source = filled("## 米\nA\n\nB\n```\nx\n```\n## 麺\nC\n\n## 魚\n### 鯛\nA\n").replace("\n", line_end)
    document, results = read(source, "markdown"), []
    for entry in walk(outline(document)):
        for direction in (-1, 1):
            with suppress(RefusedError):
                results.append(apply(source, step(document, entry.blocks, direction)))
    assert len(results) > 8
    assert [each for each in results if f"。{line_end}#" in each] == []


@pytest.mark.parametrize(
    ("syntax", "heading", "back"),
    [
        ("latex", "\\section{◯}", "\\bibliographystyle{a}\n\\bibliography{a}"),
        ("latex", "\\section{◯}", "\\begin{thebibliography}{9}\n\\end{thebibliography}"),
        ("latex", "\\section{◯}", "\\appendix\n\\section{付録}"),
        ("typst", "= ◯", '#bibliography("a.bib")'),
    ],
)
def test_the_last_section_moves_and_the_back_matter_stays(syntax, heading, back):
    rice, fish = (f"{heading.replace('◯', name)}\n\n{text}" for name, text in (("米", A), ("魚", C)))
    document = read(f"{rice}\n\n{fish}\n\n{back}\n", syntax)
    for section, direction in ((rice, 1), (fish, -1)):
        edits = step(document, movable_at(document, document.source.index(section)), direction)
        assert apply(document.source, edits) == f"{fish}\n\n{rice}\n\n{back}\n"


def test_an_rst_section_takes_its_label_and_index_along():
    rice, fish = f"米\n--\n\n{A}", f".. _fish:\n\n.. index:: 魚\n\n魚\n--\n\n{C}"
    document = read(f"題\n==\n\n{rice}\n\n{fish}\n", "rst")
    edits = step(document, movable_at(document, document.source.index(rice)), 1)
    assert apply(document.source, edits) == f"題\n==\n\n{fish}\n\n{rice}\n"


def test_a_column_ends_at_its_closer():
    document = read(f"== 節\n\n===[column] 米\n\n{A}\n\n===[/column]\n\n{B}\n", "review")
    assert movable_at(document, document.source.index("米")) == range(1, 4)


def test_nothing_goes_above_a_callouts_title():
    document = read(f"{A}\n\n::: {{.callout-note}}\n## 注意\n\n{B}\n:::\n\n## 次\n", "markdown")
    assert "title" in refusal(move_blocks, document, range(3, 4), 2)


def test_a_step_goes_above_a_first_section_and_never_above_the_title():
    sections = read("## 準備\n\n湯を沸かします。\n\n## 手順\n\n茶を注ぎます。\n", "markdown")
    assert apply(sections.source, step(sections, range(1, 2), -1)).startswith("湯を沸かします。\n\n## 準備\n")
    titled = read("![](cover.png)\n\n# お茶\n\n湯を沸かします。\n\n## 手順\n\n茶を注ぎます。\n", "markdown")
    assert not can_step(titled, range(2, 3), -1)
