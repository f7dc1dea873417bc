"""Holds each format's reader and edits to real manuscripts.

It needs the test extra, and for `prose` and `edits` each format's own tool: pandoc, asciidoctor, typst or
review-compile. All but `speed` list each fault, and exit 1 if there is one.
"""

import html
import math
import re
import sys
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import click
from markdown_it import MarkdownIt

from manuscripts import manuscripts_in, read_manuscript
from merihari.analysis import Version
from merihari.document.blocks import Document
from merihari.document.cache import Caches
from merihari.document.edits import Edit, apply
from merihari.document.manual_moves import step
from merihari.document.moves import reorder_units
from merihari.document.outline import outline, walk
from merihari.document.prose import ATOM, Mark
from merihari.document.units import Unit
from merihari.document.words import words_of
from merihari.errors import MerihariError, RefusedError
from merihari.syntaxes import SYNTAXES, read, syntax_of
from merihari.workspace.files import decode
from outside import japanese
from reporting import folders_argument

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from renderers import Rendered, differences, render

RENDERED = ("latex", "rst", "asciidoc", "typst", "review", "markdown")
MARKDOWN_AND_PLAIN = ("markdown", "plain")
MATCH, LEAK = 5, 12  # characters in a row that show text to be the same
# A manuscript's templates, pictures and bibliography are not at hand, so functions stand in for them.
TYPST_PRELUDE = "#show ref: [ref]\n"
TYPST_STAND_IN = "#let {}(..all) = all.pos().filter(each => type(each) == content).join()\n"
TYPST_MISSING = re.compile(r"unknown variable: (\S+)")
COMMONMARK = MarkdownIt("commonmark")
BLANK_LINE = re.compile(r"\n\n")
LAYOUTS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "extra blank lines": lambda text: BLANK_LINE.sub("\n\n\n\n", text),
    "lines of spaces": lambda text: BLANK_LINE.sub("\n  \n", text),
    "lines of U+3000": lambda text: BLANK_LINE.sub("\n　\n", text),
}
ENCODINGS = {"utf-8": "\ufeff", "utf-16-le": "\ufeff", "utf-16-be": "\ufeff", "cp932": "", "euc_jp": ""}

Sweep = Callable[[Document, Counter[str]], Iterator[str]]  # counts what it checked, and yields the faults

most_option = click.option("--most", type=click.IntRange(1), help="Take at most this many files of each format.")
main = click.Group(help=__doc__)


def by_syntax(folders: Iterable[Path], names: Collection[str], most: int | None) -> dict[str, list[Path]]:
    """An even sample of each format's files."""
    paths = defaultdict(list)
    for path in (path for folder in folders for path in manuscripts_in(folder)):
        if (name := syntax_of(path).name) in names:
            paths[name].append(path)
    if not paths:
        raise click.ClickException(f"there is no manuscript in {', '.join(names)}")
    return {name: found[:: math.ceil(len(found) / most) if most else 1] for name, found in paths.items()}


def sweep(check: Sweep, files: dict[str, list[Path]]) -> None:
    has_faults = False
    for name, paths in files.items():
        tally = Counter(files=len(paths), faults=0)
        for path in paths:
            try:
                faults = list(check(read_manuscript(path), tally))
            except MerihariError as error:
                faults = [str(error)]
            for fault in faults:
                print(f"{path}: {fault[:500]}", flush=True)
                tally["faults"] += 1
                has_faults = True
        print(f"{name}:", ", ".join(f"{what} {count:,}" for what, count in tally.items()), flush=True)
    sys.exit(1 if has_faults else 0)


def rendered(document: Document, sources: list[str]) -> list[Rendered]:
    if document.syntax.name != "typst":
        return render(document.syntax.name, sources)
    sources = [re.sub(r"(?m)^#import .*", "", source) for source in sources]
    prelude = TYPST_PRELUDE + "".join(map(TYPST_STAND_IN.format, ["image", "bibliography"]))
    while missing := TYPST_MISSING.search(" ".join(render("typst", [prelude + sources[0]])[0].warnings)):
        if (stand_in := TYPST_STAND_IN.format(missing[1])) in prelude:
            break
        prelude += stand_in
    return render("typst", [prelude + source for source in sources])


@main.command()
@folders_argument
@most_option
def prose(folders: tuple[Path, ...], most: int | None) -> None:
    """How much of the tool's body text is read, and that no code or comment is."""
    sweep(sweep_prose, by_syntax(folders, RENDERED, most))


def sweep_prose(document: Document, tally: Counter[str]) -> Iterator[str]:
    (shown,) = rendered(document, [document.source])
    if not shown.text():
        tally["that the tool cannot read"] += 1
        return
    prose = japanese("".join(run.text for block in document.blocks for run in block.prose))
    known = stretches(prose, MATCH)
    for paragraph in map(japanese, shown.text(within="paragraph", outside=["code", "aside"]).splitlines()):
        found = [at for at in range(len(paragraph)) if paragraph[at : at + MATCH] in known]
        read = len({at + step for at in found for step in range(MATCH)}) if len(paragraph) >= MATCH else 0
        tally.update({"body characters": len(paragraph), "read": len(paragraph) if paragraph in prose else read})
    opener = re.escape(document.syntax.comments[0][0])
    comments = re.findall(rf"(?m)(?:^|[ \t]){opener}(?![^\n]*::)(.*)", document.source)
    hidden = [*comments, *shown.text(within="code").splitlines()]
    unshown = stretches(prose, LEAK) - stretches(japanese(shown.text(outside=["code"])), LEAK)
    yield from (f"read as prose: {line}" for line in hidden if stretches(japanese(line), LEAK) & unshown)


def stretches(text: str, length: int) -> set[str]:
    return {text[at : at + length] for at in range(len(text) - length + 1)}


@main.command()
@folders_argument
@most_option
def edits(folders: tuple[Path, ...], most: int | None) -> None:
    """Every offered edit keeps the tool's text, links, notes and captions."""
    sweep(sweep_edits, by_syntax(folders, RENDERED, most))


def sweep_edits(document: Document, tally: Counter[str]) -> Iterator[str]:
    version = Version.of(document)
    marked = version.emphasize((highlight.start, highlight.end) for highlight in version.highlights())
    fixes = [fix.edits for finding in version.findings() for fix in finding.fixes if not fix.on_request]
    moves = list(steps(document))
    batches = [[edit for markers in marked for edit in markers], *apart([*moves, *fixes])]
    before, bold, *moved = rendered(document, [apply(document.source, edits) for edits in [[], *batches]])
    if not before.text():
        tally["that the tool cannot read"] += 1
        return
    tally.update(highlights=len(version.highlights()), bold=len(marked), fixes=len(fixes), moves=len(moves))
    yield from differences(before, bold, only_bold=True)
    shown, now_bold = japanese(before.text()), japanese(bold.text(within="bold"))
    for markers in marked:
        phrase = japanese(document.source[markers[0].end : markers[-1].start])
        if phrase in shown and phrase not in now_bold:
            yield f"not bold: {phrase}"
    yield from (fault for after in moved for fault in differences(before, after, only_bold=False))


def steps(document: Document) -> Iterator[tuple[Edit, ...]]:
    """Each unit and each section, one step down."""
    for entry in walk(outline(document)):
        with suppress(RefusedError):
            yield step(document, entry.blocks, 1)


def apart(changes: Iterable[tuple[Edit, ...]]) -> list[list[Edit]]:
    """In as few batches as keep them from touching, so that the tool runs a few times a file."""
    batches: list[list[Edit]] = []
    for edits in sorted(sorted(edits) for edits in changes if edits):
        if free := next((batch for batch in batches if batch[-1].end < edits[0].start), None):
            free += edits
        else:
            batches.append(edits)
    return batches


@main.command()
@folders_argument
@most_option
def reader(folders: tuple[Path, ...], most: int | None) -> None:
    """Each word's range spells it, and a swap can be swapped back."""
    sweep(sweep_reader, by_syntax(folders, SYNTAXES, most))


def sweep_reader(document: Document, tally: Counter[str]) -> Iterator[str]:
    for block in document.blocks:
        for run in block.prose:
            words = words_of(run)
            tally["words"] += len(words)
            starts, ends = run.starts[words.starts] + block.start, run.ends[words.ends - 1] + block.start
            for start, end, first, last in zip(
                *(e.tolist() for e in (starts, ends, words.starts, words.ends)), strict=True
            ):
                word, source = run.text[first:last], document.source[start:end]
                if word != source and not spells(source, word):
                    yield f"the word {word!r} points at {source!r}"
    for index in document.pairs():
        tally["pairs"] += 1
        if not swap(document, index):
            tally["swaps refused as unsafe"] += 1
            continue
        swapped = read(apply(document.source, swap(document, index)), document.syntax.name)
        if [block.kind for block in swapped.blocks] != [block.kind for block in document.blocks]:
            yield f"the swap at {document.blocks[index].start} changes the kinds of the blocks"
        elif apply(swapped.source, swap(swapped, index)) != document.source:
            yield f"two swaps at {document.blocks[index].start} do not restore the text"


def swap(document: Document, index: int) -> tuple[Edit, ...]:
    """Exchange two blocks. There are no edits if that is unsafe."""
    try:
        return reorder_units(document, [Unit(at, at, document.blocks[at].span) for at in (index, index + 1)], (1, 0))
    except RefusedError:
        return ()


def spells(source: str, word: str) -> bool:
    """Whether the source has the word's letters in order, from its first character to its last, around any markup."""
    source, word = (unicodedata.normalize("NFKC", text) for text in (html.unescape(source), word))
    letters = [re.escape(letter) if letter.isalnum() else ".+" if letter in (ATOM, "〓") else "." for letter in word]
    return bool(
        re.fullmatch(
            ".*?".join(letters) + r"[\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef\u200b-\u200d\u2060\ufeff]*",
            source,
            re.S,
        )
    )


@main.command()
@folders_argument
@most_option
def saving(folders: tuple[Path, ...], most: int | None) -> None:
    """Markdown and plain text give the same results however the file was saved."""
    sweep(sweep_saving, by_syntax(folders, MARKDOWN_AND_PLAIN, most))


def sweep_saving(document: Document, tally: Counter[str]) -> Iterator[str]:
    text = document.source.replace("\r\n", "\n")
    copies = [(name, text, layout(text).encode()) for name, layout in LAYOUTS.items()]
    for encoding, mark in ENCODINGS.items():
        clean = text.translate({ord(letter): "〓" for letter in set(text) if not can_save(letter, encoding)})
        copies.append((encoding, clean, (mark + clean).encode(encoding)))
    expected = {clean: results(read(clean, document.syntax.name)) for clean in {clean for _, clean, _ in copies}}
    for name, clean, data in copies:
        tally["copies"] += 1
        if results(read(decode(data, name).text, document.syntax.name)) != expected[clean]:
            yield f"saved with {name}, it gives other margins, findings or phrases"


def can_save(letter: str, encoding: str) -> bool:
    """The marks that Shift_JIS hands back as a look-alike stay in, since the reader must not mind."""
    return letter in "〜−‖¢£¬" or letter.encode(encoding, "replace").decode(encoding) == letter


def results(document: Document) -> tuple[list[float], list[object], list[str]]:
    version = Version.of(document)
    return (
        [round(verdict.margin, 4) for verdict in version.order().verdicts],
        [(finding.code, finding.blocks) for finding in version.findings()],
        [highlight.phrase for highlight in version.highlights()],
    )


@main.command()
@folders_argument
@most_option
def emphasis(folders: tuple[Path, ...], most: int | None) -> None:
    """Emphasis in Markdown and plain text renders, and changes nothing else."""
    sweep(sweep_emphasis, by_syntax(folders, MARKDOWN_AND_PLAIN, most))


def sweep_emphasis(document: Document, tally: Counter[str]) -> Iterator[str]:
    spans = [(highlight.start, highlight.end) for highlight in Version.of(document).highlights()]
    if document.syntax.name == "markdown":
        edits = [edit for markers in document.syntax.emphasize(document, spans) for edit in markers]
        tally.update({"Markdown phrases": len(spans), "made bold": len(edits) // 2})
        before, after = COMMONMARK.render(document.source), COMMONMARK.render(apply(document.source, edits))
        is_added = after.count("<strong>") - before.count("<strong>") == len(edits) // 2
        if not is_added or re.sub("</?strong>", "", after) != re.sub("</?strong>", "", before):
            yield "CommonMark renders more than the added <strong>"
        return
    tally["plain phrases"] += len(spans)
    for notation in ("kakuyomu", "aozora"):
        marked = document.syntax.emphasize(document, spans, notation)
        edits = [edit for markers in marked for edit in markers]
        tally[f"marked in {notation} notation"] += len(marked)
        if text_and_ruby(read(apply(document.source, edits), "plain")) != text_and_ruby(document):
            yield f"{notation} notation changes the text or its ruby"


def text_and_ruby(document: Document) -> list[tuple[str, bytes]]:
    return [(run.text, (run.marks & Mark.RUBY.value).tobytes()) for block in document.blocks for run in block.prose]


@main.command()
@folders_argument
@most_option
def speed(folders: tuple[Path, ...], most: int | None) -> None:
    """Reading time for 100,000 characters, and its ratio to Markdown's."""
    files = by_syntax(folders, RENDERED, most)
    if "markdown" not in files:
        raise click.ClickException("there is no Markdown to compare with")
    times = {name: reading_time(list(map(read_manuscript, paths))) for name, paths in files.items()}
    for name, seconds in times.items():
        print(f"{name}: {len(files[name])} files, {seconds * 1000:.1f} ms, {seconds / times['markdown']:.2f}")


def reading_time(documents: list[Document]) -> float:
    """CPU seconds for 100,000 characters with nothing cached: the least of five tries."""
    times = []
    for _ in range(5):
        started = time.process_time()
        for document in documents:
            with Caches().in_use():
                document.syntax.read(document.source)
        times.append(time.process_time() - started)
    return min(times) / sum(len(document.source) for document in documents) * 100_000


if __name__ == "__main__":
    main()
