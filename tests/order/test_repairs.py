"""Units that are out of place, through the shipped model and the cues."""

import pytest

from merihari.messages import in_language
from rule_texts import draft, findings, fixed

INTRODUCTION = "この記事では、小さなアプリを動かす手順を紹介します。"
FIRST = "まず、必要な道具を入れます。\n\n```sh\nnpm install\n```"
NEXT = "次に、設定を書きます。\n\n```sh\nvi config.json\n```"
THEN = "続いて、アプリを起動します。\n\n```sh\nnpm start\n```"
DONE = "以上で作業は完了です。"
LEAD = "駅前のパン屋「こむぎ堂」が10日、創業五十年を迎えた。"
DETAILS = ("名物はあんパンで、一日に三百個が売れる。", "常連客は「変わらない味がうれしい」と話した。")
SAME = "同店は来春、二号店を開く予定だ。"
MAIL = (
    "いつもお世話になっております。山川商事の山田です。",
    "来週の打ち合わせについてご連絡します。",
    "会場は本社の三階に変更になりました。",
    "資料は当日お配りします。",
    "どうぞよろしくお願いいたします。",
)
ENDINGS = [
    "",
    "--\n山田太郎\nyamada@example.com",
    "━━━━━━━━━━\n山川商事　営業部\n山田太郎\nTEL: 03-0000-0000\n━━━━━━━━━━",
    "山田",
    "山田\n\n> 会場はどちらでしょうか。\n> よろしくお願いします。",
]


def cure(source, syntax="markdown"):
    (finding,) = findings(source, syntax=syntax)
    result = fixed(source, finding)
    assert findings(result, syntax=syntax) == []
    return finding.code, result


def test_steps_change_places_with_their_code():
    assert cure(draft(INTRODUCTION, NEXT, FIRST, DONE)) == ("paragraph-order", draft(INTRODUCTION, FIRST, NEXT, DONE))


def test_a_step_after_the_end_gives_one_finding_whose_fix_cures():
    right = draft(INTRODUCTION, FIRST, NEXT, THEN, DONE)
    assert cure(draft(INTRODUCTION, FIRST, DONE, NEXT, THEN)) == ("paragraph-place", right)


@in_language("ja")
def test_a_move_says_where_and_why_and_marks_both_places():
    source = draft("# 創業五十年", SAME, *DETAILS, LEAD)
    (finding,) = findings(source)
    assert finding.code == "paragraph-place" and "段落" in finding.message and finding.related
    assert fixed(source, finding).index(LEAD) < fixed(source, finding).index(SAME)


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("addressee", ["", "海山産業株式会社\n佐藤様"])
@pytest.mark.parametrize("syntax", ["plain", "markdown"])
def test_an_addressee_a_signature_and_a_quoted_mail_change_no_finding(addressee, ending, syntax):
    def mail(*order):
        return draft(*filter(None, (addressee, *(MAIL[index] for index in order), ending)))

    assert cure(mail(0, 1, 4, 2, 3), syntax) == ("paragraph-place", mail(0, 1, 2, 3, 4))
    assert cure(mail(0, 1, 2, 4, 3), syntax) == ("paragraph-order", mail(0, 1, 2, 3, 4))


@in_language("ja")
def test_lengthening_a_draft_keeps_a_finding_that_its_words_show():
    more = [f"{number}階の会議室は、午後から使えます。" for number in range(1, 15)]
    for middle in ([], more):
        source = draft(*MAIL[:2], *middle, MAIL[4], *MAIL[2:4])
        assert any("結びの言葉" in each.message for each in findings(source))


def test_words_that_take_up_several_things_follow_them():
    ways = ("納め方は二通りあります。一つは、分けて送る方法です。", "もう一つは、まとめて来週送る方法です。")
    either, opening = "どちらの方法でも、運賃は弊社が負担します。", "部品の納期についてご相談があります。"
    assert cure(draft(opening, either, *ways)) == ("paragraph-place", draft(opening, *ways, either))


@pytest.mark.parametrize(
    "paragraphs",
    [
        (
            "五月十日午前十時、本店において定時株主総会を開いた。",
            "議長は決算の内容を説明し、満場一致で承認された。",
            "以上をもって議事を終了したので、議長は午前十一時に閉会を宣した。",
            "上記の決議を明確にするため本議事録を作成し、議長がこれに記名押印する。",
        ),
        (
            "# 朝の開館の試行",
            "四月から三か月、体育館を朝七時に開けた。",
            "利用者は一日に平均四十人で、苦情はなかった。",
            "以上を踏まえ、九月からは平日に限って本格実施したい。",
            "規則の改正案は、七月の理事会に提出する。会員には会報で知らせる。",
        ),
        (
            "菓子の山川堂と、製茶の海山園は三日、新しい詰め合わせを売り出すと発表した。",
            "両社の店は同じ通りにあり、客の多くが重なる。",
            "計画では、まず両社が百箱ずつを作り、駅の売店に並べる。",
        ),
        (
            "きつねは、森に小さな帽子の店を開きました。",
            "さいしょに来たのは、うさぎでした。",
            "さいごに来たのは、大きなくまでした。",
            "こうして、帽子はすっかり売り切れました。",
        ),
        ("次に気がついたとき、外は明るかった。", "まず寒さを感じた。それから、空腹に気づいた。"),
        ("ご質問にお答えします。", "①は、そのとおりです。", "③については、確認中です。", "②と④は、後日お返事します。"),
        ("手段は、電話と手紙の二つです。", "後者については、別の記事をご覧ください。", "ここでは前者を取り上げます。"),
    ],
    ids=["attestation", "proposal", "両社 twice", "upshot", "the next time", "cited numbers", "latter put aside"],
)
def test_what_rightly_follows_an_ending_or_a_reference_draws_nothing(paragraphs):
    assert findings(draft(*paragraphs)) == []


@pytest.mark.parametrize(
    "step",
    [
        "まず、値を正規化します。\n\n```py\nnormalize(x)\n```",
        "まず、値を次式で正規化します。\n\n$$\ny = x / s\n$$\n\nここで、$s$ は標準偏差です。",
        "まず、道具を入れます。\n\n![](a.png)\n\n*図1 導入の画面*",
        "まず、道具を入れます。\n\n:::message\n導入には数分かかります。\n:::",
        f"{FIRST}\n\n次のように表示されれば、導入は成功です。\n\n```\nDone\n```",
    ],
    ids=["code", "gloss", "caption", "note", "outcome"],
)
@pytest.mark.parametrize(
    "second", ["次に、設定を書きます。", "次に、設定を書きます。\n\n:::note\n権限が要ります。\n:::"]
)
def test_a_step_keeps_what_hangs_on_it(step, second):
    last = "最後に、アプリを起動します。"
    assert cure(draft(second, step, last))[1] == draft(step, second, last)


@pytest.mark.parametrize("after", [(), ("## 印刷する", "印刷の前に、用紙の向きを確かめます。")])
def test_no_swap_leaves_half_a_sentence_at_the_end_of_a_section(after):
    halves = ("たとえば、表の幅を急いでそろえたくなったら", "上のメニューから「均等」を選びます。")
    assert findings(draft("## 表を整える", *halves, *after)) == []


def test_a_message_names_the_paragraph_that_moves_and_quotes_no_place_twice():
    with in_language("ja"):
        (finding,) = findings(draft(INTRODUCTION, FIRST, DONE, NEXT, THEN))
    assert finding.message.endswith("の手順が残っています。この段落を、2段落下へ移してはどうでしょうか")
