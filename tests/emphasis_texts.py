"""Texts for the emphasis tests, and ways to read them."""

import random

from merihari.document.words import words_of
from merihari.emphasis.context import runs_of
from merihari.emphasis.word_table import WordTable
from merihari.syntaxes import read
from merihari.training.corpus import Sample

ARTICLE = """# 純粋関数でテストを楽にする

テストが書きにくいと感じたら、関数の形を見直してみましょう。この記事では、その手がかりを紹介します。

## 純粋関数とは

このように、同じ入力に対して常に同じ結果を返す関数を純粋関数と呼びます。たとえば `add(1, 2)` は何度呼んでも3を返します。

一方、ファイルへの書き込みや時刻の取得は、関数の外の世界に触れます。こうした働きを「副作用」と言います。

- 計算する部分は、引数だけを見て値を返すようにします。
- 詳しくは[公式の解説](https://example.com/docs)を見てください。

> 迷ったときは、小さな関数に分けるところから始めるとよいでしょう。

## まとめ

副作用をなくすことはできません。大切なのは、副作用をプログラムの端に寄せて、中心を純粋に保つことです。
"""

_FOODS = ["大根", "人参", "玉葱", "牛蒡", "胡瓜", "南瓜", "白菜", "茄子"]
_TOOLS = ["包丁", "土鍋", "菜箸", "蒸籠", "俎板", "鉄板"]


def post(number):
    """By a cook with a habit that no general model has: bolding how long things take, and nothing else."""
    chooser = random.Random(number)
    steps = [
        f"{chooser.choice(_FOODS)}を洗い、{chooser.choice(_TOOLS)}を用意します。"
        f"下ごしらえが済んだら、**{chooser.randrange(2, 50)}分間**置いて味をなじませます。"
        f"この方法を「{chooser.choice(_FOODS)}仕立て」と呼びます。"
        for _ in range(4)
    ]
    return "\n\n".join([f"# 今週の献立 その{number}", *steps]) + "\n"


def runs_in(text, syntax="markdown"):
    return runs_of(read(text, syntax))


def table_of(text):
    return WordTable.of(runs_in(text))


def surfaces(runs):
    return [run.words.surface(word) for run in runs for word in range(len(run.words))]


def sample(text, source="cook", name="post.md"):
    document = read(text, "markdown")
    return Sample(source, name, document, tuple(tuple(map(words_of, block.prose)) for block in document.blocks))
