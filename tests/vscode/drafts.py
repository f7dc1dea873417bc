"""The manuscripts of these tests."""

import docx

import merihari
from vscode.code_server import CLIENT

SAMPLE = (CLIENT / "media/sample.md").read_text("utf-8")


def joined(*blocks):
    return "\n\n".join(blocks) + "\n"


def swapped(text, first):
    """With the blocks numbered `first` and `first + 1` the other way round."""
    blocks = text.removesuffix("\n").split("\n\n")
    blocks[first : first + 2] = blocks[first + 1], blocks[first]
    return joined(*blocks)


def write_word(path, *paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(path)
    return path


def phrases(text, syntax="markdown"):
    """Every highlighted character of `text`, as one string."""
    return "".join(text[start:end] for start, end in merihari.analyze(text, syntax=syntax).emphasis)


TITLE = "# 伝わる議事録の書き方"
LEAD = (
    "議事録は、会議に出ていない人が読むものです。発言をすべて書き写しても、読み手の知りたいことは伝わりません。"
    "大切なのは、決まったことを最初に書くことです。"
)
FIRST = (
    "まず、会議で決まったことを箇条書きにします。この一覧を決定ログと呼びます。"
    "議論の経過は、その下に短くまとめれば十分です。"
)
NEXT = (
    "次に、決定ごとに担当者と期限を添えます。誰がいつまでに動くのかが分からなければ、せっかくの決定も実行されません。"
)
LAST = (
    "最後に、その日のうちに参加者へ送ります。記憶が新しいうちなら、思い違いもすぐに直せます。"
    "つまり、議事録は完成度よりも速さが重要なのです。"
)

DRAFT = joined(TITLE, LEAD, NEXT, FIRST, LAST)
MENDED = joined(TITLE, LEAD, FIRST, NEXT, LAST)

# Two sections, and a paragraph with its code.
PREPARE, SEND = "## 会議の前", "## 会議の後"
AGENDA = "議題は前日までに集めて、参加者に知らせておきます。"
TEMPLATE = "ひな形は次のコマンドで複製します。\n\n```sh\ncp template.md today.md\n```"
ROOM = "会議室の予約も忘れずに確かめておきます。"
MAIL = "清書した議事録は、メールで全員に送ります。"
SHELF = "共有フォルダーにも同じものを保存しておきます。"
GUIDE = joined(TITLE, PREPARE, AGENDA, TEMPLATE, ROOM, SEND, MAIL, SHELF)
