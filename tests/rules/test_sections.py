"""Empty sections, skipped levels, and a closing section under a topic."""

import pytest

from rule_texts import draft, findings, fixed

HEADINGS = {
    "markdown": lambda level, title: f"{'#' * level} {title}",
    "typst": lambda level, title: f"{'=' * level} {title}",
    "review": lambda level, title: f"{'=' * level} {title}",
    "asciidoc": lambda level, title: f"{'=' * (level + 1)} {title}",
    "latex": lambda level, title: f"\\{('chapter', 'section', 'subsection', 'subsubsection')[level - 1]}{{{title}}}",
    "rst": lambda level, title: f"{title}\n{'=-~^'[level - 1] * 12}",
}


def text(plan, syntax="markdown"):
    """Each word of the plan is a level and a title. One that ends in ! has no text."""
    headings = ((HEADINGS[syntax](int(each[0]), each[1:].rstrip("!")), each[-1] != "!") for each in plan.split())
    return draft(*(block for heading, has_text in headings for block in (heading, "本文です。")[: 1 + has_text]))


@pytest.mark.parametrize("syntax", HEADINGS)
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("1本館 2一階 3北側 1分館 3二階 4窓際 3三階", "1本館 2一階 3北側 1分館 2二階 3窓際 2三階"),
        ("1本館 2一階 1分館 2二階 2おわりに 1参考文献", "1本館 2一階 1分館 2二階 1おわりに 1参考文献"),
        ("1朝 2小まとめ 1昼 2午後 3小まとめ 1夜 2小まとめ", "1朝 2小まとめ 1昼 2午後 2小まとめ 1夜 2小まとめ"),
        ("1本館 1分館! 1駅前", None),
    ],
)
def test_it_speaks_and_promotes_the_heading(syntax, wrong, right):
    source = text(wrong.replace(" 4窓際", "") if syntax == "rst" else wrong, syntax)
    (finding,) = findings(source, "section-shape", syntax)
    if right and syntax != "rst":
        assert fixed(source, finding) == text(right, syntax)
    else:
        assert finding.fixes == ()


@pytest.mark.parametrize(
    "source",
    [
        text("1本館! 2一階 1分館"),
        text("1本館 1分館!"),
        text("1本館! 1分館! 1駅前! 1港町"),
        text("1本館 1参考文献! 1付録"),
        text("1本館 3一階 1分館 3二階"),
        text("1本館 2一階 3補足 1分館 3補足"),
        text("1案内 2本館 2分館 2まとめ"),
        text("1本館 2一階 2まとめ 1分館 2二階 2まとめ"),
        text("1本館 1分館 2まとめ 1駅前"),
        text("1本館") + "\n# 分館\n\n<!-- 後で書く -->\n\n" + text("1駅前"),
        text("1本館") + "\n**日時**\n\n**場所**\n\n" + text("1駅前"),
        text("1本館 2一階 1分館 1駅前 1港町") + "\n:::note\n\n" + text("3注意") + "\n:::\n",
    ],
)
def test_it_stays_quiet(source):
    assert findings(source, "section-shape") == []
