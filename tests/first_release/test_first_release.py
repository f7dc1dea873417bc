"""What the first release made still opens, and programs that were written against it still work."""

import json
import re
import tarfile
from dataclasses import asdict
from pathlib import Path

import click
import pytest
from lsprotocol import types

from catalogue import commands
from command_line import ESSAY, FIRST, LAST, NEXT, OPENING, RIGHT, WRONG, merihari
from lsp.harness import started
from merihari import analyze
from merihari.settings import EmphasisSettings, OrderSettings
from merihari.workspace import dismissals
from merihari.workspace.configuration import find_settings

ARCHIVE = Path(__file__).with_name("recorded.tar.xz")
with tarfile.open(ARCHIVE) as recorded:
    SAID = json.load(recorded.extractfile("./said.json"))


@pytest.fixture(autouse=True)
def among_its_files(tmp_path, monkeypatch):
    with tarfile.open(ARCHIVE) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LC_ALL", "C")


def then_and_now(line):
    return SAID["lines"][line]["output"], merihari(*line.split()).stdout


def json_then_and_now(line):
    parts = str.splitlines if line.startswith("score") else lambda output: [output]
    return [list(map(json.loads, parts(output))) for output in then_and_now(line)]


def shape(value, path=""):
    """The path and the type of everything in a JSON value."""
    children = (
        value.items() if isinstance(value, dict) else [("*", each) for each in value] if type(value) is list else ()
    )
    return {(path, type(value).__name__)}.union(*(shape(child, f"{path}/{key}") for key, child in children))


def test_every_command_flag_and_choice_is_still_there():
    present = {" ".join(words): command for words, command in commands()}
    for name, flags in SAID["options"].items():
        options = [each for each in present[name].params if isinstance(each, click.Option)]
        kinds = {flag: each.type for each in options for flag in (*each.opts, *each.secondary_opts)}
        for flag, choices in flags.items():
            assert set(choices) <= set(map(str, getattr(kinds[flag], "choices", ()))), (name, flag)


@pytest.mark.parametrize("line", SAID["lines"])
def test_each_command_line_exits_as_it_did(line):
    assert merihari(*line.split()).exit_code == SAID["lines"][line]["status"]


@pytest.mark.parametrize("line", [line for line in SAID["lines"] if re.search("json|sarif|score", line)])
def test_every_json_key_is_still_there_with_its_type(line):
    then, now = json_then_and_now(line)
    assert shape(then) <= shape(now)


@pytest.mark.parametrize("line", ["check tea.md", "check --diff tea.md", "check --format github tea.md"])
def test_text_output_differs_at_most_in_the_wording_of_a_reason(line):
    then, now = (re.sub("“.*”", "REASON", output) for output in then_and_now(line))
    assert now == then != ""


def test_a_finding_is_where_it_was_and_exchanging_its_spans_still_mends_the_text():
    runs = json_then_and_now("check --format json --emphasis --amount high tea.md essay.md")
    (then,), (now,) = (run[0]["files"][0]["findings"] for run in runs)
    assert now | {"margin": 0, "message": ""} == then | {"margin": 0, "message": ""}
    (a, b), (c, d) = now["first"], now["second"]
    assert WRONG[:a] + WRONG[c:d] + WRONG[b:c] + WRONG[a:b] + WRONG[d:] == RIGHT


@pytest.mark.parametrize("line", [line for line in SAID["lines"] if "--models" in line])
def test_its_trained_and_learnt_models_score_words_as_they_did(line):
    for then, now in zip(*json_then_and_now(line), strict=True):
        assert [word[:2] for word in now["words"]] == [word[:2] for word in then["words"]]
        assert [word[2] for word in now["words"]] == pytest.approx([word[2] for word in then["words"]], abs=1e-3)


def test_its_learnt_model_still_has_the_writers_habit():
    text, (_, (now,)) = Path("recipe.md").read_text("utf-8"), json_then_and_now("score --models learnt recipe.md")
    assert {text[start:end][-2:] for start, end in now["emphasis"]} == {"分間"}


def test_its_trained_model_gives_the_margins_that_it_gave():
    for then, now in zip(*json_then_and_now("score --models trained recipe.md story.md"), strict=True):
        assert now["pairs"] == [pair | {"margin": pytest.approx(pair["margin"], abs=0.01)} for pair in then["pairs"]]


def test_its_dismissals_hold_and_it_can_read_them_after_another():
    assert "[paragraph-order]" not in merihari("check", "kept").stdout
    assert "**冷却期間**" in merihari("emphasize", "--amount", "high", "essay.md").stdout
    assert "**冷却期間**" not in merihari("emphasize", "--amount", "high", "kept/essay.md").stdout
    store = Path("kept", dismissals.FILE_NAME)
    before = json.loads(store.read_bytes())
    dismissals.mute_phrase(Path("kept/essay.md"), None, "散歩")
    assert json.loads(store.read_bytes()) == before | {"muted_phrases": ["冷却期間", "散歩"]}


def test_its_settings_mean_what_they_meant(tmp_path):
    settings = find_settings(Path("settings/a.md"))
    assert (settings.order, settings.emphasis) == (OrderSettings(True, "low"), EmphasisSettings(True, "high", "aozora"))
    assert (settings.models.resolve(), settings.exclude) == (tmp_path.resolve() / "learnt", ("old/",))
    assert not find_settings(Path("project/tea.md")).order.enabled


def test_analyze_still_returns_what_score_prints():
    then, now = json_then_and_now("score tea.md essay.md")
    for text, earlier, printed in zip((WRONG, ESSAY), then, now, strict=True):
        analysis = json.loads(json.dumps(asdict(analyze(text, syntax="markdown"))))
        assert {"path": printed["path"], **analysis} == printed
        assert [(*pair["first"], *pair["second"], pair["flagged"]) for pair in analysis["pairs"]] == [
            (*pair["first"], *pair["second"], pair["flagged"]) for pair in earlier["pairs"]
        ]
    assert [pair.flagged for pair in analyze(f"{NEXT}\n{FIRST}\n", syntax="plain").pairs] == [True]


async def test_each_lsp_command_takes_the_arguments_that_it_took(tmp_path):
    """A URI, the stamp from any code action, and a span."""

    def span(first, last):
        return WRONG.index(first), WRONG.index(last) + len(last)

    async with started(tmp_path) as editor:

        async def run(name, text, start, end):
            assert f"merihari.{name}" in editor.offered.execute_command_provider.commands
            tab = editor.open(text, f"{name}.md")
            await tab.diagnostics()
            stamp = (await tab.actions(text.index("。")))[0].command.arguments[1]
            params = types.ExecuteCommandParams(f"merihari.{name}", [tab.uri, stamp, start, end])
            await editor.client.workspace_execute_command_async(params)
            return tab

        assert (await run("swap", WRONG, *span(NEXT, FIRST))).text == RIGHT
        assert (await run("swapWithNext", WRONG, *span(NEXT, NEXT))).text == RIGHT
        assert (await run("swapWithPrevious", WRONG, *span(FIRST, FIRST))).text == RIGHT
        assert (await run("reorder", WRONG, *span(OPENING, LAST))).text == RIGHT
        assert (await run("emphasize", ESSAY, 0, len(ESSAY))).text == merihari("emphasize", "essay.md").stdout != ESSAY
        await (await run("keepOrder", WRONG, *span(NEXT, FIRST))).diagnostics(0)
        start, end = analyze(ESSAY).emphasis[0]
        await run("mutePhrase", ESSAY, start, end)
        stored = json.loads(Path(dismissals.FILE_NAME).read_bytes())
        assert stored == {"version": 1, "keep_order": [[NEXT, FIRST]], "muted_phrases": [ESSAY[start:end]]}
        kinds = {"quickfix", "refactor.move.previous", "refactor.move.next", "refactor.move.passage"}
        kinds |= {"refactor.rewrite.emphasize.phrase", "refactor.rewrite.emphasize.all", "refactor.rewrite.mute"}
        assert kinds <= set(editor.offered.code_action_provider.code_action_kinds)
