"""Close readings from the command line, against a `ChatServer`."""

import json

from chat_server import MISPLACED, answer, number_of
from command_line import merihari, write
from merihari.document.edits import Edit, apply


def check(server, *arguments):
    return merihari("check", "--llm", "sage", "--llm-url", server.url, *arguments)


def read(server, text=MISPLACED, *arguments, name="draft.md"):
    """The file's part of the JSON output."""
    result = check(server, "--format", "json", write(name, text), *arguments)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["files"][0]


def fixed(text, diagnostic):
    return apply(text, [Edit(*edit["span"], edit["text"]) for edit in diagnostic["edits"]])


def moving(words, after, reason="It belongs there"):
    """A model that moves the unit with these words after the unit with those."""

    def model(question):
        move = {"unit": number_of(question, words), "after": number_of(question, after), "reason": reason}
        return answer(question, moves=[move])

    return model


def remark(question, quote, kind="digression", reason="It leaves the subject"):
    return {"unit": number_of(question, quote), "kind": kind, "quote": quote, "reason": reason}


def book(chapters, paragraphs, headings=True):
    """As a list of blocks. No two paragraphs are alike."""
    sentence = "その年の畑では、雨の少ない日が続き、水やりに毎朝一時間をかけました。"
    return [
        block
        for chapter in range(chapters)
        for block in [f"# 畑の記録{chapter}号"] * headings
        + [f"区画{chapter}の{row}列目を見ます。{sentence * 3}" for row in range(paragraphs)]
    ]
