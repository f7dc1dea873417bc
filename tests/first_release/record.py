"""Writes `recorded.tar.xz`: files that the first release made, and what it said.

Run it with that release's code, commit cbb2415, and the `train` extra:

    PYTHONPATH=CHECKOUT/server:CHECKOUT/tests python tests/first_release/record.py

The networks are narrowed and trained on the tests' own drafts, which keeps the archive small. The formats are the same.
"""

import json
import os
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import joblib
from merihari.text.reader import read

from command_line import ESSAY, WRONG, merihari, write
from drafts import DRAFTS
from emphasis_texts import post
from merihari import dismissals, storage
from merihari.cli import main
from merihari.training import order
from merihari.training.emphasis import student
from merihari.training.order import lexicon, network, short_model

ARCHIVE = Path(__file__).resolve().with_name("recorded.tar.xz")
LINES = [
    "check tea.md",
    "check --strict tea.md",
    "check --strict essay.md",
    "check --strict --sensitivity low --syntax markdown tea.md",
    "check --strict kept",
    "check --strict settings",
    "check --strict project",
    "check tea.md gone.md",
    "check --diff tea.md",
    "check --format github tea.md",
    "check --format json --emphasis --amount high tea.md essay.md",
    "check --format json --emphasis kept",
    "check --format sarif --no-emphasis tea.md",
    "check --format html tea.md",
    "emphasize --amount high essay.md",
    "emphasize --syntax plain --notation aozora essay.md",
    "score tea.md essay.md",
    "score --models trained recipe.md story.md",
    "score --models learnt recipe.md",
]


def run(line):
    result = merihari(*line.split())
    return {"status": result.exit_code, "output": result.stdout}


def make(*arguments):
    result = merihari(*arguments)
    assert result.exit_code == 0, result.output


def options(command, words=()):
    """The choices of each flag of each command."""
    choices = {
        flag: [str(choice) for choice in getattr(each.type, "choices", ())]
        for each in command.params
        if isinstance(each, click.Option)
        for flag in (*each.opts, *each.secondary_opts)
    }
    yield " ".join(words), choices
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from options(command.get_command(context, name), (*words, name))


def make_models(corpus):
    student.WIDTH = network.WIDTH = lexicon.TOPIC_SIZE = 4
    network.BLOCK = network.JOIN = network.TERM = network.PLACE = network.HIDDEN = 8
    order.REGIMENS = [regimen._replace(epochs=6) for regimen in order.REGIMENS]
    every = short_model.drafts()
    short_model.drafts = lambda: every[::40]
    for number, draft in enumerate(DRAFTS[::3]):
        write(corpus / f"author{number % 2}/{number}.md", draft.source())
    for number in range(24):
        write(corpus / f"cook/{number}.md", post(number))
    make("train", corpus, "--out", "trained")
    shipped, storage.SHIPPED = storage.SHIPPED, Path("trained").resolve()
    make("learn", corpus / "cook", "--out", "learnt")
    storage.SHIPPED = shipped


def make_drafts():
    for name in ("tea.md", "kept/tea.md", "settings/old/tea.md", "project/tea.md"):
        write(name, WRONG)
    for name in ("essay.md", "kept/essay.md"):
        write(name, ESSAY)
    write("recipe.md", post(99).replace("**", ""))
    write("story.md", DRAFTS[1].source())
    write(
        "settings/merihari.toml",
        'exclude = ["old/"]\nmodels = "../learnt"\n[order]\nenabled = true\nsensitivity = "low"\n'
        '[emphasis]\nenabled = true\namount = "high"\nnotation = "aozora"\n',
    )
    write("project/pyproject.toml", "[tool.merihari]\norder.enabled = false\n")
    kept = Path("kept").resolve()
    dismissals.keep_order(kept / "tea.md", kept, read(WRONG, "markdown"), 2)
    dismissals.mute_phrase(kept / "essay.md", kept, "冷却期間")


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    os.environ["LC_ALL"] = "C"
    with TemporaryDirectory() as folder, TemporaryDirectory() as corpus, joblib.parallel_config("sequential"):
        os.chdir(folder)
        make_drafts()
        make_models(Path(corpus))
        write("said.json", json.dumps({"options": dict(options(main)), "lines": {line: run(line) for line in LINES}}))
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            archive.add(".", filter=anonymous)
