import pytest

import merihari
from merihari.workspace.files import decode

TEXT = (
    "純粋関数の話\n\n"
    "次に、引数を1〜3個に減らします。\n\n"
    "まず、外の状態を読む処理を取り除きます。\n\n"
    "このように、同じ入力に対して常に同じ結果を返す関数を純粋関数と呼びます。\n"
)


def results(text, syntax):
    analysis = merihari.analyze(text, syntax=syntax)
    return [(pair.margin, pair.flagged) for pair in analysis.pairs], [
        text[start:end] for start, end in analysis.emphasis
    ]


@pytest.mark.parametrize("syntax", ["markdown", "plain"])
@pytest.mark.parametrize(
    "data",
    [
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "cp932", "euc_jp", "utf-16")),
        ("\ufeff" + TEXT).encode("utf-16-be"),
        TEXT.replace("\n", "\r\n").encode(),
        *(TEXT.replace("\n\n", gap).encode() for gap in ("\n\n\n\n", "\n  \n", "\n　\n")),
    ],
    ids=["BOM", "cp932", "euc_jp", "utf-16", "utf-16-be", "CRLF", "blank lines", "spaces", "U+3000"],
)
def test_a_file_as_saved_gives_the_same_margins_and_phrases(data, syntax):
    margins, phrases = results(TEXT, syntax)
    assert len(margins) == 2
    assert results(decode(data, "draft").text, syntax) == (margins, phrases)


def test_code_is_read_the_same_however_it_is_saved():
    code = "\n\n".join(f"{'x = 1; ' * 7}name{number} = 0" for number in range(45))
    text = f"# 例\n\n```\n{code}\n```\n\n`name30` と `name31` と `〜` を見ます。\n\n`name29` は `〜` の前です。\n"
    for saved in (text.replace("\n", "\r\n"), text.replace("\n\n", "\n\n\n\n"), text.replace("〜", "～")):
        assert results(saved, "markdown")[0] == results(text, "markdown")[0]
