"""Merihari's speed and memory beside their references, as the tables of docs/speed.md. Needs Linux and npm.

python benchmarks/speed.py FOLDER
"""

import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click

from merihari.lsp.scheduler import TYPING_PAUSE
from merihari.workspace.dismissals import FILE_NAME
from speed_client import ENVIRONMENT, MERIHARI, Server, cap_memory
from speed_references import manuscript, seconds, sudachi_pass, textlint

NOTE, SHORT, LONG, BOOK = 3_000, 10_000, 100_000, 1_000_000
RUNS = 5
URI = "untitled:draft"
SENTENCE = "この点は、後の章で改めて詳しく説明します。"
HOSTILE = {
    "A 300,000-character sentence": ("雨が降り風が吹いて" * 40_000)[:299_999] + "。",
    "9,000 × ㍿": "この" + "㍿" * 9_000 + "です。",
    "30,000 × `**あ`": "**あ" * 30_000,
    "5,000 nested quotes": ">" * 5_000 + "深い。",
    "2,000,001 characters": "あ" * 2_000_001,
}

Row = Sequence[str]


def targets(text: str, scratch: Path) -> Iterator[Row]:
    yield "With every rule on", "Merihari", "Reference", "Ratio", "Target", "Met"
    short, long, book = (_session(text[:length]) for length in (SHORT, LONG, BOOK))
    sudachi, lesser = sudachi_pass(text[:LONG]), f"{LONG:,} characters"
    yield _ratio(f"Keystroke to all fresh highlights, {lesser}", long.all_highlights, "Sudachi", sudachi, 0.06)
    yield _ratio("Keystroke to fresh highlights on screen, a million", book.screen, lesser, long.screen, 3)
    yield _ratio("The same for fresh findings, after the pause", book.findings, lesser, long.findings, 3)
    yield _ratio("Opening to first highlights on screen, a million", book.opening, f"{SHORT:,}", short.opening, 5)
    for length, target in ((SHORT, 0.8), (LONG, 1.0)):
        path = scratch / f"{length}.md"
        path.write_text(text[:length], "utf-8")
        # In turns, so that a busy moment costs both alike. The first round warms the disk cache.
        rounds = [(_check(path, "--emphasis"), _process(textlint(path))) for _ in range(RUNS + 1)]
        ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
        yield _ratio(f"`check --emphasis`, {length:,} characters", ours, "textlint", theirs, target)
    for name, memory, most in ((lesser, long.open, 130), ("a million", book.open, 300)):
        yield f"Server memory with {name} open", f"{memory:.0f} MB", "", "", f"{most} MB", _met(memory <= most)
    yield "The same once the million is closed", f"{book.closed:.0f} MB", "", "", "", ""
    for name, (few, many) in _tenfold(text, scratch):
        yield _ratio(f"`check` with ten times the {name}", many, "a tenth", few, 12)


class Session(NamedTuple):
    """Median seconds, and megabytes."""

    opening: float
    screen: float
    all_highlights: float
    findings: float
    open: float
    closed: float


def _session(text: str) -> Session:
    """Opens the text, and types a sentence into each of six paragraphs."""
    lines, openings = random.Random(0).sample(_paragraph_lines(text), 6), []
    on_screen, everywhere, findings = [], [], []
    with Server() as server:
        server.open("untitled:first", SENTENCE)  # so that the models are loaded
        server.await_diagnostics("untitled:first")
        for run in range(RUNS):
            if run:
                server.close(URI)
                time.sleep(1)
            openings.append(seconds(lambda: (server.open(URI, text), server.tokens_around(URI, 0))))
        # A book's first findings come in steps, but its outline waits for them all.
        server.request("merihari/outline", {"uri": URI})
        for number, line in enumerate(lines):
            for column, character in enumerate(SENTENCE):
                start = time.perf_counter()
                server.edit(URI, line, column, column, character)
                if number % 2:
                    server.tokens(URI)
                else:
                    server.tokens_around(URI, line)
                (everywhere if number % 2 else on_screen).append(time.perf_counter() - start)
                if column % 7 == 6:
                    server.await_diagnostics(URI)
                    findings.append(time.perf_counter() - start - TYPING_PAUSE)
                time.sleep(0.1)
        memory = server.megabytes()
        server.close(URI)
        time.sleep(3)
        return Session(*map(statistics.median, (openings, on_screen, everywhere, findings)), memory, server.megabytes())


def _tenfold(text: str, scratch: Path) -> Iterator[tuple[str, list[float]]]:
    def timed(name: str, source: str, dismissals: int = 0) -> float:
        (folder := scratch / name).mkdir(exist_ok=True)
        kept = [[f"{n}番の箱を開けます。{SENTENCE * 3}", f"{n}番の棚を拭きます。"] for n in range(dismissals)]
        (folder / FILE_NAME).write_text(json.dumps({"version": 1, "keep_order": kept, "muted_phrases": []}))
        (folder / "draft.md").write_text(source, "utf-8")
        return _check(folder / "draft.md")

    def slips(count: int) -> str:
        return "".join(
            f"## 箱{n}\n\n次に、{n}番の箱を閉じます！\n\nまず、{n}番の箱を開けます！\n\n" for n in range(count)
        )

    yield "findings (3,000)", [timed("findings", slips(count)) for count in (300, 3_000)]
    yield "dismissals (20,000)", [timed("dismissals", slips(30), count) for count in (2_000, 20_000)]
    yield "paragraphs (a million characters)", [timed("paragraphs", text[:length]) for length in (LONG, BOOK)]


def _check(path: Path, *options: str) -> float:
    return _process([MERIHARI, "check", "--format", "json", *options, str(path)])


def hostile(text: str, scratch: Path) -> Iterator[Row]:
    yield "Input, under a 3 GB cap", "Outcome", "Time"
    path = scratch / "hostile.md"
    files = {name: source.encode() for name, source in HOSTILE.items()}
    for name, data in (files | {"A binary file": random.Random(0).randbytes(BOOK)}).items():
        path.write_bytes(data)
        start = time.perf_counter()
        done = subprocess.run([MERIHARI, "score", path], capture_output=True, env=ENVIRONMENT, preexec_fn=cap_memory)
        cause = done.stderr.decode().strip().rpartition(f"{path}: ")[2]
        outcome = "analysed" if done.returncode == 0 else f"exit {done.returncode}: {cause}"
        yield name, outcome, _time(time.perf_counter() - start)
    yield "A lone surrogate from an editor", "analysed", _time(_opening(f"壊れた\ud83d文字です。\n\n{text[:SHORT]}"))


def endurance(text: str, scratch: Path) -> Iterator[Row]:
    yield f"Edits to {NOTE:,} characters", "Server memory"
    chance, lines = random.Random(0), _paragraph_lines(text[:NOTE])
    with Server() as server:
        server.open(URI, text[:NOTE])
        for line in lines:
            server.edit(URI, line, 0, 0, "第0000に")
        for number in range(10_001):
            # Every edit makes a paragraph that no cache has seen.
            server.edit(URI, chance.choice(lines), 1, 5, f"{number % 10_000:04}")
            server.tokens(URI)
            if number % 500 == 0:
                server.await_diagnostics(URI)
            if number % 2_500 == 0:
                yield f"{number:,}", f"{server.megabytes():.0f} MB"


def _process(command: list[str]) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, env=ENVIRONMENT)
    # textlint exits 1 when it has remarks, so each is known to have worked by its JSON.
    if not done.stdout.startswith((b"{", b"[")):
        raise click.ClickException(f"{command[0]} failed: {(done.stderr or done.stdout).decode()}")
    return time.perf_counter() - start


def _opening(text: str) -> float:
    with Server() as server:
        server.open("untitled:first", SENTENCE)  # so that the models are loaded
        server.await_diagnostics("untitled:first")
        return seconds(lambda: (server.open(URI, text), server.await_diagnostics(URI)))


def _paragraph_lines(text: str) -> list[int]:
    return [number for number, line in enumerate(text.split("\n")) if line.endswith("。") and line[0].isalpha()]


def _ratio(name: str, ours: float, reference: str, theirs: float, target: float) -> Row:
    ratio = ours / theirs
    return (
        name,
        _time(ours),
        f"{reference}, {_time(theirs)}",
        f"{ratio:.2f} ×" if ratio > 0.2 else f"{ratio:.3f} ×",
        f"{target} ×",
        _met(ratio <= target),
    )


def _time(taken: float) -> str:
    return f"{taken:.2f} s" if taken >= 0.2 else f"{taken * 1000:.1f} ms"


def _met(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


TABLES = {table.__name__: table for table in (targets, hostile, endurance)}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(list(TABLES)), multiple=True, help="Print this table alone.")
def main(folder: Path, only: tuple[str, ...]) -> None:
    names = only or tuple(TABLES)
    text = manuscript(folder, BOOK)
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for index, row in enumerate(TABLES[name](text, Path(scratch))):
                click.echo(f"| {' | '.join(row)} |")
                if index == 0:
                    click.echo("| --- " * len(row) + "|")
            click.echo()


if __name__ == "__main__":
    main()
