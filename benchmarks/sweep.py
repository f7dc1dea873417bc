"""Runs every document in a folder through the reader, and counts what goes wrong.

    python benchmarks/sweep.py reader FOLDER     word ranges and swaps
    python benchmarks/sweep.py saving FOLDER     the same results however the file was saved
    python benchmarks/sweep.py emphasis FOLDER   applied emphasis renders, and changes nothing else

It lists each fault, and exits 1 if there is one.
"""

import argparse
import html
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from manuscripts import manuscripts_in, read_manuscript, swap
from merihari.analysis import Version
from merihari.document.blocks import Document
from merihari.document.edits import apply
from merihari.document.prose import ATOM, Mark
from merihari.document.words import words_of
from merihari.errors import MerihariError
from merihari.syntaxes import read
from merihari.workspace.files import decode

COMMONMARK = MarkdownIt("commonmark")
BLANK_LINE = re.compile(r"\n\n")
LAYOUTS: dict[str, Callable[[str], str]] = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "extra blank lines": lambda text: BLANK_LINE.sub("\n\n\n\n", text),
    "lines of spaces": lambda text: BLANK_LINE.sub("\n  \n", text),
    "lines of U+3000": lambda text: BLANK_LINE.sub("\n　\n", text),
}
ENCODINGS = {"utf-8": "\ufeff", "utf-16-le": "\ufeff", "utf-16-be": "\ufeff", "cp932": "", "euc_jp": ""}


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
                if word != source and not _spells(source, word):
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


def _spells(source: str, word: str) -> bool:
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


def sweep_saving(document: Document, tally: Counter[str]) -> Iterator[str]:
    text = document.source.replace("\r\n", "\n")
    copies = [(name, text, layout(text).encode()) for name, layout in LAYOUTS.items()]
    for encoding, mark in ENCODINGS.items():
        clean = text.translate({ord(letter): "〓" for letter in set(text) if not _can_save(letter, encoding)})
        copies.append((encoding, clean, (mark + clean).encode(encoding)))
    expected = {clean: _results(read(clean, document.syntax.name)) for clean in {clean for _, clean, _ in copies}}
    for name, clean, data in copies:
        tally["copies"] += 1
        if _results(read(decode(data, name).text, document.syntax.name)) != expected[clean]:
            yield f"saved with {name}, it gives other margins, findings or phrases"


def _can_save(letter: str, encoding: str) -> bool:
    """The marks that Shift_JIS hands back as a look-alike stay in, since the reader must not mind."""
    return letter in "〜−‖¢£¬" or letter.encode(encoding, "replace").decode(encoding) == letter


def _results(document: Document) -> tuple[list[float], list[object], list[str]]:
    version = Version.of(document)
    return (
        [round(verdict.margin, 4) for verdict in version.order().verdicts],
        [(finding.code, finding.blocks) for finding in version.findings()],
        [highlight.phrase for highlight in version.highlights()],
    )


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
        if _text_and_ruby(read(apply(document.source, edits), "plain")) != _text_and_ruby(document):
            yield f"{notation} notation changes the text or its ruby"


def _text_and_ruby(document: Document) -> list[tuple[str, bytes]]:
    return [(run.text, (run.marks & Mark.RUBY.value).tobytes()) for block in document.blocks for run in block.prose]


def main() -> None:
    sweeps = {"reader": sweep_reader, "saving": sweep_saving, "emphasis": sweep_emphasis}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sweep", choices=sweeps)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth document")
    arguments = parser.parse_args()
    paths = manuscripts_in(arguments.folder)
    if not paths:
        parser.error(f"no documents in {arguments.folder}")
    tally = Counter(documents=0, faults=0)
    for path in paths[:: arguments.every]:
        try:
            faults = list(sweeps[arguments.sweep](read_manuscript(path), tally))
        except MerihariError as error:
            faults = [str(error)]
        tally.update(documents=1, faults=len(faults))
        for fault in faults:
            print(f"{path}: {fault}", flush=True)
    print(", ".join(f"{name} {count:,}" for name, count in tally.items()))
    sys.exit(1 if tally["faults"] else 0)


if __name__ == "__main__":
    main()
