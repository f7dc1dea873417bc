"""Merihari's speed and memory beside their references, as the tables of docs/speed.md. Needs Linux and npm.

python benchmarks/speed.py FOLDER
"""

import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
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
    yield "With both features on", "Merihari", "Reference", "Ratio", "Target", "Met"
    references = {}
    for length in (SHORT, LONG):
        path = scratch / f"{length}.md"
        path.write_text(text[:length], "utf-8")
        # In turns, so that a busy moment costs both alike. The first round warms the disk cache.
        rounds = [(_process([MERIHARI, "score", str(path)]), _process(textlint(path))) for _ in range(RUNS + 1)]
        ours, references[length] = map(statistics.median, zip(*rounds[1:], strict=True))
        yield _ratio(f"`merihari score`, {length:,} characters", ours, "textlint", references[length], 0.8)
    start = statistics.median(_first_diagnostics(text[:SHORT]) for _ in range(RUNS))
    yield _ratio(f"Server start to first diagnostics, {SHORT:,} characters", start, "textlint", references[SHORT], 1.3)

    sudachi = sudachi_pass(text[:LONG])
    with Server() as server:
        server.open(URI, text[:LONG])
        server.await_diagnostics(URI)
        delays = list(_keystrokes(server, text[:LONG]))
        server.await_diagnostics(URI)
        memory = server.megabytes()
        actions = list(_actions_beside_analysis(server, text[:LONG], text[LONG : 3 * LONG]))
    median, tail = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    yield _ratio(f"Keystroke to fresh tokens, {LONG:,} characters, median", median, "Sudachi", sudachi, 0.25)
    yield _ratio("The same, 95th percentile", tail, "Sudachi", sudachi, 0.5)
    yield _ratio("Code actions while an analysis runs, median", statistics.median(actions), "Sudachi", sudachi, 0.1)
    yield f"Memory with {LONG:,} characters open", f"{memory:.0f} MB", "", "", "160 MB", _met(memory <= 160)


def growth(text: str, scratch: Path) -> Iterator[Row]:
    yield "Characters", "`merihari score`", "Opening to diagnostics", "Server memory"
    for length in (SHORT, LONG, BOOK):
        path = scratch / f"{length}.md"
        path.write_text(text[:length], "utf-8")
        opening, memory = _opening(text[:length])
        yield f"{length:,}", _time(_process([MERIHARI, "score", str(path)])), _time(opening), f"{memory:.0f} MB"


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
    yield "A lone surrogate from an editor", "analysed", _time(_opening(f"壊れた\ud83d文字です。\n\n{text[:SHORT]}")[0])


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


def _first_diagnostics(text: str) -> float:
    start = time.perf_counter()
    with Server() as server:
        server.open(URI, text)
        server.await_diagnostics(URI)
        return time.perf_counter() - start


def _opening(text: str) -> tuple[float, float]:
    with Server() as server:
        server.open("untitled:first", SENTENCE)  # so that the models are loaded
        server.await_diagnostics("untitled:first")
        taken = seconds(lambda: (server.open(URI, text), server.await_diagnostics(URI)))
        return taken, server.megabytes()


def _keystrokes(server: Server, text: str) -> Iterator[float]:
    """A sentence typed into each of ten paragraphs. Some pauses are just long enough to start the order check."""
    chance = random.Random(0)
    for line in chance.sample(_paragraph_lines(text), 10):
        for column, character in enumerate(SENTENCE):
            start = time.perf_counter()
            server.edit(URI, line, column, column, character)
            server.tokens(URI)
            yield time.perf_counter() - start
            time.sleep(chance.uniform(0.3, 0.35) if chance.random() < 0.15 else 0.03)


def _actions_beside_analysis(server: Server, text: str, other: str) -> Iterator[float]:
    """In a document that has its results, since one that is being read has no actions to work out."""
    chance, lines = random.Random(0), _paragraph_lines(text)
    server.open("untitled:other", other)
    while not server.has_diagnostics("untitled:other"):
        time.sleep(0.02)
        yield seconds(lambda: server.actions(URI, chance.choice(lines)))


def _paragraph_lines(text: str) -> list[int]:
    return [number for number, line in enumerate(text.split("\n")) if line.endswith("。") and line[0].isalpha()]


def _ratio(name: str, ours: float, reference: str, theirs: float, target: float) -> Row:
    ratio = ours / theirs
    return name, _time(ours), f"{reference}, {_time(theirs)}", f"{ratio:.3f} ×", f"{target} ×", _met(ratio <= target)


def _time(taken: float) -> str:
    return f"{taken:.2f} s" if taken >= 0.2 else f"{taken * 1000:.1f} ms"


def _met(is_met: bool) -> str:
    return "yes" if is_met else "**no**"


TABLES = {table.__name__: table for table in (targets, growth, hostile, endurance)}


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--only", type=click.Choice(list(TABLES)), multiple=True, help="Print this table alone.")
def main(folder: Path, only: tuple[str, ...]) -> None:
    names = only or tuple(TABLES)
    text = manuscript(folder, BOOK if "growth" in names else 3 * LONG)
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for index, row in enumerate(TABLES[name](text, Path(scratch))):
                click.echo(f"| {' | '.join(row)} |")
                if index == 0:
                    click.echo("| --- " * len(row) + "|")
            click.echo()


if __name__ == "__main__":
    main()
