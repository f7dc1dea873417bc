"""Texts for the server's tests. A decisive cue flags the misordered ones, whatever the models have learnt."""

OPENING = "休日の朝に、ゆっくりコーヒーを淹れる手順を紹介します。"
FIRST = "まず、豆を中細挽きにして、ドリッパーに平らに入れます。"
NEXT = "次に、少量のお湯を注いで、粉を三十秒ほど蒸らします。"
LAST = "最後に、残りのお湯を三回に分けて注げば出来上がりです。"


def paragraphs(*texts: str) -> str:
    return "\n\n".join(texts) + "\n"


ORDERED = paragraphs(OPENING, FIRST, NEXT, LAST)
MISORDERED = paragraphs(OPENING, NEXT, FIRST, LAST)

NOTE = paragraphs(
    "# 間隔反復で単語を覚える",
    "単語帳を何度読み返しても、一週間後にはほとんど忘れてしまいます。私も長いあいだ、同じ失敗を繰り返していました。",
    "そこで役に立つのが、間隔反復と呼ばれる方法です。間隔反復とは、忘れかけた頃に復習を繰り返す勉強法のことです。"
    "復習の間隔を一日、三日、一週間と少しずつ広げていきます。",
    "このように、答えを見ずに自分の力で思い出す練習を想起練習と呼びます。苦労して思い出すほど、"
    "記憶は強く残ります。カードの表に問題を、裏に答えを書いておくと便利です。",
    "ただし、一度に大量のカードを作ってはいけません。復習が積み上がると、続けること自体がつらくなるからです。"
    "新しいカードは一日に十枚までと決めておきましょう。",
    "つまり、いちばん大切なのは毎日少しずつ続けることです。通勤の五分でも、一年たてば大きな差になります。",
)

# Characters on which encodings and line splitters disagree come before the finding and the highlights.
AWKWARD = (
    NOTE.replace("単語帳を", "😀𠮷田さんの\u2028単語帳を").replace("そこで", "👨‍👩‍👧そこで")
    + "\n## コーヒー\n\n"
    + paragraphs("☕🫘" + OPENING, NEXT.replace("お湯", "🫖お湯"), FIRST, LAST)
).replace("\n", "\r\n")
