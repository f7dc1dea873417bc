"""`check --fix`: the writer answers for each swap, and only then is the file saved."""

import sys
import unicodedata
from collections.abc import Sequence

import click

from merihari import dismissals
from merihari.cli.checked import Checked
from merihari.cli.folders import repository_of
from merihari.cli.formats.text import show_finding
from merihari.cli.run import Run
from merihari.cli.sources import Source
from merihari.cli.terminal import counted, say, visible
from merihari.errors import MerihariError
from merihari.files import save_edits
from merihari.messages import Language, Message
from merihari.text.edits import swap

_QUESTION = Message(
    "入れ替えますか？ y 入れ替える / n そのまま / k この順序を保ち今後は指摘しない / q 終了 [n]",
    "Swap them? y yes / n no / k keep this order and stop asking / q quit [n]",
)
_COLUMNS_SHOWN = 1200


def require_terminal(paths: Sequence[str]) -> None:
    if any(Source(path).is_stream() for path in paths):
        raise MerihariError("--fix needs a file to save; use --diff with standard input")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise MerihariError("--fix asks about each swap, so it needs a terminal; --diff prints the swaps as a patch")


def fix_interactively(run: Run) -> int:
    """How many findings were settled, by a saved swap or by keeping the order."""
    settled = 0
    for checked in run:
        answers = _review(checked, run.language)
        for settle, answer in ((_keep, "k"), (_swap, "y")):
            blocks = [block for block, given in answers.items() if given == answer]
            try:
                if blocks:
                    say(settle(checked, blocks).text(run.language))
                    settled += len(blocks)
            except MerihariError as error:
                run.fail(str(error))
        if "q" in answers.values():
            break
    return settled


def _review(checked: Checked, language: Language) -> dict[int, str]:
    answers = {}
    for finding in checked.findings:
        show_finding(checked, finding, language, _COLUMNS_SHOWN)
        answers[finding.block] = click.prompt(_QUESTION.text(language), "n", show_default=False, value_proc=_answer)
        say()
        if answers[finding.block] == "q":
            break
    return answers


def _answer(typed: str) -> str:
    # With a Japanese input method on, the letter comes full-width.
    word = unicodedata.normalize("NFKC", typed).strip().lower()
    if word not in ("y", "yes", "n", "no", "k", "keep", "q", "quit"):
        raise click.UsageError("y / n / k / q")
    return word[0]


def _swap(checked: Checked, blocks: Sequence[int]) -> Message:
    save_edits(checked.source.path, checked.saved, [edit for block in blocks for edit in swap(checked.document, block)])
    name, count = visible(checked.source.name), len(blocks)
    return Message(f"{count} 組を入れ替えて保存しました: {name}", f"Swapped {counted(count, 'pair')} in {name}")


def _keep(checked: Checked, blocks: Sequence[int]) -> Message:
    path, count = checked.source.path, len(blocks)
    for block in blocks:
        dismissals.keep_order(path, repository_of(path), checked.document, block)
    store = dismissals.FILE_NAME
    return Message(f"{count} 組の順序を {store} に記録しました", f"Noted {counted(count, 'pair')} to keep in {store}")
