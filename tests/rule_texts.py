"""A draft for each rule, and what it is found to have."""

from merihari.analysis import OpenDocument
from merihari.document.edits import apply
from merihari.syntaxes import SYNTAXES

CLOSING = "ご意見があれば、担当までお寄せください。"
REPEATED = "図書館の閲覧室は、試験の前になると朝から満席になり、席を取れなかった生徒が廊下で待っています。"
BETWEEN = "自習室を増やす案は、予算の都合で見送られました。"
WALK = (
    "朝の散歩は川沿いの道と決めています。土手には季節ごとに違う草花が咲き、水面には鴨の親子が浮かんでいます。"
    "橋のたもとで折り返すと、ちょうど三十分になります。雨の日は長靴を履き、雪の日は杖を持って出かけます。"
    "歩き始めてから十年になりますが、風邪で寝込んだ日のほかは休んだことがありません。"
)
OVEN = (
    "ところで、台所の天火を先月新しくしました。前のものは扉が閉まらなくなり、焼きむらもひどくなっていました。"
    "新しい天火は庫内が広く、食パンを二斤まとめて焼くことができます。温度の上がり方も速いので、予熱を待つ時間が半分になりました。"
    "週末には近所の子どもたちを呼んで、いっしょに焼き菓子を作るのが楽しみになっています。"
    "来月は、初めて丸鶏を焼いてみるつもりです。"
)


def draft(*blocks):
    return "\n\n".join(blocks) + "\n"


# For each rule: the draft, its telling words, and words of the Japanese message.
SLIPS = {
    "promised-count": (
        draft("移転の理由は三つあります。", "第一に、建物が古くなりました。", "第二に、駅から遠いことです。", CLOSING),
        "三つ",
        "三つとありますが、二つしかありません",
    ),
    "numbering": (
        draft("移転の理由を述べます。", "第一に、建物が古くなりました。", "第三に、駅から遠いことです。", CLOSING),
        "第三",
        "「第二」がありません",
    ),
    "repeated-paragraph": (draft(REPEATED, BETWEEN, REPEATED, CLOSING), REPEATED[:10], "同じ内容です"),
    "stray-reference": (
        draft(
            "今年から制度が変わります。",
            "申し込みには、前述の利用者番号が要ります。",
            *(f"{name}の窓口でも受け付けます。" for name in ("本館", "分館", "駅前", "港町", "北口", "南口")),
            "利用者番号とは、カードの裏にある八桁の数字のことです。",
        ),
        "前述の",
        "これより後",
    ),
    "figure-reference": (
        draft("月別の件数を表2に示します。", "表1　月別の件数", "どの月も、前の年を上回りました。"),
        "表2",
        "ありません",
    ),
    "late-definition": (
        draft(
            "評価にはAHTを使いました。",
            *(f"{name}の窓口でも受け付けます。" for name in ("本館", "分館", "駅前", "港町", "北口")),
            "平均処理時間（AHT）は十二分でした。",
        ),
        "AHT",
        "説明",
    ),
    "section-shape": (
        draft("## 本館", BETWEEN, "### 一階", CLOSING, "## 分館", "駅の北口にあります。", "#### 二階", "閲覧室です。"),
        "#### 二階",
        "飛んでいます",
    ),
    "paragraph-break": (draft(WALK + OVEN), "ところで", "話題が変わっています"),
    "broken-bold": (draft("これは**「重要」**です。"), "**「重要」**", "太字にならず"),
    "crowded-bold": (
        draft("散歩は**続けること**が大切で、**早朝の光**を浴び、**深く息を吸い**、**姿勢を正して**歩きます。"),
        "",
        "強調が4か所あり",
    ),
}
KEEP_THE_WORDS = ("paragraph-break", "section-shape", "broken-bold")  # so their fixes are preferred


def findings(source, code=None, syntax="markdown"):
    found = OpenDocument(source, SYNTAXES[syntax]).current.findings()
    return [each for each in found if code in (None, each.code)]


def fixed(source, finding):
    return apply(source, finding.fixes[0].edits)
