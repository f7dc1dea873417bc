"""Speed and memory beside their references, as the tables of docs/evaluation.md. It needs Linux and npm.

FOLDER needs a million characters of Markdown prose.
"""

import json
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
from sudachipy import Dictionary

from manuscripts import opened, read_manuscript
from merihari.document.blocks import Kind
from merihari.lsp.scheduler import TYPING_PAUSE
from merihari.syntaxes import read
from merihari.workspace.dismissals import FILE_NAME
from reporting import folder_argument
from speed_client import ENVIRONMENT, MERIHARI, Server, cap_memory

TEXTLINT_PACKAGES = ("textlint@15.8.0", "textlint-rule-preset-ja-technical-writing@12.0.2")
TEXTLINT_HOME = Path(__file__).parents[1] / ".cache/textlint"
NOTE = 3_000  # characters
CHAPTERS = 50
URI = "untitled:draft"
SENTENCE = "この点は、後の章で改めて詳しく説明します。"
SLIP = "## 箱{n}\n\n次に、{n}番の箱を閉じます。\n\nまず、{n}番の箱を開けます。\n\n最後に、封をします。\n\n"
HOSTILE = {
    "A 300,000-character sentence": ("雨が降り風が吹いて" * 40_000)[:299_999] + "。",
    "9,000 × ㍿": "この" + "㍿" * 9_000 + "です。",
    "30,000 × `**あ`": "**あ" * 30_000,
    "5,000 nested quotes": ">" * 5_000 + "深い。",
    "2,000,001 characters": "あ" * 2_000_001,
}
RATIO_HEADER = ("With every rule on", "Merihari", "Reference", "Ratio", "Target", "Met")

Row = Sequence[str]


class Sizes(NamedTuple):
    short: int  # characters, as are the next two
    long: int
    book: int
    runs: int
    paragraphs: int  # to type into
    keys: int  # typed into each
    rest: float  # seconds for the server to let go of a closed document
    findings: int
    dismissals: int
    edits: int


FULL = Sizes(
    short=10_000,
    long=100_000,
    book=1_000_000,
    runs=5,
    paragraphs=6,
    keys=len(SENTENCE),
    rest=3,
    findings=3_000,
    dismissals=20_000,
    edits=10_000,
)
QUICK = Sizes(
    short=1_000, long=2_000, book=4_000, runs=1, paragraphs=2, keys=7, rest=0, findings=10, dismissals=20, edits=20
)

Table = Callable[[str, Sizes, Path], Iterator[Row]]  # from the manuscript, the sizes and a scratch folder

main = click.Group(help=__doc__)


def table_command(table: Table) -> click.Command:
    @main.command(table.__name__, help=table.__doc__)
    @folder_argument
    @click.option("--quick", is_flag=True, help="Use tiny sizes, which show only that the benchmark works.")
    def print_table(folder: Path, quick: bool) -> None:
        sizes = QUICK if quick else FULL
        with tempfile.TemporaryDirectory() as scratch:
            for index, row in enumerate(table(_manuscript(folder, sizes.book), sizes, Path(scratch))):
                click.echo(f"| {' | '.join(row)} |")
                if index == 0:
                    click.echo("| --- " * len(row) + "|")

    return print_table


@table_command
def editing(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """Keystrokes, opening and the server's memory."""
    yield RATIO_HEADER
    short, long, book = (_session(text[:length], sizes) for length in (sizes.short, sizes.long, sizes.book))
    sudachi = _sudachi_pass(text[: sizes.long])
    of_short, of_long, of_book = (f"{length:,} characters" for length in (sizes.short, sizes.long, sizes.book))
    yield _ratio(f"Keystroke to all fresh highlights, {of_long}", long.all_highlights, "Sudachi", sudachi, 0.06)
    yield _ratio(f"Keystroke to fresh highlights on screen, {of_book}", book.screen, of_long, long.screen, 3)
    yield _ratio("The same for fresh findings, after the pause", book.findings, of_long, long.findings, 3)
    yield _ratio(f"Opening to first highlights on screen, {of_book}", book.opening, of_short, short.opening, 5)
    for name, memory, most in ((of_long, long.open, 130), (of_book, book.open, 300)):
        yield f"Server memory with {name} open", f"{memory:.0f} MB", "", "", f"{most} MB", _met(memory <= most)
    yield "The same once they are closed", f"{book.closed:.0f} MB", "", "", "", ""


@table_command
def check(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """`check --emphasis` against textlint, which the first run installs under .cache/."""
    yield RATIO_HEADER
    for length, target in ((sizes.short, 0.9), (sizes.long, 1.0)):
        path = scratch / f"{length}.md"
        path.write_text(text[:length], "utf-8")
        # In turns, so that a busy moment costs both alike. The first round warms the disk cache.
        rounds = [(_check(path, "--emphasis"), _process(_textlint(path))) for _ in range(sizes.runs + 1)]
        ours, theirs = map(statistics.median, zip(*rounds[1:], strict=True))
        yield _ratio(f"`check --emphasis`, {length:,} characters", ours, "textlint", theirs, target)


@table_command
def outline(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """The outline of key sentences, on the command line against `check`, and after a keystroke in the editor."""
    yield RATIO_HEADER
    for length in (sizes.short, sizes.book):
        (path := scratch / f"{length}.md").write_text(text[:length], "utf-8")
        ours = _process([MERIHARI, "outline", "--format", "json", str(path)])
        yield _ratio(f"`outline`, {length:,} characters", ours, "`check --emphasis`", _check(path, "--emphasis"), 1)
    long, book = (_fresh_rows(text[:length], sizes) for length in (sizes.long, sizes.book))
    yield _ratio(
        f"Keystroke to a fresh outline, {sizes.book:,} characters", book, f"{sizes.long:,} characters", long, 3
    )


@table_command
def book(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """A book of 50 chapters against the same files apart, on the command line and in the editor."""
    yield RATIO_HEADER
    paragraphs = text.split("\n\n")
    step = -(-len(paragraphs) // CHAPTERS)
    chapters = {f"{at:05}.md": "\n\n".join(paragraphs[at : at + step]) for at in range(0, len(paragraphs), step)}
    listed = {"SUMMARY.md": "".join(f"- [{name}]({name})\n" for name in chapters)}
    apart, joined = scratch / "apart", scratch / "joined"
    for folder, files in ((apart, chapters), (joined, chapters | listed)):
        folder.mkdir()
        for name, source in files.items():
            (folder / name).write_text(source, "utf-8")
    rounds = [(_check(joined), _check(apart)) for _ in range(sizes.runs)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield _ratio(f"`check`, {len(chapters)} chapters of {sizes.book:,} characters in all", ours, "Apart", theirs, 1.2)
    name = max(chapters, key=lambda name: len(_paragraph_lines(chapters[name])))
    inside, alone = (_session(chapters[name], sizes, (folder / name).as_uri()) for folder in (joined, apart))
    yield _ratio("Keystroke to fresh highlights on screen, in a chapter", inside.screen, "Alone", alone.screen, 1.2)
    waits = (each.findings + TYPING_PAUSE for each in (inside, alone))
    yield _ratio("Keystroke to fresh findings, with the pause", next(waits), "Alone", next(waits), 1.2)


def _fresh_rows(text: str, sizes: Sizes) -> float:
    line, times = random.Random(0).choice(_paragraph_lines(text)), []
    with Server() as server:
        server.open(URI, text)
        server.request("merihari/outline", {"uri": URI})
        shown = server.request("merihari/points", {"uri": URI, "skim": False, "since": None})
        for column, character in enumerate(SENTENCE[: sizes.keys]):
            start = time.perf_counter()
            server.edit(URI, line, column, column, character)
            shown = server.request("merihari/points", {"uri": URI, "skim": False, "since": shown["id"]})
            times.append(time.perf_counter() - start)
            server.await_diagnostics(URI)
    return statistics.median(times)


class Session(NamedTuple):
    """Median seconds, and megabytes."""

    opening: float
    screen: float
    all_highlights: float
    findings: float
    open: float
    closed: float


def _session(text: str, sizes: Sizes, uri: str = URI) -> Session:
    """Opens the text, and types a sentence into each of some paragraphs."""
    lines, openings = random.Random(0).sample(_paragraph_lines(text), sizes.paragraphs), []
    on_screen, everywhere, findings = [], [], []
    with Server() as server:
        server.open("untitled:first", SENTENCE)  # so that the models are loaded
        server.await_diagnostics("untitled:first")
        for run in range(sizes.runs):
            if run:
                server.close(uri)
                time.sleep(1)
            openings.append(_seconds(lambda: (server.open(uri, text), server.tokens_around(uri, 0))))
        # A book's first findings come in steps, but its outline waits for them all.
        server.request("merihari/outline", {"uri": uri})
        for number, line in enumerate(lines):
            for column, character in enumerate(SENTENCE[: sizes.keys]):
                start = time.perf_counter()
                server.edit(uri, line, column, column, character)
                if number % 2:
                    server.tokens(uri)
                else:
                    server.tokens_around(uri, line)
                (everywhere if number % 2 else on_screen).append(time.perf_counter() - start)
                if column % 7 == 6:
                    server.await_diagnostics(uri)
                    findings.append(time.perf_counter() - start - TYPING_PAUSE)
                time.sleep(0.1)
        memory = server.megabytes()
        server.close(uri)
        time.sleep(sizes.rest)
        return Session(*map(statistics.median, (openings, on_screen, everywhere, findings)), memory, server.megabytes())


@table_command
def growth(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """`check` with ten times the findings, the dismissals and the paragraphs."""

    def timed(name: str, source: str, dismissals: int = 0) -> float:
        (folder := scratch / name).mkdir(exist_ok=True)
        kept = [[f"{n}番の箱を開けます。{SENTENCE * 3}", f"{n}番の棚を拭きます。"] for n in range(dismissals)]
        (folder / FILE_NAME).write_text(json.dumps({"version": 1, "keep_order": kept, "muted_phrases": []}))
        (folder / "draft.md").write_text(source, "utf-8")
        return _check(folder / "draft.md")

    def slips(count: int) -> str:
        return "".join(SLIP.format(n=n) for n in range(count))

    def tenfold(what: str, count: int, time_with: Callable[[int], float]) -> Row:
        few, many = time_with(count // 10), time_with(count)
        return _ratio(f"`check` with {count:,} {what}", many, "a tenth", few, 12)

    if len(opened(Path("draft.md"), slips(30)).findings()) != 30:
        raise click.ClickException("the planted slips no longer draw one finding each")
    yield RATIO_HEADER
    yield tenfold("findings", sizes.findings, lambda count: timed("findings", slips(count)))
    yield tenfold("dismissals", sizes.dismissals, lambda count: timed("dismissals", slips(30), count))
    yield tenfold("characters", sizes.book, lambda count: timed("paragraphs", text[:count]))


def _check(path: Path, *options: str) -> float:
    return _process([MERIHARI, "check", "--format", "json", *options, str(path)])


@table_command
def hostile(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """Input that is made to be slow or to break the reader."""
    yield "Input, under a 3 GB cap", "Outcome", "Time"
    path = scratch / "hostile.md"
    files = {name: source.encode() for name, source in HOSTILE.items()}
    for name, data in (files | {"A binary file": random.Random(0).randbytes(sizes.book)}).items():
        path.write_bytes(data)
        start = time.perf_counter()
        done = subprocess.run([MERIHARI, "score", path], capture_output=True, env=ENVIRONMENT, preexec_fn=cap_memory)
        cause = done.stderr.decode().strip().rpartition(f"{path}: ")[2]
        outcome = "analysed" if done.returncode == 0 else f"exit {done.returncode}: {cause}"
        yield name, outcome, _time(time.perf_counter() - start)
    yield (
        "A lone surrogate from an editor",
        "analysed",
        _time(_opening(f"壊れた\ud83d文字です。\n\n{text[: sizes.short]}")),
    )


@table_command
def endurance(text: str, sizes: Sizes, scratch: Path) -> Iterator[Row]:
    """The server's memory through a long session."""
    yield f"Edits to {NOTE:,} characters", "Server memory"
    chance, lines = random.Random(0), _paragraph_lines(text[:NOTE])
    with Server() as server:
        server.open(URI, text[:NOTE])
        for line in lines:
            server.edit(URI, line, 0, 0, "第0000に")
        for number in range(sizes.edits + 1):
            # Every edit makes a paragraph that no cache has seen.
            server.edit(URI, chance.choice(lines), 1, 5, f"{number % 10_000:04}")
            server.tokens(URI)
            if number % 500 == 0:
                server.await_diagnostics(URI)
            if number % (sizes.edits // 4) == 0:
                yield f"{number:,}", f"{server.megabytes():.0f} MB"


def _manuscript(folder: Path, length: int) -> str:
    """The headings and paragraphs of the folder's Markdown. Code and tables would only make the work lighter."""
    pieces, total = [], 0
    for piece in _prose(folder):
        pieces.append(piece)
        if (total := total + len(piece)) >= length:
            return "".join(pieces)[:length]
    raise click.ClickException(f"{folder} has {total:,} characters of Markdown prose; {length:,} are needed")


def _prose(folder: Path) -> Iterator[str]:
    paths = sorted(folder.rglob("*.md"))
    random.Random(0).shuffle(paths)
    for path in paths:
        document = read(read_manuscript(path).source.replace("\r", ""), "markdown")
        for block in document.blocks:
            if block.kind in (Kind.PARAGRAPH, Kind.HEADING):
                yield document.source[block.start : block.end] + "\n\n"


def _textlint(path: Path) -> list[str]:
    """The command that checks `path`. The first call installs it."""
    modules = TEXTLINT_HOME / "node_modules"
    if not modules.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", TEXTLINT_HOME, *TEXTLINT_PACKAGES], check=True)
    rules = ["--no-textlintrc", "--rules-base-directory", str(modules), "--preset", "ja-technical-writing"]
    return [str(modules / ".bin/textlint"), *rules, "--format", "json", str(path)]


def _sudachi_pass(text: str) -> float:
    """Tokenising alone, line by line, with the dictionary warm."""
    tokenizer, lines = Dictionary().tokenizer(), text.splitlines()
    return statistics.median(_seconds(lambda: sum(len(tokenizer.tokenize(line)) for line in lines)) for _ in range(7))


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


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
        return _seconds(lambda: (server.open(URI, text), server.await_diagnostics(URI)))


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


if __name__ == "__main__":
    main()
