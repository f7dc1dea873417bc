"""The shipped model, on what any retraining must keep."""

import numpy as np
import pytest

from emphasis_texts import ARTICLE, post, table_of
from merihari.document import cache
from merihari.emphasis.model import EmphasisModel, HighlightOptions
from merihari.emphasis.scorer import Scorer
from merihari.errors import CancelledError, ModelError
from merihari.syntaxes import read
from merihari.workspace import model_files

ARRAYS = model_files.load(model_files.locate("emphasis", None), dict)
MODEL = EmphasisModel(ARRAYS)


def phrases(text, *arguments, syntax="markdown", **options):
    return [
        highlight.phrase for highlight in MODEL.highlights(read(text, syntax), HighlightOptions(*arguments, **options))
    ]


def test_a_defined_term_is_highlighted_once_with_a_reason():
    (found,) = [each for each in MODEL.highlights(read(ARTICLE, "markdown")) if each.phrase == "純粋関数"]
    assert ARTICLE[found.start : found.end + 5] == "純粋関数と呼びます"
    assert "statistical" not in found.reason


@pytest.mark.parametrize(
    "note",
    [
        "先週、発表の練習をしました。\n\n資料は十分でしたが、時間が足りませんでした。\n\n"
        "大切なのは、伝えたいことを一つに絞ることです。\n",
        "昨日、共有フォルダの資料が消えてしまいました。\n\n幸い、先月の控えから戻せました。\n\n"
        "作業の前には、必ずバックアップを取ってください。\n",
        "朝は時間がなく、よく忘れ物をしていました。\n\nそこで、前の晩に鞄の中身をそろえるようにしました。\n\n"
        "つまり、忘れ物は注意力ではなく仕組みで防ぐべきなのです。\n",
    ],
)
def test_a_short_note_with_a_clear_point_gets_a_highlight_on_it(note):
    assert any(phrase in note.split("\n\n")[-1] for phrase in phrases(note))


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nothing here is Japanese.\n",
        "# 重要な見出しと呼びます\n\n```\nこれを純粋関数と呼びます。\n```\n",
        "こんにちは。\n\nお元気ですか。\n\nそれでは、また。\n",
        "いつもお世話になっております。\n\n資料を受け取りました。ありがとうございました。\n\nよろしくお願いいたします。\n",
        "今日は朝から雨でした。\n\n昼にうどんを食べて、少し昼寝をしました。\n\n夕方には晴れたので、散歩に出ました。\n",
    ],
)
def test_nothing_to_stress(text):
    assert phrases(text) == []


@pytest.mark.parametrize("prefix", ["- ", "> ", "1. "])
def test_lists_and_quotes_are_highlighted(prefix):
    assert "純粋関数" in phrases(f"{prefix}同じ入力に対して常に同じ結果を返す関数を純粋関数と呼びます。\n")


def test_a_greater_amount_shows_more():
    text = ARTICLE + post(1).replace("**", "")
    low, normal, high = (set(phrases(text, amount)) for amount in ("low", "normal", "high"))
    assert low <= normal <= high
    assert low != high


def test_once_applied_nothing_more_is_suggested():
    text = ARTICLE
    for found in reversed(MODEL.highlights(read(text, "markdown"))):
        text = f"{text[: found.start]}**{found.phrase}**{text[found.end :]}"
    assert text != ARTICLE
    assert phrases(text) == []


def test_muting_a_phrase_changes_no_other():
    assert phrases(ARTICLE, muted=frozenset({"純粋関数"})) == [each for each in phrases(ARTICLE) if each != "純粋関数"]


def test_silenced_blocks_get_none():
    assert phrases(ARTICLE, silenced=frozenset(range(100))) == []


def test_word_scores_cover_the_prose_and_nothing_else():
    text = "# 見出し\n\n𠮷野家で `code` を**書き**ます。\n\n- 箇条書きです。\n"
    scores = MODEL.word_scores(read(text, "markdown"))
    assert "".join(text[start:end] for start, end, _ in scores) == "𠮷野家でを書きます。箇条書きです。"
    assert all(0 <= score <= 1 for _, _, score in scores)


def test_scores_do_not_depend_on_the_batch():
    table, scorer = table_of(ARTICLE * 5), Scorer(ARRAYS)
    alone = np.concatenate([scorer.chances(piece) for piece in table.pieces(1)])
    assert np.array_equal(scorer.chances(table), alone)


def test_the_cache_is_bounded(monkeypatch):
    monkeypatch.setattr(cache, "_SPARE_CHARACTERS", 400)
    monkeypatch.setattr(cache.Caches, "room", 0)
    model, caches = EmphasisModel(ARRAYS), cache.Caches()
    with caches.in_use():
        for number in range(60):
            model.highlights(read(f"これは{number}番目の下書きです。", "plain"))
    assert 0 < len(caches[model]) < 10


def test_it_can_be_cancelled():
    def cancel():
        raise CancelledError

    with pytest.raises(CancelledError):
        EmphasisModel(ARRAYS).highlights(read(ARTICLE, "markdown"), checkpoint=cancel)


def test_a_sentence_longer_than_the_models_read_at_once():
    text = "".join(f"第{number}の方式を「分割統治{number}」と呼び、" for number in range(300)) + "終わります。"
    found = MODEL.highlights(read(text, "plain"))
    assert found
    assert all(text[each.start : each.end] == each.phrase for each in found)


@pytest.mark.parametrize(
    "name", ["amounts", "output", "network_kernel0", "network_words", "idf_steps", "crf_pos_weights"]
)
@pytest.mark.parametrize(
    "damage", [lambda array: array[:-1], lambda array: array * np.nan, lambda array: array.astype(str)]
)
def test_a_damaged_model_is_refused_when_loaded(tmp_path, name, damage):
    np.savez(tmp_path / "emphasis.npz", **{**ARRAYS, name: damage(ARRAYS[name])})
    with pytest.raises(ModelError, match="damaged"):
        model_files.load(tmp_path / "emphasis.npz", EmphasisModel)
