"""A reason is named only if the scorer really relied on it, so each case has a scorer that relies on one thing."""

import numpy as np
import pytest

from emphasis_texts import runs_in
from merihari.emphasis.context import Code
from merihari.emphasis.phrases import Phrase
from merihari.emphasis.reasons import Reason, explain
from merihari.emphasis.table import Position
from merihari.text.words import key

DEFINITION = "# 遅延評価の話\n\n必要になるまで計算しないことを遅延評価と呼びます。\n"
CLAIM = "設計には時間がかかります。つまり、名前は必ず短くします。\n"


class Relying:
    def __init__(self, evidence):
        self.evidence = evidence

    def chances(self, table):
        return np.column_stack([np.where(self.evidence(table), 0.5, 0.1), np.zeros(len(table))])


def sentence_has(form):
    return lambda table: np.logical_or.reduceat(table.keys == key(form), table.sentences()[:-1])[
        table.sentence_of_word()
    ]


def always(table):
    return np.ones(len(table), bool)


@pytest.mark.parametrize(
    ("text", "wording", "evidence", "expected"),
    [
        (DEFINITION, "遅延評価", lambda table: table.codes[:, Code.TITLE] > 0, Reason.TITLE),
        (DEFINITION, "遅延評価", lambda table: table.codes[:, Code.HEADING] > 0, Reason.HEADING),
        (DEFINITION, "遅延評価", sentence_has("呼ぶ"), Reason.DEFINED),
        (DEFINITION, "遅延評価", always, Reason.TERM),
        ("ここで「遅延評価」を使います。", "遅延評価", sentence_has("「"), Reason.QUOTED),
        ("ここで遅延評価を使います。", "遅延評価", lambda t: t.codes[:, Code.TERM_MENTION] == 1, Reason.INTRODUCED),
        (CLAIM, "名前は必ず短くします", lambda table: table.positions == Position.LAST, Reason.CONCLUSION),
        (CLAIM, "設計には時間がかかります", lambda table: table.positions == Position.FIRST, Reason.OPENING),
        (CLAIM, "名前は必ず短くします", sentence_has("詰まり"), Reason.SUMMARY),
        (CLAIM, "名前は必ず短くします", sentence_has("必ず"), Reason.STRESSED),
        (CLAIM, "名前は必ず短くします", always, Reason.CLAIM),
    ],
)
def test_the_reason_is_the_evidence_that_counted(text, wording, evidence, expected):
    (run,) = runs_in(text)
    start = run.prose.text.index(wording)
    first, last = run.words.starts.tolist().index(start), run.words.ends.tolist().index(start + len(wording))
    phrase = Phrase(first, last, start, start + len(wording), 0.5, wording == "遅延評価")
    assert explain(Relying(evidence), [(run, [phrase]), (run, [phrase])]) == [expected, expected]
