"""An open document gives what a fresh analysis of its text gives, whatever edits led there."""

import random
import re

import pytest

from drafts import DRAFTS
from merihari.analysis import OpenDocument
from merihari.document.blocks import per_block
from merihari.document.edits import Edit
from merihari.syntaxes import SYNTAXES

# A heading, some closed blocks, and marks that open or close what reaches far.
MARKUP = {
    "markdown": (
        "## {}",
        ["```sh\nmake\n\nmake test\n```", "- 豆\n- 湯", "<!-- 後で\n\n直す -->", "$$\nx^2\n$$", "**「要点」**です。"],
        ["\n```\n", "\n<!--", "-->", "\n$$\n", "\n:::note\n", "\n# ", "**", "\n---\n", "\n    "],
    ),
    "plain": (
        "■{}",
        ["・豆\n・湯", "　一行目です。\n　二行目です。", "「はい」", "＊＊＊"],
        ["\n底本：", "\n■", "《", "［＃ここから２字下げ］\n", "<!-- merihari-disable -->"],
    ),
    "latex": (
        "\\section{{{}}}",
        [
            "\\begin{verbatim}\nmake\n\nls\n\\end{verbatim}",
            "\\begin{itemize}\n\\item 豆です\n\\end{itemize}",
            "\\[x\\]",
        ],
        ["\n\\begin{verbatim}\n", "\n\\end{verbatim}\n", "%", "{", "}", "\\begin{document}", "\\iffalse ", "\\fi "],
    ),
    "review": (
        "== {}",
        ["//emlist{\nmake\n\nls\n//}", " * 豆\n * 湯", "#@# 後で直す"],
        ["\n//emlist{\n", "\n//}\n", "\n#@# ", "@<b>{", "}", "\n= "],
    ),
    "rst": (
        "{}\n====================",
        [".. code-block:: sh\n\n   make\n\n   ls", "- 豆\n- 湯", ".. 後で直す"],
        ["::\n\n  ", "\n\n.. note::\n\n   ", "\n.. ", "``", "\n====\n"],
    ),
    "asciidoc": (
        "== {}",
        ["----\nmake\n\nls\n----", "* 豆\n* 湯", "////\n後で\n\n直す\n////"],
        ["\n----\n", "\n////\n", "\n====\n", "\n// ", "\n= "],
    ),
    "typst": (
        "== {}",
        ["```sh\nmake\n\nls\n```", "- 豆\n- 湯", "/* 後で\n\n直す */", "$ x^2 $"],
        ["\n```\n", "/*", "*/", "#box[", "]", "$", "\n= "],
    ),
}
WORDS = ["あ", "要点", "です。", "、", "。", "a", "1", "\n", "\n\n", "　", " ", "「", "次に、", "😀"]


def manuscript(syntax, chance, sections=7):
    heading, blocks, _ = MARKUP[syntax]
    parts = []
    for draft in chance.sample(DRAFTS, sections):
        parts += [heading.format(draft.title[:8]), *draft.paragraphs, chance.choice(blocks)]
    return "\n\n".join(parts) + "\n"


def edits(document, chance, count):
    """Bursts of typing, as a writer's edits are."""
    marks, at = MARKUP[document.current.syntax.name][2], 0
    for number in range(count):
        source = document.current.source
        if number % 4 == 0:
            at = chance.randrange(len(source))
            at = chance.choice([at, source.find("\n", at) % len(source)])
        cut = Edit(at, min(at + chance.choice([1, 1, 4, 60]), len(source)), "")
        edit = chance.choices([Edit(at, at, chance.choice(WORDS)), Edit(at, at, chance.choice(marks)), cut], [7, 1, 2])[
            0
        ]
        document.edit([edit])
        at = edit.start + len(edit.text)
        if chance.random() < 0.8:  # some versions go before they are read
            yield document.current


def reading(document):
    return document.title, [(*block[:3], [run.text for run in block.prose]) for block in document.blocks]


@per_block
def contents(document, block):
    return block.kind, document.source[block.start : block.end]


TEXT_SYNTAXES = list(SYNTAXES)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("syntax", TEXT_SYNTAXES)
def test_edits_leave_the_blocks_that_a_fresh_reading_gives(syntax, line_end):
    for seed in range(6):
        chance = random.Random(seed)
        document = OpenDocument(manuscript(syntax, chance).replace("\n", line_end), SYNTAXES[syntax])
        for version in edits(document, chance, 60):
            fresh = SYNTAXES[syntax].read(version.source)
            assert reading(version.document()) == reading(fresh)
            assert chance.random() < 0.3 or contents(version.document()) == contents(fresh)


# The models take most of this test's time, and see every syntax alike.
@pytest.mark.parametrize(
    "syntax",
    [name if name in ("markdown", "latex") else pytest.param(name, marks=pytest.mark.slow) for name in TEXT_SYNTAXES],
)
def test_edits_leave_the_findings_and_highlights_that_a_fresh_analysis_gives(syntax):
    chance = random.Random(syntax)
    document = OpenDocument(manuscript(syntax, chance), SYNTAXES[syntax])
    for number, version in enumerate(edits(document, chance, 60)):
        found, marked = version.findings(), version.highlights()
        if number % 8 == 0:
            fresh = OpenDocument(version.source, version.syntax).current
            assert [(each.start, each.end) for each in marked] == [
                (each.start, each.end) for each in fresh.highlights()
            ]
            assert [each._replace(swap=None) for each in found] == [e._replace(swap=None) for e in fresh.findings()]


@pytest.mark.parametrize("syntax", TEXT_SYNTAXES)
def test_a_word_typed_in_a_long_text_has_only_its_surroundings_looked_at_again(syntax):
    looked_at = []
    lengths = per_block(lambda _, block: looked_at.append(block) or block.end - block.start)
    document = OpenDocument(manuscript(syntax, random.Random(0), 40), SYNTAXES[syntax])
    lengths(document.current.document())
    at = document.current.source.index("。", len(document.current.source) // 2)
    document.edit([Edit(at, at, "ね")])
    looked_at.clear()

    assert lengths(edited := document.current.document()) == [block.end - block.start for block in edited.blocks]
    assert 0 < len(looked_at) <= 3


def test_hours_of_typing_in_one_place_do_not_push_the_rest_out_of_the_cache():
    syntax = SYNTAXES["markdown"]
    document = OpenDocument(manuscript("markdown", random.Random(0), 40), syntax)
    last = [block for block in document.current.document().blocks if block.prose][-1].prose
    at = document.current.source.index("。", 300)
    for number in range(2000):
        document.edit(
            [Edit(at, at + (4 if number else 0), "".join("零一二三四五六七八九"[int(d)] for d in f"{number:04}"))]
        )
        document.current.document()
    document.edit([Edit(at, at, "`code`")])

    assert [block for block in document.current.document().blocks if block.prose][-1].prose == last


FAR = "\n\n".join(f"{name}の段落です。" for name in "甲乙丙丁戊己庚辛")
# Each is typed at ‸, letter by letter, and taken back the same way.
REACHING = [
    ("asciidoc", f"{FAR}\n\n‸\n----\nmake\n\n{FAR}\n----\n\n{FAR}", "実行例は次のとおりです。"),
    ("asciidoc", f"{FAR}\n\n----\nmake\n\n{FAR}\n‸\n----\n出力です。\n\n{FAR}\n\n----\nls\n----", "終わり"),
    ("latex", f"{FAR}\n\n\\begin{{注‸}}\n{FAR}\n\\end{{注意}}\n\n{FAR}", "意書き"),
    ("latex", f"{FAR}\n\n\\begin{{注意}}\n{FAR}\n\\end{{注‸}}\n\n{FAR}", "意書き"),
    ("latex", f"{FAR}\n\n糖度は\n\n" + "\\begin{table}\\end{table}\n\n" * 7 + f"‸高い。\n\n{FAR}", "となり、"),
    ("markdown", f"{FAR}\n\n\\begin{{注意}}\n{FAR}\n\\end{{注‸}}\n\n{FAR}", "意書き"),
    ("markdown", f"{FAR}\n\n$$\nx\n\n‸\n\n" + "y\n\n" * 8 + f"$$\n\n{FAR}", "式です。"),
    ("markdown", f"{FAR}\n\n{{{{< code-例 >}}}}\n{FAR}\n{{{{< /code-‸ >}}}}\n\n{FAR}", "例文"),
    ("markdown", f"{FAR}\n\n$$‸\nx\n$$\n\n{FAR}\n\n$$\n\n{FAR}", "\n"),
    ("typst", f"{FAR}\n\n$ x\n\n" + "y\n\n" * 8 + f"‸\n$\n\n{FAR}\n\n$ z", "あの値"),
    ("rst", f"{FAR}\n\n‸\n====\n\n{FAR}", "見出しの言葉です"),
]


def assert_each_letter_reads_afresh(syntax, source, at, typed):
    document = OpenDocument(source, SYNTAXES[syntax])
    document.current.document()
    typing = [Edit(at + count, at + count, letter) for count, letter in enumerate(typed)]
    for edit in [*typing, *(Edit(each.start, each.start + 1, "") for each in reversed(typing))]:
        document.edit([edit])
        assert reading(document.current.document()) == reading(SYNTAXES[syntax].read(document.current.source)), edit


@pytest.mark.parametrize(("syntax", "layout", "typed"), REACHING)
def test_a_word_that_changes_how_far_a_block_reaches_is_read_as_a_fresh_open_reads_it(syntax, layout, typed):
    assert_each_letter_reads_afresh(syntax, layout.replace("‸", "") + "\n", layout.index("‸"), typed)


@pytest.mark.parametrize("syntax", TEXT_SYNTAXES)
def test_so_is_any_word_typed_letter_by_letter_next_to_markup(syntax):
    _, blocks, marks = MARKUP[syntax]
    reaching = [layout.replace("‸", "") for name, layout, _ in REACHING if name == syntax]
    for seed in range(30):
        chance = random.Random(seed)
        parts = chance.choices([*blocks, *blocks, *marks, FAR, FAR, *reaching], k=6)
        source = "".join(part + chance.choice(["\n\n", "\n\n", "\n", "\n\n\n"]) for part in [FAR, *parts, FAR])
        signs = [each.start() for each in re.finditer("[!-~■《［・＊]", source)] or [0]
        for sign in chance.choices(signs, k=6):
            at = max(sign + chance.choice([-1, 0, 1, 2]), 0)
            typed = chance.choice(["実行例です。", "注意", "となる。", "abc", "\n見出しです\n", "の\n\n値"])
            assert_each_letter_reads_afresh(syntax, source, min(at, len(source)), typed)
