"""What each release stored still opens whole, and what its docs showed to scripts still works."""

import json
import re
import tarfile
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np
import pytest

from catalogue import commands
from command_line import ESSAY, RIGHT, WRONG, merihari
from emphasis_texts import table_of
from lsp.harness import started
from merihari import analyze
from merihari.emphasis.scorer import Scorer
from merihari.order.model import OrderModel
from merihari.settings import EmphasisSettings, OrderSettings
from merihari.syntaxes import read
from merihari.workspace import dismissals, model_files
from merihari.workspace.configuration import find_settings

FIRST_RELEASE, SECOND_RELEASE = "cbb2415", "b4996e5"


@pytest.fixture(params=[FIRST_RELEASE, SECOND_RELEASE])
def release(request, tmp_path, monkeypatch):
    """The test runs among the files that `record.py` had this release write."""
    with tarfile.open(Path(__file__).with_name(f"{request.param}.tar.xz")) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4
        archive.extractall(tmp_path)
    for model in tmp_path.glob("*/*.npz"):
        model.touch()  # a loaded model is known by its path and time, which the two archives share
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C")
    return request.param


@pytest.fixture
def said(release):
    return json.loads(Path("said.json").read_bytes())


def json_then_and_now(said, line):
    outputs = said["lines"][line]["output"], merihari(*line.split()).stdout
    parts = str.splitlines if line.startswith("score") else lambda output: [output]
    return [list(map(json.loads, parts(output))) for output in outputs]


def shape(value, path=""):
    """The path and the type of everything in a JSON value."""
    found = {(path, type(value).__name__)}
    if isinstance(value, dict):
        return found.union(*(shape(child, f"{path}/{key}") for key, child in value.items()))
    if isinstance(value, list):
        return found.union(*(shape(child, f"{path}/*") for child in value))
    return found


def codes(path):
    report = json.loads(merihari("check", "--format", "json", path).stdout)
    return [each["code"] for each in report["files"][0]["diagnostics"]]


@pytest.mark.parametrize("name", ["trained", "learnt"])
def test_its_emphasis_models_give_each_word_the_chances_that_they_gave(said, name):
    text = Path("recipe.md").read_text("utf-8") + Path("story.md").read_text("utf-8")
    chances = model_files.load(Path(name, "emphasis.npz"), Scorer).chances(table_of(text))
    assert chances == pytest.approx(np.array(said["chances"][name]), abs=1e-6)


def test_its_learnt_model_highlights_the_writers_habit(release, said):
    (then,), (now,) = json_then_and_now(said, "score --models learnt recipe.md")
    assert [word[:2] for word in now["words"]] == [word[:2] for word in then["words"]]
    text = Path("recipe.md").read_text("utf-8")
    assert any(text[start:end].endswith("分間") for start, end in now["emphasis"])
    # The second release's weights for cues, which are dropped, held that habit down.
    assert release == SECOND_RELEASE or now["emphasis"] == then["emphasis"]


def test_its_order_model_gives_the_margins_that_it_gave(said):
    model = model_files.load(Path("trained/order.npz"), OrderModel)
    for name, pairs in said["margins"].items():
        firsts, margins = zip(*pairs, strict=True)
        document = read(Path(name).read_text("utf-8"), "markdown")
        assert model.margins(document, firsts) == pytest.approx(margins, abs=0.01)


@pytest.mark.parametrize("name", ["order", "emphasis"])
def test_its_models_load_with_what_they_stored_and_with_every_array_of_todays(release, name):
    stored = np.load(f"trained/{name}.npz")
    loaded = model_files.load(Path(f"trained/{name}.npz"), dict)
    unused = {"cue_weights"} if name == "emphasis" else set()
    assert set(loaded) - unused == set(model_files.load(model_files.locate(name, None), dict))
    assert all(np.array_equal(loaded[key], array) for key, array in stored.items())


def test_its_dismissals_hold_before_and_after_another_is_added(release):
    store = Path("kept", dismissals.FILE_NAME)
    before = json.loads(store.read_bytes())
    assert before["version"] == (1 if release == FIRST_RELEASE else 2)
    assert codes("tea.md") == ["paragraph-order"]
    assert codes("kept/tea.md") == []
    assert "**冷却期間**" in merihari("emphasize", "--amount", "high", "essay.md").stdout
    assert "**冷却期間**" not in merihari("emphasize", "--amount", "high", "kept/essay.md").stdout
    if release == SECOND_RELEASE:
        assert codes("bold.md") == ["broken-bold"]
        assert codes("kept/bold.md") == []

    dismissals.mute_phrase(Path("kept/essay.md"), None, "散歩")
    after = json.loads(store.read_bytes())
    assert after == {"findings": []} | before | {"version": 2, "muted_phrases": ["冷却期間", "散歩"]}


def test_its_settings_mean_what_they_meant(release, tmp_path):
    settings = find_settings(Path("settings/a.md"))
    assert (settings.order, settings.emphasis) == (OrderSettings(True, "low"), EmphasisSettings(True, "high", "aozora"))
    assert (settings.models.resolve(), settings.exclude) == (tmp_path.resolve() / "learnt", ("old/",))
    assert settings.rules_off == (set() if release == FIRST_RELEASE else {"broken-bold"})
    assert not find_settings(Path("project/tea.md")).order.enabled


def test_every_command_flag_and_choice_is_still_there(said):
    present = {" ".join(words): command for words, command in commands()}
    for name, flags in said["options"].items():
        options = [each for each in present[name].params if isinstance(each, click.Option)]
        kinds = {flag: each.type for each in options for flag in (*each.opts, *each.secondary_opts)}
        for flag, choices in flags.items():
            assert set(choices) <= set(map(str, getattr(kinds[flag], "choices", ()))), (name, flag)


def test_each_command_line_exits_as_it_did(said):
    statuses = {line: merihari(*line.split()).exit_code for line in said["lines"]}
    assert statuses == {line: then["status"] for line, then in said["lines"].items()}


def test_every_json_key_is_still_there_with_its_type(said):
    for line in filter(re.compile("json|sarif|score").search, said["lines"]):
        then, now = json_then_and_now(said, line)
        assert shape(then) <= shape(now), line


def test_a_patch_is_the_same(said):
    assert merihari("check", "--diff", "tea.md").stdout == said["lines"]["check --diff tea.md"]["output"] != ""


def test_exchanging_the_spans_of_a_finding_mends_the_text(release):
    (finding,) = json.loads(merihari("check", "--format", "json", "tea.md").stdout)["files"][0]["findings"]
    (a, b), (c, d) = finding["first"], finding["second"]
    assert WRONG[:a] + WRONG[c:d] + WRONG[b:c] + WRONG[a:b] + WRONG[d:] == RIGHT


def test_analyze_returns_what_score_prints_for_the_same_pairs(said):
    then, now = json_then_and_now(said, "score tea.md essay.md")
    for text, earlier, printed in zip((WRONG, ESSAY), then, now, strict=True):
        analysis = json.loads(json.dumps(asdict(analyze(text, syntax="markdown"))))
        assert {"path": printed["path"], **analysis} == printed
        spans = [[(pair["first"], pair["second"]) for pair in each["pairs"]] for each in (earlier, printed)]
        assert spans[0] == spans[1]


async def test_every_kind_of_action_that_a_key_may_be_bound_to_is_still_offered(tmp_path):
    moves = {f"refactor.move.{name}" for name in ("previous", "next", "place", "passage")}
    rewrites = ("break", "emphasize.phrase", "emphasize.all", "emphasize.selection", "mute")
    async with started(tmp_path) as editor:
        offered = set(editor.offered.code_action_provider.code_action_kinds)
    assert {"quickfix", *moves, *(f"refactor.rewrite.{name}" for name in rewrites)} <= offered
