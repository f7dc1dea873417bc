"""How often each cue fires on published text, on slips planted in it, and on model-written drafts.

    python benchmarks/cues.py corpus/train corpus/dev
    python benchmarks/cues.py corpus/dev --findings

Each subfolder is a source. "Planted" and "slipped" count the spoilt copies in which the cue fires more often than in
the right text. A cue that has no weight in long texts is asked there all the same, to show what it would say.
`--findings` lists instead each finding that names a reason, at default settings, in every published document.
"""

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from manuscripts import manuscripts_in, opened, read_manuscript
from merihari.document.blocks import Document
from merihari.order import cues
from merihari.order.body import body_of
from merihari.order.cues.text import Text, is_short
from merihari.order.explain import explain
from merihari.syntaxes import syntax_for
from order_drafts import FOLDER, drafts, short_drafts
from outside import sources
from slips import plant, rearranged, runs_of_units

LONGEST = 30_000  # characters
SHORT_DRAFTS = Path(__file__).parents[1] / "tests/order/drafts"
COLUMNS = (
    ("short", "published"),
    ("short", "planted"),
    ("long", "published"),
    ("long", "planted"),
    ("drafts", "right"),
    ("drafts", "slipped"),
)


def fired(document: Document) -> Counter[str]:
    """The paragraphs that each cue objects to."""
    if not document.blocks:
        return Counter()
    text = Text.of(body_of(document))
    blocks = range(len(text.entries))
    found = list(cues.violations(text, blocks))
    if not text.is_short:
        as_if_short = cues.violations(Text(text.entries, is_short=True), blocks)
        found += (each for each in as_if_short if not cues.CUES[each.source].in_long_text)
    return Counter(source for source, _block in {(each.source, each.subject) for each in found})


def spoilt_copies(path: Path, text: str) -> Iterator[str]:
    """Two neighbouring units swapped, and the slips of slips.py."""
    runs, chance = runs_of_units(text) if path.suffix == ".md" else [], random.Random(path.name)
    if pairs := [run[at : at + 2] for run in runs for at in range(len(run) - 1)]:
        yield rearranged(text, chance.choice(pairs)[::-1])
    yield from plant(text, runs, chance).values()


def texts(folders: list[Path], most: int) -> Iterator[tuple[str, Document, list[Document]]]:
    """Each right text with its kind and its spoilt copies."""
    for _name, paths in (source for folder in folders for source in sources(folder)):
        for path in paths[:most]:
            document = read_manuscript(path)
            if len(document.source) <= LONGEST:
                copies = [document.syntax.read(copy) for copy in spoilt_copies(path, document.source)]
                yield "short" if is_short(document) else "long", document, copies
    for draft in drafts(FOLDER / "order"):
        syntax = syntax_for(Path(draft.name + draft.suffix))
        yield "drafts", syntax.read(draft.right), [syntax.read(draft.slipped)]
    markdown = syntax_for(Path("draft.md"))
    for short in (short for path in sorted(SHORT_DRAFTS.glob("*.txt")) for short in short_drafts(path)):
        copies = [] if short.pair is None else [markdown.read(short.source(short.pair))]
        yield "drafts", markdown.read(short.source()), copies


def print_table(folders: list[Path], most: int) -> None:
    tallies: dict[tuple[str, str], Counter[str]] = {column: Counter() for column in COLUMNS}
    for kind, document, copies in texts(folders, most):
        right, spoilt = (tally for (own, _name), tally in tallies.items() if own == kind)
        before = fired(document)
        right.update(before + Counter(texts=1))
        for copy in copies:
            spoilt.update([*(fired(copy) - before), "texts"])
    for row in range(2):
        print(f"{'':20}{('weight', 'short long')[row]:>12}", *(f"{column[row]:>10}" for column in COLUMNS))
    for name in ("texts", *cues.CUES):
        cue = cues.CUES.get(name)
        weights = f"{cue.in_short_text:g} {cue.in_long_text:4g}" if cue else ""
        print(f"{name:20}{weights:>12}", *(f"{tallies[column][name]:10,}" for column in COLUMNS))


def print_findings(folders: list[Path]) -> None:
    named = statistical = 0
    for path in (path for folder in folders for path in manuscripts_in(folder)):
        version = opened(path)
        for slip in version.order().slips:
            if slip.violation.reason:
                named += 1
                told = explain(version.document(), slip)
                print(f"{path}:{version.document().line_at(told.span[0])}: {slip.violation.source}: {told.message}")
            else:
                statistical += 1
    print(f"{named} findings name a reason, and {statistical} are statistical")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--documents", type=int, default=100, help="for each source (default: %(default)s)")
    parser.add_argument("--findings", action="store_true")
    arguments = parser.parse_args()
    if arguments.findings:
        print_findings(arguments.folders)
    else:
        print_table(arguments.folders, arguments.documents)


if __name__ == "__main__":
    main()
