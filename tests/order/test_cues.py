"""Each cue, without the model: a text in which it fires, and a like one in which it stays quiet."""

import re
import unicodedata

import pytest

from drafts import DRAFTS
from merihari.discourse.lexicon import NUMBER, lexicon
from merihari.discourse.numerals import value
from merihari.messages import in_language
from merihari.order.cues import CUES
from merihari.order.detect import cue_violations
from merihari.syntaxes import read

CODE = "```\nx = 1\n```"
LONG = "|## 付録|" + "|".join(f"{'資料の説明が続きます。' * 12}" for _ in range(12))


def text(paragraphs):
    return "\n\n".join(["# 題名", *paragraphs.split("|")]) + "\n"


def found(paragraphs):
    return cue_violations(read(text(paragraphs), "markdown"))


def sources(source, syntax="markdown"):
    return [each.source for each in cue_violations(read(source, syntax))]


# The paragraphs in the wrong order, what the writer is told (nothing, for a hint), and paragraphs that are sound.
CASES = {
    "ordinal": (
        "理由は三つある。|第二に、安い。|第一に、速い。",
        "「第二に」は「第一に」の後に置きます",
        "順位を発表する。|第三に、安い。|第二に、広い。|第一に、速い。",
    ),
    "sequence": (
        "次に、煮ます。|まず、切ります。",
        "「次に」は「まず」の後に置きます",
        "まず、準備します。|次に、画面を作ります。|まず、ボタンを置きます。",
    ),
    "far-sequence": (
        "まず、切ります。|最後に、盛ります。|皿は温めておきます。|続いて、煮ます。",
        "「最後に」は「続いて」の後に置きます",
        "まず、切ります。|最後に、盛ります。|皿は温めておきます。|続いて、煮ます。" + LONG,
    ),
    "sequel": (
        "手順を示します。|それから、布を干します。|最初に、布を洗います。",
        "「それから」は「最初に」の後に置きます",
        "引っ越しが決まったら、準備を始めます。|最初に、業者を選びます。",
    ),
    "count": (
        "一つ目は、色だ。|選ぶ基準は二つある。|二つ目は、形だ。",
        "「選ぶ基準は二つある」と数を示す前に、「一つ目」が始まっています",
        "基準は二つある。|一つ目は、色だ。|色の種類は三つある。|二つ目は、形だ。",
    ),
    "step-done": (
        "画面を開きます。|設定を保存したら、端末を再起動します。|変更した設定を保存します。",
        "「設定を保存したら」とありますが、その作業は後の「変更した設定を保存します」で出てきます",
        "根が出てきたら、植え替えの時期です。|株を抜き、出てきた根を切ります。",
    ),
    "greeting": (
        "資料を送ります。|いつもお世話になっております。",
        "「いつもお世話になっております」という挨拶が、本文より後にあります",
        "朝は苦手ですか？|こんにちは、早起きの話をします。",
    ),
    "casual-greeting": (
        "朝の話をします。|こんにちは、山田です。",
        "「こんにちは、山田です」という挨拶が、本文より後にあります",
        "催しを開きます！|こんにちは、山田です。",
    ),
    "announcement": (
        "苗を鉢に植えます。|この記事では育て方を紹介します。",
        "「この記事では育て方を紹介します」という前置きが、手順に入った後にあります",
        "家庭菜園が人気です。|この記事では育て方を紹介します。",
    ),
    "sign-off": (
        "案を送ります。|よろしくお願いします。|期限は明日です。",
        "「よろしくお願いします」という結びの言葉の後に、本文が続いています",
        "資料を送ります。|よろしくお願いします。|なお、紙の版は明日届きます。",
    ),
    "summary": (
        "一つ目は色だ。|まとめると、どちらも大事だ。|二つ目は形だ。",
        "「まとめると」とまとめた後に、「二つ目」と項目が続いています",
        "色も形も見た。|まとめると、どちらも大事だ。|最後に、協力者に感謝したい。",
    ),
    "early-summary": (
        "調べた。|まとめると、差はない。|東は三割だった。",
        "「まとめると」とまとめた後に、「東は三割だった」と話が続いています",
        "調べた。|まとめると、差はない。|今後は北も調べたい。",
    ),
    "finish": (
        "箱を開けます。|以上で作業は完了です。|電源を入れます。",
        "「以上で作業は完了です」と締めくくった後に、「電源を入れます」の手順が残っています",
        "箱を開けます。|これで準備は完了です。|電源を入れます。",
    ),
    "alias": (
        "甲は代金を支払う。|山川商事（以下「甲」という。）は注文する。",
        "「甲」が、何を指すかを示す段落より先に出てきます",
        "甲は代金を支払う。|期限は月末とする。|山川商事（以下「甲」という。）は注文する。",
    ),
    "abbreviation": (
        "WHOは警告した。|世界保健機関（WHO）が会見を開いた。",
        "「WHO」が、何を指すかを示す段落より先に出てきます",
        "WHOという機関をご存じだろうか。|世界保健機関（WHO）が会見を開いた。",
    ),
    "term": (
        "季語は一つにする。|季節の言葉を季語と呼ぶ。",
        "「季語」が、その意味を説明する段落より先に出てきます",
        "欠かせないものに、型システムがあります。|型システムとは、値に型を与える決まりのことです。",
    ),
    "surname": (
        "田村さんは喜んだ。|田村美咲さんが優勝した。",
        "「田村さん」が、フルネームの「田村美咲」より先に出てきます",
        "父は堀田氏の家臣だった。|堀田正睦に仕えた。",
    ),
    "answer": (
        "答えは塩です。|海水は何を含むでしょうか。",
        "答えの「答えは塩です」が、問いの「海水は何を含むでしょうか」より先にあります",
        "海水は何を含むでしょうか。|答えは塩です。|では、川の水はどうでしょうか。",
    ),
    "explanation": (
        "それは、光が散らばるからです。|空はなぜ青いのでしょうか。",
        "答えの「それは、光が散らばるからです」が、問いの「空はなぜ青いのでしょうか」より先にあります",
        "それは、光が散らばるからです。|空を見上げてみませんか。",
    ),
    "time": (
        "昭和六十年、創業した。|令和元年、上場した。|一九九五年、移転した。",
        "時間の順に並べるなら、「令和元年」は「一九九五年」の後です",
        "2020年、上場した。|2010年、移転した。|2000年、創業した。",
    ),
    "two-times": (
        "平成十年には移転した。|昭和五十年に開校した。",
        "時間の順に並べるなら、「平成十年」は「昭和五十年」の後です",
        "二〇二三年、私は駅に降り立った。|一九九八年、私はここから旅立った。",
    ),
    "same": (
        "夏が来た。|同店は新作を出す。|駅前に喫茶店ができた。",
        "「同店」とありますが、「喫茶店」が出てくるのはこれより後です",
        "駅前にパン屋ができた。|同店は新作を出す。|店は七時に開く。",
    ),
    "determiner": (
        "春になった。|この公園は広い。|駅前に市民公園ができた。",
        "「この公園」とありますが、「市民公園」が出てくるのはこれより後です",
        "雨が続いた。|そんなわけで、家にいた。|そのわけを話そう。",
    ),
    "person": (
        "道に迷った。|彼は案内してくれた。|青年が声をかけてきた。",
        None,
        "兄が来た。|彼は笑った。|青年が来た。",
    ),
    "latter": (
        "電車とバスがある。|これに対して後者は安い。|前者は速い。",
        "「後者」は「前者」の後に置きます",
        "電話と手紙がある。|後者については、別に書く。|前者は速い。",
    ),
    "several": (
        "納期の相談です。|どちらの方法でも、運賃は無料です。|一つは陸路です。|もう一つは海路です。",
        "「どちらの方法」が指すものは、後の「もう一つは海路です」まで読まないと出そろいません",
        "道は二つあります。|どちらの方法でも、運賃は無料です。|荷物は三つまでです。",
    ),
    "exhibit": (
        "面接のご案内です。|上記の日程からお選びください。|候補は次のとおりです。|- 八日\n- 十日",
        "「上記の日程」とありますが、これより前に表や一覧はなく、後の「候補は次のとおりです」の下に出てきます",
        "- 八日\n- 十日|上記の日程からお選びください。|持ち物は次のとおりです。|- 筆記具",
    ),
    "lead-in": (
        f"次のように書きます。|設定は簡単です。|{CODE}",
        None,
        f"次のように定義します。|中身は次のとおりです。|{CODE}",
    ),
    "opening-connective": (
        "しかし、値段は高い。|性能は申し分ない。",
        "本文が「しかし」で始まっていて、受ける話が前にありません",
        "性能は申し分ない。|## 値段|しかし、値段は高い。|安売りもない。",
    ),
    "opening-scene": (
        "その後、雨がやんだ。|朝から雨だった。",
        "本文が「その後」で始まっていて、受ける話が前にありません",
        "お世話になっております。|その後、お加減はいかがでしょう。|こちらは雨です。",
    ),
    "opening-pointer": (
        "その店は安い。|駅前に八百屋がある。",
        "本文が「その店」で始まっていて、指すものが前にありません",
        "この町は静かだ。|駅前に八百屋がある。",
    ),
    "connective": (
        "新型が出た。|一方で、欠点もある。|軽いのが利点だ。",
        None,
        "軽い。|一方で、高い。|そのため、売れない。",
    ),
    "code": (
        "値を表示します。|```\nprint(total)\n```|値を計算します。|```\ntotal = 1 + 2\n```",
        "「値を表示します」のコードは total を使っていますが、それを用意するのは後の「値を計算します」です",
        "値を計算します。|```\ntotal = 1\n```|値を増やします。|```\ntotal = total + 2\n```",
    ),
}


def test_every_cue_has_its_cases():
    assert set(CASES) == set(CUES)


@pytest.mark.parametrize("cue", CASES)
def test_a_cue_fires_and_says_why(cue):
    wrong, message, _sound = CASES[cue]
    with in_language("ja"):
        reasons = {each.reason and each.reason.message for each in found(wrong) if each.source == cue}
    assert reasons == {message}


@pytest.mark.parametrize("cue", CASES)
def test_a_cue_stays_quiet(cue):
    assert cue not in sources(text(CASES[cue][2]))


@pytest.mark.parametrize(
    ("paragraphs", "cue"),
    [
        ("①粉を量る。|③焼く。|②こねる。", "ordinal"),
        ("第1条　目的を定める。|第3条　期間を定める。|第2条　料金を定める。", "ordinal"),
        ("手順2では、水を入れます。|手順1では、米を量ります。", "ordinal"),
        ("絵を描いた。|二枚目は、海だ。|一枚目は、山だ。", "sequence"),
        ("もう一つは海路だ。|道は二つある。一つは陸路だ。", "sequence"),
        ("次に、煮ます。|まず、切ります。" + LONG, "sequence"),
        ("第4章では、結果を示す。|第2章では、先行研究を見る。|第3章では、手法を述べる。", "ordinal"),
        ("三日目は山へ行った。|一日目は海へ行った。|二日目は町を見た。", "time"),
        ("お世話になっております。|今後ともよろしくお願いします。|見積書を添付しました。", "sign-off"),
        ("まず、洗います。|最後に、拭きます。|## 煮る|次に、煮ます。|まず、切ります。", "sequence"),
        ("近況を伝えます。|拝啓　春になりました。", "greeting"),
        ("拝啓　春です。|敬具|どうぞご自愛ください。", "sign-off"),
        ("予定です。|お知らせは以上です。|二十日には訓練があります。", "sign-off"),
        ("言葉が増える。|以上の理由から、読書をすすめる。|また、想像する力もつくと期待する。", "early-summary"),
        ("午前九時、開場した。|午後二時半、片づけた。|十一時、講演があった。", "time"),
        ("六歳で始めた。|二十歳で優勝した。|中学二年で代表になった。", "time"),
    ],
)
def test_other_forms(paragraphs, cue):
    assert cue in sources(text(paragraphs))


@pytest.mark.parametrize(
    "paragraphs",
    [
        "まずい料理だった。|次の日も同じ店へ行った。",
        "肉を切ります。|次に、煮ます。|まずいと思ったら、塩を足します。",
        "またたびは猫の好物だ。|猫は転げ回る。",
        "新年おめでとうございます。|今年もよろしくお願いします。|正月は家で過ごしました。",
        "はじめまして。|山田です。よろしくお願いします。|趣味は釣りです。",
        "資料を送ります。|よろしくお願いします。|山川商事　営業部\n山田太郎　電話 03-0000-0000",
        "日程の変更について|いつもお世話になっております。|会議は明日です。",
        "お世話になっております。昨日、工場が止まりました。|そのため、納品が遅れます。|再開は来週です。",
        "この店は安くない。|それでも、開店前から行列ができる。",
        "出張から戻ったら、精算をしてください。|はじめに、申請書を作成します。",
        "毎日、机に向かった。|その結果、字がうまくなった。|先生にも字をほめられた。",
        "2020年、開業した。|2030年までに十店を目指す。|2022年、二号店を開いた。",
        "次に読む本を探している。|はじめに結論を書く、という原則の本がよい。",
        "第一に、調べる。|第二に、作る。|まず、線を引く。|最後に、色を塗る。|第三に、見せる。",
        "肉を切ります。|肉を焼けば完成です。|汁も作りましょう。まず、大根を切ります。|大根が煮えたら、味噌を溶きます。",
        "茶を注げば完成です。|残ったら、冷蔵庫に入れます。",
        "結論として、案は見送る。|会合は三回開いた。|参加者は十人だった。",
        "手順を示した。|## おわりに|今回は設定の方法を紹介しました。|思ったより簡単でした。",
        "## 概要|このデータは、光の量を示す。|本データは、毎年更新する。",
        "その日、私は学校を休んだ。|朝から雨だった。",
        "9月3日追記：直りました。|9月1日、公開しました。|9月2日、報告を受けました。|9月10日、配布を終えます。",
        "一日目は海へ行った。|二日目は山へ行った。|初日に買った傘は、使わなかった。",
        "RAG という言葉をよく聞く。|RAG とは、検索を使う方法のことです。",
        "手順は以上の通りだ。|お役に立てれば幸いです。|うまくいかなければコメントください。",
        "ご連絡が遅くなり、申し訳ございません。|平素よりお引き立てを賜り、御礼申し上げます。|品は本日送りました。",
        "売上は伸びた。|その内訳は、放送が半分だ。|広告も増えた。内訳は、テレビが九割だ。",
        "利用は増えた。|続いて、利用者の意識を尋ねた。|まず、登録については四割が賛成した。",
        "舟橋家は清原氏の流れをくむ。|家名は清原国賢（きよはらくにかた）の子に始まる。",
        "答えはYESかNOで選ぶ。|知っている(YES)なら左を押す。",
        "目次は、次の記事を見てください。|この記事では考え方を紹介します。",
        "これは、年末の企画の十日目の記事です。|道具を入れます。|この記事では設定も扱う。",
        "資料を送ります。|敬具|また、紙の版は明日届きます。",
        "十月十五日の午前十時から、会を開いた。|続いて、朝の当番を話し合った。|会は十一時に終わった。",
    ],
)
def test_good_style_draws_no_reason(paragraphs):
    assert [each.source for each in found(paragraphs) if each.reason] == []


@pytest.mark.parametrize(
    ("sentence", "quoted"),
    [
        (
            "この記事では、手元で動かせる小さな検索エンジン(二〇二四年の改訂版)を紹介します。",
            "…手元で動かせる小さな検索エンジン(二〇二四年の改訂版)を紹介します",
        ),
        (
            "この記事では、「速くて、軽くて、壊れない道具」の選び方と手入れの仕方を説明します。",
            "…『速くて、軽くて、壊れない道具』の選び方と手入れの仕方を説明します",
        ),
    ],
)
def test_a_long_quotation_is_cut_between_phrases_and_never_within_brackets(sentence, quoted):
    with in_language("ja"):
        (violation,) = found(f"苗を鉢に植えます。|{sentence}")
    assert violation.reason.message.startswith(f"「{quoted}」")


def test_a_name_in_brackets_is_quoted_without_them():
    with in_language("ja"):
        (violation,) = (each for each in found("夏が来た。|同店は新作を出す。|「こむぎ堂」が開いた。") if each.reason)
    assert "「こむぎ堂」が出てくる" in violation.reason.message


def test_how_a_draft_is_saved_changes_nothing():
    for draft in DRAFTS[::3]:
        source = draft.source(draft.pair)
        saved = unicodedata.normalize("NFD", source).replace("\n", "\r\n").replace("、", "，").replace("。", "．")
        plain = source.removeprefix("# ").replace("\n\n", "\n　")
        assert sources(saved) == sources(source) == sources(plain, "plain"), draft.title


@pytest.mark.parametrize("piece", ["まず、", "この", "1", "（", "「あ", "を", "以下「甲」という。", "なぜか。", "十年"])
def test_a_huge_paragraph_of_one_cue_word_is_read_through(piece):
    assert "sequence" in sources(
        text(f"次に、煮ます。|まず、切ります。|{piece * (10_000 // len(piece))}の話。|終わりです。")
    )


@pytest.mark.parametrize(
    ("numeral", "number"),
    [("１９９５", 1995), ("一九九五", 1995), ("千九百九十五", 1995), ("二十", 20), ("十一", 11), ("⑫", 12), ("元", 1)],
)
def test_numerals(numeral, number):
    assert value(numeral) == number


def test_each_entry_of_the_lexicon_is_a_bounded_pattern_of_its_own():
    lists = [each for name, each in lexicon().items() if name not in ("period", "era")]
    for words in (words for each in lists for words in (each.values() if isinstance(each, dict) else [each])):
        for entry in words.split():
            re.compile(entry.replace("#", NUMBER))
            assert not re.search(r"(?<!\\)[*+]|,\}", re.sub(r"\[[^\]]*\]", "", entry)), entry
