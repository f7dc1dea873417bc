"""Hypothesis strategies for untidy manuscripts."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200, suppress_health_check=HealthCheck)

_PHRASES = [
    "朝は米を炊きます", "大切な考え方", "です", "を", "、", "。", "「重要」", "120%", "言語サーバー（LSP）",
    "😀", "𠮷野家", "か\u3099", "ｶﾞｲﾄﾞ", "葛\U000e0100飾", "\u2028", "★", " server ",
    "漢字《かんじ》", "｜魔法《マジック》", "《《傍点》》",
    "［＃「点」に傍点］", "明日（あした）", "https://example.com/a", "\n",
]  # fmt: skip
_INLINE_MARKUP = [
    "**太字**", "*斜体*", "*", "**", "_", "`code`", "`", "[公式の説明](a.html)", "[手引き]", "[説明][手引き]", "[^1]",
    "[[米の話]]", "![絵](a.png)", "<b>印</b>", "<br>", "&amp;", "\\", "\\*", "$x$", "{{ tag }}", "  \n",
    "~~消す~~", "!",
]  # fmt: skip
_OTHER_BLOCKS = [
    "# 見出し", "■見出し", "短い題", "山田様", "・項目です。", "- 項目です。", "1. 手順です。", "> 引用です。",
    "---", "＊＊＊", "<h2>見出し</h2>",
    "```\nコード\n```", "    コード", "$$\nx\n$$", ":::note", ":::", "<Note>", "</Note>", "<div>", "<!-- 注 -->",
    "[^1]: 注です。", "[手引き]: a.html", "![絵](a.png)", "| 表 |\n| - |", "「おはよう」", '"題"', "!!! note",
]  # fmt: skip


def _paragraphs(pieces):
    return st.builds(
        lambda indent, body, stop: indent + "".join(body) + stop,
        st.sampled_from(["", "", "", "　", "　", " ", "- ", "> "]),
        st.lists(st.sampled_from(pieces), min_size=1, max_size=7),
        st.sampled_from(["です。", "です。", "です。", "。", "", "、", "です。  "]),
    )


@st.composite
def manuscripts(draw):
    """A source text and its syntax."""
    syntax = draw(st.sampled_from(["markdown", "plain"]))
    paragraph = _paragraphs(_PHRASES * 2 + _INLINE_MARKUP if syntax == "markdown" else _PHRASES)
    simple = st.sampled_from(["朝は米を炊きます。", "　昼は麺です。", "夜は魚です。茶も飲みます。", "「いただきます」"])
    blocks = draw(st.lists(st.one_of(paragraph, simple, st.sampled_from(_OTHER_BLOCKS)), min_size=2, max_size=9))
    gaps = st.sampled_from(["\n\n", "\n\n", "\n", "\n", "\n\n\n", "\n　\n", "\n \n"])
    source = "".join(block + draw(gaps) for block in blocks[:-1]) + blocks[-1] + draw(st.sampled_from(["", "\n"]))
    return source.replace("\n", draw(st.sampled_from(["\n", "\r\n"]))), syntax
