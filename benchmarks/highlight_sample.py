"""Prints random highlights in their paragraphs, for a reader to accept or turn down.

    python benchmarks/highlight_sample.py FOLDER

Each subfolder is a source. The sources take turns, and the authors' own bold is taken off first.
"""

import argparse
import random
from itertools import chain, islice, zip_longest
from pathlib import Path

from merihari.analysis import OpenDocument
from merihari.workspace.manuscripts import read_manuscript, syntax_for

AROUND = 110  # characters


def highlight_in(path: Path, chance: random.Random) -> str | None:
    syntax = syntax_for(path)
    version = OpenDocument(read_manuscript(path, syntax).text.replace("**", ""), syntax).current
    if not (highlights := version.highlights()):
        return None
    chosen, document = chance.choice(highlights), version.document()
    block, source = document.blocks[document.block_at(chosen.start)], document.source
    before = source[max(block.start, chosen.start - AROUND) : chosen.start]
    after = source[chosen.end : min(block.end, chosen.end + AROUND)]
    return " ".join(f"[{document.title}] {before}⟦{source[chosen.start : chosen.end]}⟧{after}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=100)
    arguments, chance = parser.parse_args(), random.Random(0)
    sources = [sorted(filter(Path.is_file, each.rglob("*"))) for each in sorted(arguments.folder.iterdir())]
    turns = chain.from_iterable(zip_longest(*(chance.sample(paths, len(paths)) for paths in sources)))
    found = (highlight_in(path, chance) for path in turns if path)
    for number, line in enumerate(islice(filter(None, found), arguments.count), 1):
        print(number, line)


if __name__ == "__main__":
    main()
