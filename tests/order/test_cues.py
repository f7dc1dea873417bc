import re
import unicodedata
from string import Formatter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drafts import DRAFTS
from editing import swap
from merihari.document.edits import apply
from merihari.document.words import words_of
from merihari.messages import in_language
from merihari.order import cues
from merihari.order.cues import NAMES, objections
from merihari.order.cues.cue_words import numbers_in
from merihari.order.cues.lexicon import CUE_WORDS, NUMBER
from merihari.syntaxes import read

SWAPPED = [draft for draft in DRAFTS if draft.pair is not None]


def cues_of(document):
    return objections(document, [tuple(map(words_of, block.prose)) for block in document.blocks])


def explained(source, block, objection):
    message, *spans = objection.explain(*read(source, "markdown").blocks[block : block + 2])
    return message, *(source[start:end] for start, end in spans)


def flagged(source, syntax="markdown"):
    """The first decisive objection of each pair that has none the other way round."""
    return {
        block: written[0]
        for block, (written, swapped) in cues_of(read(source, syntax)).items()
        if written and written[0].decisive and not any(objection.decisive for objection in swapped)
    }


def text(paragraphs):
    return "\n\n".join(["# 題名", *paragraphs.split("|")]) + "\n"


def test_right_drafts_are_quiet():
    noisy = [draft.title for draft in DRAFTS if flagged(draft.source())]
    assert noisy == [draft.title for draft in DRAFTS if draft.flagged]


def test_a_swap_is_caught_at_its_own_pair_and_at_no_other():
    found = {draft.title: list(flagged(draft.source(draft.pair))) for draft in SWAPPED}
    assert found == {draft.title: [] if draft.missed else [draft.pair + 1] for draft in SWAPPED}


def test_how_a_draft_is_saved_changes_nothing():
    for draft in SWAPPED:
        source = draft.source(draft.pair)
        saved = unicodedata.normalize("NFD", source).replace("\n", "\r\n").replace("、", "，").replace("。", "．")
        assert [found.cue for found in flagged(saved).values()] == [found.cue for found in flagged(source).values()]


def test_plain_text_is_judged_like_markdown():
    for draft in SWAPPED[::5]:
        source = draft.source(draft.pair)
        plain = source.removeprefix("# ").replace("\n\n", "\n　")
        assert len(flagged(plain, "plain")) == len(flagged(source)), draft.title


# The paragraphs in the wrong order, the cue, the words that it underlines, and their counterpart.
REASONS = [
    ("理由は三つある。|第二に、安い。|第一に、速い。", "ordinal", "第二に", "第一に"),
    ("絵を描いた。|二枚目は、海だ。|一枚目は、山だ。", "ordinal", "二枚目", "一枚目"),
    ("①粉を量る。|③焼く。|②こねる。", "ordinal", "③", "②"),
    ("第1条　目的を定める。|第3条　期間を定める。|第2条　料金を定める。", "ordinal", "第3条", "第2条"),
    ("次に、煮ます。|まず、切ります。", "sequence", "次に", "まず"),
    ("まず、切ります。|最後に、盛ります。|続いて、煮ます。", "sequence", "最後に", "続いて"),
    ("道は二つある。|もう一つは海路だ。|一つは陸路だ。", "sequence", "もう一つ", "一つは"),
    ("電車とバスがある。|後者は安い。|前者は速い。", "former-latter", "後者", "前者"),
    (
        "一つ目は、色だ。|選ぶ基準は二つある。|二つ目は、形だ。",
        "step-before-introduction",
        "一つ目",
        "選ぶ基準は二つある",
    ),
    ("まず、洗います。|最後に、干します。|さらに、すすぎます。", "last-step", "最後に", "さらに"),
    (
        "道具を出します。|生地をこねたら、丸めます。|生地をよくこねます。",
        "step-done",
        "生地をこねたら",
        "生地をよくこねます",
    ),
    ("しかし、値段は高い。|性能は申し分ない。", "connective-first", "しかし", "性能は申し分ない"),
    ("新型が出た。|一方で、欠点もある。|軽いのが利点だ。", "connective", "一方で", "軽いのが利点だ"),
    ("そのため、試合は中止だ。|雨が降っている。", "cause-first", "そのため", "雨が降っている"),
    ("先月の話です。|その結果、体重が減った。|間食をやめた。", "cause", "その結果", "間食をやめた"),
    ("春になった。|この公園は広い。|駅前に公園ができた。", "reference", "この公園", "公園"),
    ("競争が激しい。|同社は増産する。|トヨタは新車を出した。", "reference", "同社", "トヨタ"),
    ("上記の日程でお越しください。|日時：五月一日", "reference", "上記の日程", "日時：五月一日"),
    ("価格は三万円だ。|新しい掃除機が出た。", "reference-first", "価格は", "新しい掃除機が出た"),
    ("甲は代金を支払う。|山川商事（以下「甲」という。）は注文する。", "short-name", "甲", "甲"),
    ("WHOは警告した。|世界保健機関（WHO）が会見を開いた。", "short-name", "WHO", "WHO"),
    ("季語は一つにする。|季節の言葉を季語と呼ぶ。", "term", "季語", "季語"),
    ("田村さんは喜んだ。|田村美咲さんが優勝した。", "surname", "田村", "田村美咲"),
    ("秋に咲く。|題名（だいめい）は、多年草である。", "headword", "題名（だいめい）は", "秋に咲く"),
    ("1990年、創業した。|2010年、上場した。|2000年、移転した。", "time", "2010年", "2000年"),
    ("昭和六十年、創業した。|令和元年、上場した。|一九九五年、移転した。", "time", "令和元年", "一九九五年"),
    ("午前九時、開場した。|午後二時半、片づけた。|十一時、講演があった。", "time", "午後二時半", "十一時"),
    ("六歳で始めた。|二十歳で優勝した。|中学二年で代表になった。", "time", "二十歳", "中学二年"),
    ("平成十年には移転した。|昭和五十年に開校した。", "time-alone", "平成十年", "昭和五十年"),
    ("答えは塩です。|海水は何を含むでしょうか。", "answer", "答えは", "海水は何を含むでしょうか"),
    ("資料を送ります。|いつもお世話になっております。", "greeting", "いつもお世話になっております", "資料を送ります"),
    ("先日はありがとうございました。|拝啓　春になりました。", "greeting", "拝啓", "先日はありがとうございました"),
    ("近況を伝えます。|拝啓　春になりました。", "greeting", "拝啓", "近況を伝えます"),
    (
        "苗を鉢に植えます。|この記事では育て方を紹介します。",
        "announcement",
        "この記事では育て方を紹介します",
        "苗を鉢に植えます",
    ),
    ("調べた。|まとめると、差はない。|東は三割だった。", "summary", "まとめると", "東は三割だった"),
    ("案を送ります。|よろしくお願いします。|期限は明日です。", "sign-off", "よろしくお願いします", "期限は明日です"),
    ("拝啓　春です。|敬具|どうぞご自愛ください。", "sign-off", "敬具", "どうぞご自愛ください"),
    ("下記のとおり開きます。|記|日時：五月一日|以上|場所：本社", "sign-off", "以上", "場所："),
    ("ご案内します。|記|下記のとおり開きます。|日時：五月一日", "particulars", "記", "下記のとおり開きます"),
]


@pytest.mark.parametrize(
    ("paragraphs", "cue", "underline", "counterpart"), REASONS, ids=[reason[1] for reason in REASONS]
)
def test_a_reason_points_at_the_telling_words(paragraphs, cue, underline, counterpart):
    source = text(paragraphs)
    ((block, objection),) = flagged(source).items()
    assert objection.cue == cue
    message, *places = explained(source, block, objection)
    assert places == [underline, counterpart]
    assert underline in message
    with in_language("ja"):
        assert underline.replace("「", "『").replace("」", "』") in explained(source, block, objection)[0]
    assert not flagged(apply(source, swap(read(source, "markdown"), block)))


@in_language("ja")
def test_a_message_and_its_ranges_see_through_markup():
    source = text("𠮷野家の手順です。|**次に**、煮ます。|[まず](https://example.com)、切ります。")
    message, *places = explained(source, 2, flagged(source)[2])
    assert (message, *places) == ("「次に」は「まず」の後に置きます", "次に", "まず")


def test_a_lead_in_belongs_before_its_code():
    (objection,) = cues_of(read(text("次のように書きます。|設定は簡単です。|```\nx = 1\n```"), "markdown"))[
        1
    ].as_written
    assert (objection.cue, objection.decisive) == ("lead-in-loose", False)


@pytest.mark.parametrize(
    "paragraphs",
    [
        "まずい料理だった。|次の日も同じ店へ行った。",
        "肉を切ります。|次に、煮ます。|まずいと思ったら、塩を足します。",
        "またたびは猫の好物だ。|猫は転げ回る。",
        "新年おめでとうございます。|今年もよろしくお願いします。|正月は家で過ごしました。",
        "はじめまして。|山田です。よろしくお願いします。|趣味は釣りです。",
        "お忙しいところ失礼いたします。|見積書を送ります。|よろしくお願いします。",
        "資料を送ります。|よろしくお願いします。|山川商事　営業部\n山田太郎　電話 03-0000-0000",
        "資料を送ります。|よろしくお願いします。|山田より",
        "日程の変更について|いつもお世話になっております。|会議は明日です。",
        "お世話になっております。昨日、工場が止まりました。|そのため、納品が遅れます。|再開は来週です。",
        "展覧会は予約制です。|券は窓口でお買い求めください。|撮影はできません。",
        "この市では、転入が続いている。|保育所は足りていない。|増設が決まった。",
        "この店は安くない。|それでも、開店前から行列ができる。",
        "根が出てきたら、植え替えの時期です。|株を抜き、出てきた根を切ります。",
        "出張から戻ったら、精算をしてください。|はじめに、申請書を作成します。",
        "選考は三段階で進みます。|合否は、一週間以内にお知らせします。",
        "簡単なクッキーです。|粉を加えてまとめます。|天火で焼きます。",
        "毎日、机に向かった。|その結果、字がうまくなった。|先生にも字をほめられた。",
        "分析は、次の順で行った。|不備のある回答を除いた。",
        "言語にとって欠かせないものに、型システムがあります。|型システムとは、値に型を与える決まりのことです。",
        "2020年、開業した。|2030年までに十店を目指す。|2022年、二号店を開いた。",
    ],
)
def test_good_style_is_quiet(paragraphs):
    assert not flagged(text(paragraphs))


def test_a_later_part_of_a_work_may_open_with_a_connective():
    assert not flagged("# 第2章 応用\n\nしかし、例外もある。\n\n規則は三つある。\n")


def test_a_swap_that_cures_nothing_is_not_asked_for():
    assert not flagged(text("しかし、高い。|そのため、売れない。"))


BLOCKS = sorted(
    {paragraph for draft in DRAFTS for paragraph in draft.paragraphs}
    | {paragraph for reason in REASONS for paragraph in reason[0].split("|")}
)
OTHER_BLOCKS = ["# 題名", "## 2 続き", "- 項目", "```\ncode\n```", "![図](a.png)"]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(
    st.sampled_from(DRAFTS), st.lists(st.sampled_from(BLOCKS) | st.sampled_from(OTHER_BLOCKS), max_size=4), st.data()
)
def test_swapping_a_pair_exchanges_its_objections(draft, extra, data):
    blocks = data.draw(st.permutations([*draft.paragraphs, *extra]))
    document = read("\n\n".join([f"# {draft.title}", *blocks]), "markdown")
    before = cues_of(document)
    for block in document.pairs():
        after = cues_of(read(apply(document.source, swap(document, block)), "markdown"))
        sides = [
            [[(each.cue, each.earlier, each.later) for each in side] for side in found.get(block, ((), ()))]
            for found in (before, after)
        ]
        assert sides[0] == sides[1][::-1]


@pytest.mark.parametrize("piece", ["まず、", "この", "1", "（", "「あ", "を", "以下「甲」という。", "なぜか。", "十年"])
def test_a_huge_paragraph_of_one_cue_word_is_read_through(piece):
    source = text(f"次に、煮ます。|まず、切ります。|{piece * (10_000 // len(piece))}の話。|終わりです。")
    assert flagged(source)[1].cue == "sequence"


@pytest.mark.parametrize(
    ("numeral", "value"),
    [
        ("1995", 1995),
        ("１９９５", 1995),
        ("一九九五", 1995),
        ("千九百九十五", 1995),
        ("二十", 20),
        ("十一", 11),
        ("⑫", 12),
    ],
)
def test_numerals(numeral, value):
    assert numbers_in(f"{numeral}年") == [value]


def test_each_entry_of_the_lexicon_is_a_bounded_pattern_of_its_own():
    sections = [lists for name, lists in CUE_WORDS.table.items() if name not in ("period", "era")]
    for entry in (entry for lists in sections for words in lists.values() for entry in words.split()):
        re.compile(entry.replace("#", NUMBER))
        assert not re.search(r"(?<!\\)[*+]|,\}", re.sub(r"\[[^\]]*\]", "", entry)), entry


def test_each_cue_has_both_tiers_and_says_the_same_in_both_languages():
    for cue, reason in cues.REASONS.items():
        assert {cue, f"{cue}-loose"} <= set(NAMES)
        japanese, english = ({part[1] for part in Formatter().parse(text)} - {None} for text in (reason.ja, reason.en))
        assert japanese == english


@pytest.mark.parametrize(
    ("paragraphs", "cue"),
    [
        ("今月の予定です。|十日に清掃を行います。|お知らせは以上です。|二十日には訓練があります。", "sign-off"),
        ("本を読むべきだ。|言葉が増える。|以上の理由から、読書をすすめる。|また、想像する力もつく。", "summary"),
        ("利点と欠点がある。|通勤がなくなる。|このように一長一短がある。|一方で、相談しにくくなる。", "summary"),
    ],
)
def test_one_more_point_after_the_ending_is_flagged(paragraphs, cue):
    assert {block: found.cue for block, found in flagged(text(paragraphs)).items()} == {3: cue}


@pytest.mark.parametrize("sign_off", ["よろしくお願いいたします。", "敬具"])
def test_an_afterthought_may_follow_a_sign_off(sign_off):
    assert not flagged(text(f"資料を送ります。|{sign_off}|また、紙の版は明日届きます。"))


def test_a_step_that_opens_a_stretch_of_work_may_have_its_own_first_step():
    steps = "まず、設定します。|値を入れて、最後に保存します。|次に、画面を作っていきます。|まずは、ボタンを押します。"
    assert not flagged(text(steps) + "\n![画面](screen.png)\n")


def test_a_step_that_is_over_does_not_end_a_long_text():
    step = "```\nform = Form()\n```|ひとまずこれでおしまいです。あとは表示するだけです。"
    assert not flagged(text(f"{step}|画面を作ります。|## 画面|表を置きます。"))


def test_a_lead_in_may_hand_over_to_another():
    source = text("関数は次のように定義されているとします。|中身を見てみましょう。|```\nx = 1\n```")
    assert not cues_of(read(source, "markdown"))
