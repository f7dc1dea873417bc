import math

import pytest

from merihari.order.constraints import extra_evidence_needed
from merihari.syntaxes import read

PLAIN = "湯が沸いたら火を止めます。"


def extra_for(*blocks):
    document = read("\n\n".join(blocks) + "\n", "markdown")
    (first,) = document.pairs()
    return extra_evidence_needed(document, (first, first + 1, first + 2), (first, first + 1))


@pytest.mark.parametrize(
    "text",
    [
        "注ぐときは高い位置から注ぎます。",
        "問題は湯の温度です。",
        "「蒸らし」は三十秒です。",
        "参考になれば幸いです。",
        "次のようにいれます:",
    ],
)
def test_running_text_may_be_doubted(text):
    assert extra_for("# お茶", text, PLAIN) == extra_for("# お茶", PLAIN, text) == 0


def test_a_caption_needs_more_evidence():
    assert 0 < extra_for("# お茶", "急須を横から見たところ", PLAIN) < math.inf


@pytest.mark.parametrize(
    "text",
    [
        "※ 熱いので気をつけてください。",
        "【注】水道水でもかまいません。",
        "ヒント: 温度を考えてみましょう。",
        "【追記 2024.5.1】湯の量を直しました。",
        "例: 茶葉3グラムに湯100ミリリットル",
        "【問3】湯の量を求めてください。",
        "「お茶、いれようか」",
    ],
)
def test_notes_exercises_and_speech_are_left_to_the_cues(text):
    assert extra_for("# お茶", text, PLAIN) == extra_for("# お茶", PLAIN, text) == math.inf


@pytest.mark.parametrize(("heading", "doubted"), [("十二", False), ("3", False), ("3 湯の温度", True)])
def test_a_chapter_with_only_a_number_may_carry_straight_on(heading, doubted):
    assert (extra_for(f"## {heading}", "しかし、湯はまだぬるかった。", PLAIN) == 0) == doubted
