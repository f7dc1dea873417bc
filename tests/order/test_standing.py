import pytest

from merihari.order.standing import stands_alone
from merihari.text.reader import read

PLAIN = "湯が沸いたら火を止めます。"


def is_doubted(*blocks):
    document = read("\n\n".join(blocks) + "\n", "markdown")
    (first,) = document.pairs()
    return stands_alone(document, first)


@pytest.mark.parametrize(
    "text",
    ["注ぐときは高い位置から注ぎます。", "問題は湯の温度です。", "「蒸らし」は三十秒です。", "参考になれば幸いです。"],
)
def test_running_text_may_be_doubted(text):
    assert is_doubted("# お茶", text, PLAIN) and is_doubted("# お茶", PLAIN, text)


@pytest.mark.parametrize(
    "text",
    [
        "急須を横から見たところ",
        "※ 熱いので気をつけてください。",
        "【注】水道水でもかまいません。",
        "ヒント: 温度を考えてみましょう。",
        "【問3】湯の量を求めてください。",
        "「お茶、いれようか」",
    ],
)
def test_captions_notes_exercises_and_speech_are_left_to_the_cues(text):
    assert not is_doubted("# お茶", text, PLAIN) and not is_doubted("# お茶", PLAIN, text)


@pytest.mark.parametrize(("heading", "doubted"), [("十二", False), ("3", False), ("3 湯の温度", True)])
def test_a_chapter_with_only_a_number_may_carry_straight_on(heading, doubted):
    assert is_doubted(f"## {heading}", "しかし、湯はまだぬるかった。", PLAIN) == doubted
