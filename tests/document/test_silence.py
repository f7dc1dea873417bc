import pytest

from merihari.document.silence import silenced_blocks
from merihari.syntaxes import read

A, B, C = "朝は米です。", "昼は麺です。", "夜は魚です。"
OFF, ON, NEXT = "<!-- merihari-disable -->", "<!-- merihari-enable -->", "<!-- merihari-disable-next -->"


def silenced(source, syntax="markdown"):
    document = read(source, syntax)
    return [run.text for index in sorted(silenced_blocks(document, "emphasis")) for run in document.blocks[index].prose]


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"{A}\n\n{OFF}\n\n{B}\n\n{ON}\n\n{C}\n", [B]),
        (f"{A}\n{OFF}\n{B}\n\n{C}", [B, C]),
        (f"{A}\r\n\r\n{NEXT}\r\n{B}\r\n\r\n{C}", [B]),
        (f"{A}{NEXT}\n\n{B}\n\n{C}", [B]),
        (f"{A}\n\n{B}<!--merihari-disable-->\n\n{C}", [B, C]),
        (f"{NEXT}\n献立です。\n\n{A}\n\n{B}", ["献立です。"]),
        (f"{ON}\n\n{A}\n\n{NEXT}", []),
        (f"{A}merihari-disable と書きます。\n\n{B}", []),
    ],
)
def test_comments_silence_a_passage(source, syntax, expected):
    assert silenced(source, syntax) == expected


def test_the_heading_before_the_next_paragraph_is_silenced_with_it():
    assert silenced(f"{NEXT}\n# 献立\n\n{A}\n\n{B}") == ["献立", A]


def test_mdx_comments_work_too():
    assert silenced(f"{{/* merihari-disable-next */}}\n\n{A}\n\n{B}") == [A]


@pytest.mark.parametrize("quoted", [f"```\n{OFF}\n```", f"コメントは `{OFF}` と書きます。", f"- ``{OFF}`` です"])
def test_a_comment_quoted_in_code_silences_nothing(quoted):
    assert silenced(f"{quoted}\n\n{A}\n") == []


@pytest.mark.parametrize(
    ("code", "expected"), [("numbering", {0, 1, 2}), ("emphasis", {0, 1, 2, 3, 4, 5}), ("paragraph-order", {5})]
)
def test_a_comment_may_name_the_rules_that_it_silences(code, expected):
    source = (
        "<!-- merihari-disable numbering, emphasis -->\n\n朝です。\n\n<!-- merihari-enable numbering -->\n\n"
        "昼です。\n\n<!-- merihari-disable-next paragraph-order-->\n\n夜です。\n"
    )
    assert silenced_blocks(read(source, "markdown"), code) == expected
