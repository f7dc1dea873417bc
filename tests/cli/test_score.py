import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from command_line import ESSAY, SAVERS, WRONG, merihari, write
from editing import keep_order
from merihari import analyze
from merihari.syntaxes import read


def scores(*arguments, **options):
    return [json.loads(line) for line in merihari("score", *arguments, **options).stdout.splitlines()]


def expected(path, text, syntax="markdown"):
    return json.loads(json.dumps({"path": path, **asdict(analyze(text, syntax=syntax))}))


def test_it_prints_what_analyze_returns_under_the_name_as_given():
    write("a.md", WRONG)
    write("b.txt", ESSAY)
    printed = scores("./a.md", "b.txt", "-", "./a.md", stdin=ESSAY.encode())
    first = expected("./a.md", WRONG)
    assert printed == [first, expected("b.txt", ESSAY, "plain"), expected("-", ESSAY), first]
    assert list(first) == ["path", "pairs", "words", "emphasis"]
    assert [pair["flagged"] for pair in first["pairs"]] == [False, True, False]


@pytest.mark.parametrize("saver", SAVERS)
def test_every_encoding_scores_alike(saver):
    text = ESSAY.replace("髙", "高").replace("\n", "\r\n")
    assert scores(write("a.md", SAVERS[saver](text))) == [expected("a.md", text)]


def test_settings_and_dismissals_do_not_apply():
    write("merihari.toml", 'order.enabled = false\nemphasis.enabled = false\nexclude = ["*"]')
    keep_order(write("a.md", WRONG), None, read(WRONG, "markdown"), 2)
    assert scores("a.md") == [expected("a.md", WRONG)]


def test_a_bad_file_is_named_and_the_rest_are_scored():
    Path("folder").mkdir()
    result = merihari("score", "gone.md", "folder", write("a.md", ""))
    assert result.exit_code == 2
    assert [line.split(": ")[1] for line in result.stderr.splitlines()] == ["gone.md", "folder"]
    assert json.loads(result.stdout) == {"path": "a.md", "pairs": [], "words": [], "emphasis": []}


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (
            ["score", "a.md"],
            "rich pygls joblib sklearn scipy torch filelock pathspec multiprocessing merihari.training",
        ),
        (["--help"], "numpy sudachipy"),
    ],
)
def test_only_what_is_needed_is_imported(arguments, unwanted):
    write("a.md", ESSAY)
    script = f"import sys; from merihari.cli import main; main({arguments}, standalone_mode=False); print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()[-1].split()
    assert "click" in imported
    assert set(imported).isdisjoint(unwanted.split())
