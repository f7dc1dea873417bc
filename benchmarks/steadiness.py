"""Replays typing a sentence into real articles, and counts keystrokes that leave other paragraphs' highlights alone.

    python benchmarks/steadiness.py FOLDER

In each article, one sentence is taken out and typed back a character at a time. It exits 1 below 95%.
"""

import argparse
import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from merihari.analysis import Version
from merihari.document.blocks import Kind
from merihari.syntaxes import SYNTAXES, read
from merihari.workspace.files import read_file

TARGET = 0.95
PLAIN_SENTENCE = re.compile(r"(?<=。)[^。\n\[\]()<>{}*_`$|\\]{20,100}。")


def replay(text: str, chooser: random.Random) -> Iterator[bool]:
    """For each keystroke, whether the highlights outside its paragraph stayed."""
    sentences = [
        (block, match)
        for block in read(text, "markdown").blocks
        if block.kind is Kind.PARAGRAPH
        for match in PLAIN_SENTENCE.finditer(text, block.start, block.end)
    ]
    if not sentences:
        return
    block, sentence = chooser.choice(sentences)
    before = None
    for caret in range(sentence.start(), sentence.end() + 1):
        missing = sentence.end() - caret
        found = Version.of(read(text[:caret] + text[sentence.end() :], "markdown")).highlights()
        outside = [(each.start, each.end) for each in found if each.end <= block.start]
        outside += [(each.start + missing, each.end + missing) for each in found if each.start + missing >= block.end]
        if before is not None:
            yield outside == before
        before = outside


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--articles", type=int, default=200, help="how many to sample (default: %(default)s)")
    arguments = parser.parse_args()
    paths = sorted(path for path in arguments.folder.rglob("*") if path.suffix in SYNTAXES["markdown"].suffixes)
    chooser = random.Random(0)
    tally: Counter[str] = Counter()
    for path in chooser.sample(paths, len(paths)):
        steady = list(replay(read_file(path).text, chooser))
        tally.update(articles=bool(steady), keystrokes=len(steady), steady=sum(steady))
        if tally["articles"] == arguments.articles:
            break
    if not tally["keystrokes"]:
        parser.error(f"{arguments.folder} has no Markdown article with a sentence to type")
    share = tally["steady"] / tally["keystrokes"]
    print(f"{share:.1%} of {tally['keystrokes']:,} keystrokes in {tally['articles']} articles moved no other highlight")
    sys.exit(share < TARGET)


if __name__ == "__main__":
    main()
