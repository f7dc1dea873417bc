from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from benchmarks.order_drafts import UNSEEN_SHORT, short_drafts
from command_line import merihari, train, write
from drafts import DRAFTS
from extras import needs_torch
from merihari.analysis import Setup, Version
from merihari.document.blocks import Kind
from merihari.order.model import OrderModel, block_words
from merihari.order.model.evidence import DEPTH
from merihari.order.model.exchanges import both_orders
from merihari.order.model.flat_blocks import flatten
from merihari.order.model.measures import measures
from merihari.order.model.mentions import Mentions, SharedTerms
from merihari.order.model.network_input import block_input, place_input
from merihari.settings import Settings
from merihari.syntaxes import read
from merihari.training import order
from merihari.training.checkpoints import Checkpoints
from merihari.training.corpus import load
from merihari.training.order import batches
from merihari.training.order.batches import pieces_of
from merihari.training.order.examples import adjacent, distant, split_paragraphs
from merihari.training.order.short_texts import drafts, openings, variations
from merihari.training.order.stack import as_arrays
from merihari.workspace import model_files

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
LEARNT = drafts(ROOT / "data" / "order-drafts")


def flat_of(source):
    document = read(source, "markdown")
    return flatten(document, document.blocks, block_words(document.blocks))


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(order, "FOR_NETWORKS", [hyper._replace(epochs=2) for hyper in order.FOR_NETWORKS])
    for number, draft in enumerate(DRAFTS[::3]):
        write(tmp_path / "corpus" / f"author{number % 2}" / f"{number}.md", draft.source())
    return tmp_path / "corpus"


def test_trees_as_arrays_predict_what_scikit_learn_does():
    rows = np.random.default_rng(0).normal(size=(600, 5)).astype(np.float32)
    booster = HistGradientBoostingClassifier(max_iter=15, max_depth=DEPTH).fit(rows, rows[:, 0] * rows[:, 1] > 0.1)
    difference = booster.decision_function(rows) - as_arrays(booster).predict(rows)
    assert np.ptp(difference) < 1e-4


@needs_torch
def test_the_network_gives_the_same_scores_in_torch_and_numpy():
    from merihari.training.order.torch_network import TorchNetwork, as_tensors

    model, flat = model_files.load(model_files.locate("order", None), OrderModel), flat_of(DRAFTS[0].source())
    placed = SharedTerms(Mentions(flat, model.lexicon), both_orders(*adjacent(flat))[0])
    given = place_input(placed, measures(placed))
    blocks = block_input(placed.mentions, model.lexicon, given.blocks)
    served = model.networks[0]
    trained = TorchNetwork(served.weights, dropout=0)
    scores = trained.score(trained.read(as_tensors(blocks)), as_tensors(given)).scores.detach().float().numpy()
    assert scores == pytest.approx(served.score(served.read(blocks), given).scores, abs=0.1)
    assert all(np.array_equal(trained.arrays()[name], weight) for name, weight in served.weights.items())


@needs_torch
def test_a_run_that_is_stopped_and_resumed_ends_with_the_same_weights(tmp_path, monkeypatch):
    from merihari.training.order import network

    lexicon = model_files.load(model_files.locate("order", None), OrderModel).lexicon
    pieces = pieces_of(["author"], [flat_of(DRAFTS[0].source())])
    monkeypatch.setattr(network, "WORDS_IN_BATCH", pieces[0].words)
    monkeypatch.setattr(batches, "WORDS_IN_BATCH", pieces[0].words)
    monkeypatch.setattr(network, "STEPS_BETWEEN_CHECKPOINTS", 2)
    hyper = order.FOR_NETWORKS[0]._replace(epochs=3, learning_rate=0.1)
    taken = []

    def run(folder, most_steps=None):
        monkeypatch.setattr(network, "progress", lambda steps, _: taken.append(steps) or steps[:most_steps])
        return network.train_network(pieces, lexicon, hyper, 0, {}, Checkpoints(folder))

    straight, stopped, resumed = run(None), run(tmp_path, most_steps=3), run(tmp_path)
    assert taken == [range(4), range(4), range(2, 4)]
    assert not np.array_equal(stopped["place"], straight["place"])
    assert all(np.array_equal(resumed[name], straight[name]) for name in straight)


def test_splitting_makes_a_paragraph_of_each_sentence_and_leaves_lists_alone():
    flat = flat_of("雨だ。風だ。\n\n- 猫だ。犬だ。\n\n朝だ。昼だ。夜だ。\n")
    split = split_paragraphs(flat, 1, np.random.default_rng(0))
    assert split.kinds[3:-3].tolist() == [0, 0, 2, 0, 0, 0]
    assert np.diff(split.offsets)[3:-3].tolist() == [3, 3, 6, 3, 3, 3]


def test_any_two_paragraphs_come_from_one_section():
    flat = flat_of("あ。\n\nい。\n\nう。\n\n## 節\n\nえ。\n\nお。\n")
    windows = set(zip(*(column.tolist() for column in distant(flat, 200, np.random.default_rng(0))), strict=True))
    assert windows == {(2, 3, 4, 6), (2, 3, 5, 6), (2, 4, 5, 6)}


def paragraphs_of(document):
    return [block.prose[0].text for block in document.blocks if block.kind is Kind.PARAGRAPH]


def test_a_draft_is_never_begun_at_a_paragraph_that_leans_on_the_one_before():
    def beginnings(second):
        return {paragraphs_of(text)[0] for text in variations(["天気", "朝だ。", second, "傘を持つ。", "家を出る。"])}

    assert beginnings("雨が降る。") == {"朝だ。", "雨が降る。"}
    assert beginnings("しかし、暗い。") == {"朝だ。"}


def test_an_opening_is_the_sentences_before_the_first_other_block(tmp_path):
    write(tmp_path / "long.md", "# 題\n\n雨だ。風だ。\n\n雪だ。\n\n- 猫だ。\n\n朝だ。\n")
    write(tmp_path / "brief.md", "# 題\n\n雨だ。風だ。\n\n## 節\n\n雪だ。\n")
    assert list(map(paragraphs_of, openings(load([tmp_path])))) == [["雨だ。", "風だ。", "雪だ。"]]


def test_no_draft_that_is_measured_on_is_learnt_from():
    pairs = {pair for draft in (*short_drafts(UNSEEN_SHORT), *DRAFTS) for pair in pairwise(draft.paragraphs)}
    assert len(LEARNT) > 1000 and pairs.isdisjoint(pair for draft in LEARNT for pair in pairwise(draft[1:]))


@needs_torch
def test_training_is_seeded_and_its_model_serves(corpus, tmp_path):
    write(tmp_path / "drafts" / "some.txt", "\n\n".join("# " + "\n".join(draft) for draft in LEARNT[::40]))
    first, second = (
        train("order", corpus, tmp_path / name, "--drafts", tmp_path / "drafts")[1] for name in ("first", "second")
    )
    assert first.keys() == second.keys() and all(np.array_equal(first[name], second[name]) for name in first)
    setup = Setup(Settings(models=tmp_path / "first"))
    margins = [
        pair.margin
        for draft in DRAFTS[::3]
        for pair in Version.of(read(draft.source(), "markdown"), setup).order().verdicts
    ]
    assert np.mean(np.array(margins) < 0) > 0.8


def test_without_torch_the_shipped_network_is_kept_and_named(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(order, "find_spec", lambda _: None)
    said, arrays = train("order", corpus, tmp_path / "models")
    shipped = model_files.load(model_files.locate("order", None), dict)
    assert "kept the shipped network" in said
    assert np.array_equal(arrays["network1.embedding"], shipped["network1.embedding"])
    assert np.array_equal(arrays["short_network.embedding"], shipped["short_network.embedding"])
    assert not any(np.array_equal(arrays[name], shipped[name]) for name in ("svm", "traits"))


def test_too_little_text_says_how_much_is_needed(tmp_path):
    write(tmp_path / "corpus" / "one.md", DRAFTS[0].source())
    result = merihari("train", tmp_path / "corpus", "--out", tmp_path / "models")
    assert result.exit_code == 2 and "needs 40 pairs" in result.stderr
