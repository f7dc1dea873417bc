"""Holds the readers of LaTeX, Re:VIEW, reStructuredText, AsciiDoc and Typst to the formats' own tools.

    python benchmarks/formats.py prose FOLDER   how much of the tool's body text is read, and that no code or comment is
    python benchmarks/formats.py edits FOLDER   every offered edit keeps the tool's text, links, notes and captions
    python benchmarks/formats.py speed FOLDER MARKDOWN_FOLDER   reading time a character, as a ratio to Markdown's

It needs the test extra, pandoc, asciidoctor, typst and review-compile. It lists each fault, and then exits 1.
"""

import argparse
import re
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from manuscripts import read_manuscript
from merihari.analysis import Version
from merihari.document.blocks import Document
from merihari.document.cache import Caches
from merihari.document.edits import Edit, apply
from merihari.document.manual_moves import step
from merihari.document.outline import outline, walk
from merihari.errors import RefusedError
from merihari.syntaxes import syntax_of

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from renderers import Rendered, differences, render

RENDERED = ("latex", "rst", "asciidoc", "typst", "review", "markdown")
NOT_JAPANESE = re.compile("[^ぁ-ゖァ-ヺー一-鿿々]+")
MATCH, LEAK = 5, 12  # characters in a row that show text to be the same
# A manuscript's templates, pictures and bibliography are not at hand, so functions stand in for them.
TYPST_PRELUDE = "#show ref: [ref]\n"
TYPST_STAND_IN = "#let {}(..all) = all.pos().filter(each => type(each) == content).join()\n"
TYPST_MISSING = re.compile(r"unknown variable: (\S+)")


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


def japanese(text: str) -> str:
    return NOT_JAPANESE.sub("", text)


def stretches(text: str, length: int) -> set[str]:
    return {text[at : at + length] for at in range(len(text) - length + 1)}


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


def by_syntax(folder: Path, names: Iterable[str], most: int) -> Iterator[tuple[str, list[Path]]]:
    """An even sample of at most `most` files of each."""
    paths = defaultdict(list)
    for path in sorted(folder.rglob("*")):
        if (syntax := syntax_of(path)) and syntax.name in names:
            paths[syntax.name].append(path)
    return ((name, found[:: -(-len(found) // most)]) for name, found in paths.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sweep", choices=["prose", "edits", "speed"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=1000, metavar="N", help="take at most N files of each format")
    arguments = parser.parse_args()
    if arguments.sweep == "speed":
        found = (by_syntax(folder, RENDERED, arguments.most) for folder in arguments.folders)
        files = {name: paths for each in found for name, paths in each}
        times = {name: reading_time(list(map(read_manuscript, paths))) for name, paths in files.items()}
        for name, seconds in times.items():
            print(f"{name}: {len(files[name])} files, {seconds * 1000:.1f} ms, {seconds / times['markdown']:.2f}")
        return
    sweep, faults = {"prose": sweep_prose, "edits": sweep_edits}[arguments.sweep], 0
    for name, paths in (each for folder in arguments.folders for each in by_syntax(folder, RENDERED, arguments.most)):
        tally = Counter(files=len(paths), faults=0)
        for path in paths:
            for fault in sweep(read_manuscript(path), tally):
                print(f"{path}: {fault[:500]}", flush=True)
                tally["faults"] += 1
        faults += tally["faults"]
        print(f"{name}:", ", ".join(f"{what} {count:,}" for what, count in tally.items()), flush=True)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
