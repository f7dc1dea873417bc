"""`merihari evaluate` on generated documents, in which the right answer is planted."""

import json
import random
import sys

import joblib
import numpy as np
import pytest

from command_line import merihari
from merihari.cli.terminal import visible
from merihari.document.prose import Mark
from merihari.syntaxes import read
from merihari.training.experiments.emphasis import without_bold
from merihari.training.experiments.order import caught_by_false_alarms
from merihari.training.experiments.report import Report, Table

THINGS = ("机", "窓", "鍋", "庭", "靴", "傘", "皿", "棚", "床", "鏡")
GROUPS = {"word", "pos", "tfidf", "sentence_tfidf", "paragraph", "title"}


def diary(chance, stressed):
    """Morning, noon and night, in each of which one washes, polishes and then wipes."""
    paragraphs = []
    for time in ("朝", "昼", "夜"):
        washed, polished, wiped = chance.sample(THINGS, 3)
        manner = "、".join(f"**{word}**" if word == stressed else word for word in ("必ず", "少し"))
        paragraphs.append(f"{time}に{washed}を洗う。{polished}を{manner}磨く。{wiped}を拭く。")
    return "# 日記\n\n" + "\n\n".join(paragraphs) + "\n"


def write(folder, count, stressed="必ず"):
    folder.mkdir(parents=True)
    chance = random.Random(folder.name)
    for number in range(count):
        (folder / f"{number}.md").write_text(diary(chance, stressed), "utf-8")
    return folder


def evaluate(*arguments):
    with joblib.parallel_config(backend="threading"):
        return merihari("evaluate", *arguments)


def figures(*arguments):
    result = evaluate(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.slow
def test_order_finds_the_planted_order_in_every_case(tmp_path):
    found = figures("order", write(tmp_path / "posts", 30), "--pairs", 60)
    assert found["methods"]["svm"] == found["sentences"]["svm"] == {"case1": 1, "case2": 1, "case3": 1}
    assert found["intervals"]["methods"]["svm"]["case2"] == [1, 1]
    assert list(found["methods"]["baseline1"]) == list(found["methods"]["baseline2"]) == ["case2", "case3"]
    assert list(found["methods"]["shipped"]) == ["case1", "case2", "case3"]
    sizes = [found["sizes"][f"paragraphs case{case}"] for case in (1, 2, 3)]
    assert [(size["train_pairs"], size["test_pairs"]) for size in sizes] == [(24, 6), (48, 12), (60, 18)]
    assert {name[4] for name in list(found["features_case1"])[:4]} == {"朝", "昼"}
    assert "a1A 朝 (noun)" in found["features_case1"]
    assert "--test" in found["notes"][0]


@pytest.mark.slow
def test_quick_prints_only_the_main_table_and_the_same_one_each_time(tmp_path):
    arguments = "order", write(tmp_path / "posts", 10), "--quick", "--test", write(tmp_path / "unseen", 12)
    found = figures(*arguments)
    assert set(found) == {"methods", "sizes", "intervals", "notes"}
    assert found["sizes"]["paragraphs case1"]["test_documents"] == 12
    assert figures(*arguments, "--cache", "kept") == figures(*arguments, "--cache", "kept") == found
    assert "1.000 [1.000, 1.000]" in evaluate(*arguments).stdout


@pytest.mark.slow
def test_emphasis_finds_the_planted_bold_and_each_authors_habit(tmp_path):
    write(tmp_path / "posts" / "firm", 12)
    write(tmp_path / "posts" / "mild", 5, stressed="少し")
    found = figures("emphasis", tmp_path / "posts")
    assert list(found["methods"]) == ["crf", "crf_marginals", "random", "tfidf", "lexrank", "shipped"]
    assert found["methods"]["crf"]["f"] == round(12 / 17, 4)  # it follows the majority
    assert list(found["sign_test"]) == ["random", "tfidf", "lexrank"]
    assert (set(found["alone"]), set(found["without"])) == ({"all", *GROUPS}, {"none", *GROUPS})
    assert found["alone"]["word"]["f"] > found["alone"]["title"]["f"]
    authors = found["authors"]
    assert [authors[name]["f"] for name in ("firm/", "mild/", "mild/ from others")] == [1, 1, 0]
    assert {row["documents"] for row in authors.values()} == {5}


@pytest.mark.slow
def test_with_a_test_folder_the_shipped_row_comes_from_it(tmp_path):
    unseen = write(tmp_path / "unseen", 6, stressed="少し")
    found = figures("emphasis", write(tmp_path / "posts", 9), "--quick", "--documents", 8, "--test", unseen)
    assert found["methods"]["crf"] == {"recall": 1, "precision": 1, "f": 1}
    assert found["sign_test"]["tfidf"] == {"wins": 8, "losses": 0, "p": pytest.approx(1 / 256)}
    assert found["test"]["crf"]["f"] == 0
    assert found["methods"]["shipped"] == found["test"]["shipped"]
    assert [size["documents"] for size in found["sizes"].values()] == [8, 6]


@pytest.mark.slow
@pytest.mark.parametrize("experiment", ["order", "emphasis"])
def test_plot_draws_a_picture(tmp_path, experiment):
    pytest.importorskip("matplotlib")
    assert evaluate(experiment, write(tmp_path / "posts", 10), "--quick", "--plot", "new/plots").exit_code == 0
    assert (tmp_path / "new/plots" / f"{experiment}.png").read_bytes().startswith(b"\x89PNG")


def test_plot_without_matplotlib_is_refused_before_any_work(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    result = evaluate("order", "missing", "--plot", "plots")
    assert (result.exit_code, result.stderr) == (2, "merihari: --plot needs matplotlib: install merihari[plot]\n")


@pytest.mark.parametrize(
    ("experiment", "count", "stressed", "message"),
    [
        ("order", 9, "", "needs at least 10 documents with two adjacent Japanese paragraphs; found 9"),
        ("emphasis", 4, "必ず", "needs at least 5 documents with 1% to 50% of their Japanese prose in bold; found 4"),
        ("emphasis", 20, "", "needs at least 5 documents with 1% to 50% of their Japanese prose in bold; found 0"),
    ],
)
def test_too_little_to_work_on_says_how_much_is_needed(tmp_path, experiment, count, stressed, message):
    write(tmp_path / "posts", count, stressed)
    result = evaluate(experiment, "posts")
    assert (result.exit_code, result.stdout, result.stderr) == (2, "", f"merihari: posts: {message}\n")


def test_a_rows_name_stays_text_in_the_terminal(capsys):
    Report([Table("authors", "Authors", {"[red]a:smile:\x1b[2J": {"documents": 1200}})]).show(visible)
    assert "[red]a:smile:\\x1b[2J 1,200" in " ".join(capsys.readouterr().out.split())


def test_the_shipped_model_is_not_shown_the_bold():
    document = without_bold(read("これは**大事な[点](a)**です。", "markdown"))
    assert set(document.blocks[0].prose[0].marks.tolist()) == {0, Mark.LINK}


def test_swaps_caught_against_false_alarms():
    # At a threshold of 3, the one published pair at -3 is flagged, and the swap of the pair at 4.
    alarms, caught = caught_by_false_alarms(np.array([4, 2, 1, -1, -3.0]))
    assert (alarms.tolist(), caught.tolist()) == ([0.2, 0.4], [0.2, 0.6])
