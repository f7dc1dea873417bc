"""Writes `COMMIT.tar.xz`: files that a release stored, and what it printed.

Run it with that release's code and the `train` extra:

    PYTHONPATH=CHECKOUT/server:CHECKOUT/tests python tests/releases/record.py COMMIT

The networks are narrowed and trained on the tests' own drafts, which keeps the archive small. The formats are the same.
"""

import json
import os
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import joblib
from merihari.emphasis.table import WordTable

from command_line import ESSAY, WRONG, merihari, write
from drafts import DRAFTS
from emphasis_texts import post
from merihari.cli import main
from merihari.emphasis.scorer import Scorer
from merihari.order.model import OrderModel
from merihari.training import order
from merihari.training.emphasis import student
from merihari.training.order import lexicon, network, short_model

RELEASE = sys.argv[1]
IS_FIRST = RELEASE == "cbb2415"
if IS_FIRST:
    from merihari.text.reader import read

    from merihari import dismissals
    from merihari import storage as model_files
    from merihari.emphasis.context import runs_of

    margins = OrderModel.margins
else:
    from merihari.emphasis.term_index import runs_of
    from merihari.order.margins import margins

    from merihari.rules.finding import Fingerprint
    from merihari.rules.paragraph_order import kept_order
    from merihari.syntaxes import read
    from merihari.workspace import dismissals, model_files

ARCHIVE = Path(__file__).resolve().with_name(f"{RELEASE}.tar.xz")
BROKEN_BOLD = "茶葉は**「ほうじ茶」**を選びます。\n"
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
    if IS_FIRST:
        every = short_model.drafts()
        short_model.drafts = lambda: every[::40]
    for number, draft in enumerate(DRAFTS[::3]):
        write(corpus / f"author{number % 2}/{number}.md", draft.source())
    for number in range(24):
        write(corpus / f"cook/{number}.md", post(number))
    make("train", corpus, "--out", "trained")
    shipped, model_files.SHIPPED = model_files.SHIPPED, Path("trained").resolve()
    make("learn", corpus / "cook", "--out", "learnt")
    model_files.SHIPPED = shipped


def statistical_margins():
    """The trained model's own, before any cue is added."""
    model = model_files.load(Path("trained/order.npz"), OrderModel)
    documents = {name: read(Path(name).read_text("utf-8"), "markdown") for name in ("recipe.md", "story.md")}
    return {name: sorted(margins(model, document).items()) for name, document in documents.items()}


def word_chances():
    """Each emphasis model's own, before any phrase is chosen."""
    text = Path("recipe.md").read_text("utf-8") + Path("story.md").read_text("utf-8")
    table = WordTable.of(runs_of(read(text, "markdown")))
    scorers = {name: model_files.load(Path(name, "emphasis.npz"), Scorer) for name in ("trained", "learnt")}
    return {name: scorer.chances(table).round(7).tolist() for name, scorer in scorers.items()}


def make_drafts():
    for name in ("tea.md", "kept/tea.md", "settings/old/tea.md", "project/tea.md"):
        write(name, WRONG)
    for name in ("essay.md", "kept/essay.md"):
        write(name, ESSAY)
    write("recipe.md", post(99).replace("**", ""))
    write("story.md", DRAFTS[1].source())


def make_settings():
    settings = (
        'exclude = ["old/"]\nmodels = "../learnt"\n[order]\nenabled = true\nsensitivity = "low"\n'
        '[emphasis]\nenabled = true\namount = "high"\nnotation = "aozora"\n'
    )
    write("settings/merihari.toml", settings if IS_FIRST else f"{settings}[rules]\nbroken-bold = false\n")
    write("project/pyproject.toml", "[tool.merihari]\norder.enabled = false\n")


def make_dismissals():
    kept, tea = Path("kept").resolve(), read(WRONG, "markdown")
    dismissals.mute_phrase(kept / "essay.md", kept, "冷却期間")
    if IS_FIRST:
        dismissals.keep_order(kept / "tea.md", kept, tea, 2)
        return
    write("bold.md", BROKEN_BOLD)
    write("kept/bold.md", BROKEN_BOLD)
    broken = Fingerprint.of("broken-bold", "**「ほうじ茶」**")
    dismissals.dismiss(kept / "tea.md", kept, [kept_order(tea, 2, 3), broken])


def anonymous(entry):
    return entry.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    os.environ["LC_ALL"] = "C"
    with TemporaryDirectory() as folder, TemporaryDirectory() as corpus, joblib.parallel_config("sequential"):
        os.chdir(folder)
        make_drafts()
        make_settings()
        make_dismissals()
        make_models(Path(corpus))
        lines = {line: run(line) for line in LINES}
        said = {"options": dict(options(main)), "lines": lines, "margins": statistical_margins()}
        write("said.json", json.dumps(said | {"chances": word_chances()}))
        with tarfile.open(ARCHIVE, "w:xz") as archive:
            archive.add(".", filter=anonymous)
