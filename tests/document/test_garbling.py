import pytest

import merihari
from command_line import ESSAY
from merihari.syntaxes import read


@pytest.mark.parametrize(
    ("saved", "opened"),
    [
        ("cp932", "utf-8"),
        ("euc_jp", "utf-8"),
        ("utf-16-le", "utf-8"),
        ("iso2022_jp", "utf-8"),
        ("utf-8", "cp932"),
        ("euc_jp", "cp932"),
        ("utf-8", "cp1252"),
        ("cp932", "cp1252"),
        ("euc_jp", "latin-1"),
    ],
)
def test_a_text_opened_in_the_wrong_encoding_gets_nothing(saved, opened):
    text = ESSAY.encode(saved, "ignore").decode(opened, "replace")
    assert read(text, "markdown").is_garbled
    assert merihari.analyze(text) == merihari.analyze("")


def test_an_article_about_garbled_text_is_read():
    assert not read(
        f"{ESSAY}\n文字化けすると「縺薙ｌ縺ｯ縺ｧ縺吶」や「\ufffd\ufffd\ufffd\ufffd」になります。\n", "markdown"
    ).is_garbled
