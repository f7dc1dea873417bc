import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from editing import emphasize
from manuscripts import manuscripts, seeded
from merihari.document.edits import apply
from merihari.document.prose import Mark
from merihari.document.words import words_of
from merihari.syntaxes import read

COMMONMARK = MarkdownIt("commonmark")


def marked(example, syntax="markdown", notation="kakuyomu"):
    """The example with its ‹phrases› emphasised."""
    edges = [match.start() - count for count, match in enumerate(re.finditer("[‹›]", example))]
    source = re.sub("[‹›]", "", example)
    return apply(source, emphasize(read(source, syntax), zip(edges[::2], edges[1::2], strict=True), notation))


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("これは‹大切な点›です。", "これは**大切な点**です。"),
        ("これは‹「重要」›です。", "これは「**重要**」です。"),
        ("これが‹重要です。›次に進む。", "これが**重要です**。次に進む。"),
        ("達成率は‹120%›でした。", "達成率は**120%でした**。"),
        ("これが‹言語サーバー（LSP）›です。", "これが**言語サーバー**（LSP）です。"),
        ("> これは‹大切\r\n> な話›です。", "> これは**大切\r\n> な話**です。"),
        ("- 献立\n  - 朝は‹米›、昼は‹麺›です。", "- 献立\n  - 朝は**米**、昼は**麺**です。"),
        ("[公式の‹説明](a.html)が一番正確›です。", "[公式の説明](a.html)が**一番正確**です。"),
        ("これは[‹公式›の説明](a.html)です。", "これは[**公式**の説明](a.html)です。"),
        ("‹難しい漢字›《かんじ》。", "**難しい漢字《かんじ》**。"),
        ("これは‹漢字›《かんじ》です。", "これは**漢字《かんじ》です**。"),
        ("明日は‹千秋楽›（せんしゅうらく）です。", "明日は**千秋楽**（せんしゅうらく）です。"),
        ("😀𠮷は‹大切›です。", "😀𠮷は**大切**です。"),
    ],
)
def test_bold(example, expected):
    assert marked(example) == expected


@pytest.mark.parametrize(
    "example",
    [
        "これは**‹大切›**です。",
        "これは[公式の‹手引き›]です。\n\n[公式の手引き]: a.html",
        "これは[[米の‹炊き方›の話]]です。",
        "値は2**3で‹大切›です。",
        "<Note>\nこれは‹大切›です。\n</Note>",
        "```\nこれは‹大切›です。\n```",
    ],
)
def test_bold_that_would_not_render_is_left_out(example):
    assert marked(example) == re.sub("[‹›]", "", example)


@pytest.mark.parametrize(
    ("example", "kakuyomu", "aozora"),
    [
        ("これは‹大切›だ。", "これは《《大切》》だ。", "これは大切［＃「大切」に傍点］だ。"),
        (
            "‹一番大切な｜魔法›《マジック》だ。",
            "《《一番大切な》》｜魔法《マジック》だ。",
            "一番大切な｜魔法《マジック》［＃「一番大切な魔法」に傍点］だ。",
        ),
        ("あの‹漢字›《かんじ》だ。", "あの漢字《かんじ》だ。", "あの漢字《かんじ》［＃「漢字」に傍点］だ。"),
        (
            "実は、‹大切な\r\n話›だ。",
            "実は、《《大切な》》\r\n《《話》》だ。",
            "実は、大切な［＃「大切な」に傍点］\r\n話［＃「話」に傍点］だ。",
        ),
        ("これは《《‹大切›》》だ。", "これは《《大切》》だ。", "これは《《大切》》だ。"),
    ],
)
def test_side_dots(example, kakuyomu, aozora):
    assert marked(example, "plain", "kakuyomu") == kakuyomu
    assert marked(example, "plain", "aozora") == aozora


@st.composite
def phrases(draw):
    """A document, and spans of whole words in it."""
    document = read(*draw(manuscripts()))
    spans = []
    for block in (block for block in document.blocks if block.kind.name != "HEADING"):
        for run in block.prose:
            words = words_of(run)
            cuts = sorted(draw(st.sets(st.integers(0, len(words)), min_size=2, max_size=5)))
            for first, end in zip(cuts[::2], cuts[1::2], strict=False):
                spans.append(run.source_span(words.starts[first], words.ends[end - 1], block.start))
    return document, spans


def prose(document):
    return [(run.text, (run.marks & Mark.RUBY).tolist()) for block in document.blocks for run in block.prose]


@seeded
@given(phrases(), st.sampled_from(["kakuyomu", "aozora"]))
def test_emphasis_adds_nothing_but_emphasis(case, notation):
    document, spans = case
    edits = emphasize(document, spans, notation)
    result = apply(document.source, edits)
    assert all(edit.start == edit.end for edit in edits)
    if document.syntax.name == "plain":
        assert prose(read(result, "plain")) == prose(document)
        return
    before, after = COMMONMARK.render(document.source), COMMONMARK.render(result)
    assert re.sub("</?strong>", "", after) == re.sub("</?strong>", "", before)
    assert after.count("<strong>") == before.count("<strong>") + len(edits) // 2
    assert re.findall("｜.*?》|漢字《", result) == re.findall("｜.*?》|漢字《", document.source)
