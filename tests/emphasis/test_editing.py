"""An open document keeps its index and scores from edit to edit, and must give what a fresh analysis gives."""

import random

import pytest

from emphasis_texts import ARTICLE, post
from merihari.analysis import OpenDocument, Setup
from merihari.document.edits import Edit
from merihari.emphasis import model
from merihari.errors import CancelledError
from merihari.settings import EmphasisSettings, Settings
from merihari.syntaxes import read

MARKDOWN = read("", "markdown").syntax
SETUP = Setup(Settings(emphasis=EmphasisSettings(amount="high")))
TEXT = "\n".join([ARTICLE, post(1), ARTICLE.replace("純粋", "冪等"), post(2).replace("**", "")])
INSERTIONS = [
    "副作用", "純粋関数", "関数を", "。", "\n", "\n\n", "\n\n## ", "\n\n# 副作用の話\n\n", "**", "**純粋関数**",
    "\n\n```\n", "\n- ", "\n\n## 関連記事\n\n", "これを遅延評価と呼びます。", "大根" * 20, "土鍋と" * 20,
]  # fmt: skip


def random_edits(source, chooser):
    start, other = sorted(chooser.randrange(len(source) + 1) for _ in range(2))
    match chooser.randrange(6):
        case 0:
            return [Edit(start, min(start + chooser.choice([1, 4, 150]), len(source)), "")]
        case 1:
            return [Edit(other, other, source[start : start + 200])]
        case 2 if start < other:
            return [Edit(place, place, chooser.choice(INSERTIONS)) for place in (start, other)]
    return [Edit(start, start, chooser.choice(INSERTIONS))]


def results(version):
    highlights = version.highlights()
    with version.caches.in_use():
        scores = SETUP.emphasis_model().word_scores(version.document())
    return highlights, [each.reason for each in highlights], scores


def touching(highlights, span):
    return tuple(each for each in highlights if each.start <= span[1] and span[0] <= each.end)


@pytest.fixture
def read_runs(monkeypatch):
    runs = []
    score = model.EmphasisModel._score_afresh
    monkeypatch.setattr(model.EmphasisModel, "_score_afresh", lambda self, own: runs.extend(own) or score(self, own))
    return runs


@pytest.mark.parametrize("seed", range(4))
def test_a_run_of_edits_ends_as_a_fresh_analysis(seed, monkeypatch):
    monkeypatch.setattr(model, "_WORTH_WAITING_FOR", 10**6 if seed % 2 else 300)
    chooser, document = random.Random(seed), OpenDocument(TEXT, MARKDOWN, SETUP)
    for _ in range(30):
        document.edit(random_edits(document.current.source, chooser))
        version, start = document.current, chooser.randrange(len(document.current.source))
        fresh = results(OpenDocument(version.source, MARKDOWN, SETUP).current)
        shown, is_final = version.highlights_in(span := (start, start + 300))
        assert is_final or not seed % 2
        assert shown == touching(fresh[0], span) or not is_final
        if chooser.random() < 0.6:
            assert results(version) == fresh
            assert version.highlights_in(span) == (touching(fresh[0], span), True)


def test_an_old_version_may_still_be_asked():
    document = OpenDocument(TEXT, MARKDOWN, SETUP)
    old, before = document.current, results(document.current)
    document.edit([Edit(0, len(ARTICLE), "")])
    assert results(document.current) != before
    assert results(old) == before


def test_a_keystroke_reads_only_its_own_paragraph(read_runs):
    document, caret = OpenDocument(TEXT, MARKDOWN, SETUP), TEXT.index("よいでしょう") + 6
    document.current.highlights()
    read_runs.clear()
    document.edit([Edit(caret, caret, "ね")])
    document.current.highlights()
    assert [run.prose.text[:3] for run in read_runs] == ["迷った"]


def test_a_long_document_shows_its_screen_first(read_runs):
    book = "\n".join(post(number).replace("**", "") for number in range(80)) + "\n" + ARTICLE
    version, screen = OpenDocument(book, MARKDOWN, SETUP).current, (len(book) - len(ARTICLE), len(book))
    shown, is_final = version.highlights_in(screen)
    assert "副作用" in [each.phrase for each in shown]
    assert not is_final
    assert len(read_runs) < 30
    final = touching(version.highlights(), screen)
    assert version.highlights_in(screen) == (final, True)


def test_cancelled_work_is_kept(read_runs):
    def cancel_after_one_batch():
        if read_runs:
            raise CancelledError

    book = "\n".join(map(post, range(40)))
    version = OpenDocument(book, MARKDOWN, SETUP).current
    with pytest.raises(CancelledError):
        version.highlights(cancel_after_one_batch)
    first = len(read_runs)
    highlights = version.highlights()
    assert 0 < first < len(read_runs) <= 160
    assert highlights == OpenDocument(book, MARKDOWN, SETUP).current.highlights()


def test_the_lone_best_phrase_is_the_same_from_any_screen():
    filler = "今日は朝から雨でした。昼にうどんを食べて、少し昼寝をしました。\n\n" * 40
    text = f"{filler}作業の前には、バックアップを取ります。\n\n{filler}"
    version = OpenDocument(text, MARKDOWN).current
    for start in range(0, len(text), 500):
        span = start, start + 500
        assert version.highlights_in(span) == (touching(version.highlights(), span), True)
