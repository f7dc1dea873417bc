"""The rules other than order, on published Markdown and text.

python benchmarks/structure.py rates   FOLDER  how often each rule speaks; --each lists the findings
python benchmarks/structure.py planted FOLDER  how many slips that a script plants are caught
python benchmarks/structure.py bold    FOLDER  how much broken bold is mended, as markdown-it renders it
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from merihari.analysis import OpenDocument, Setup, Version
from merihari.document.blocks import Kind
from merihari.document.edits import apply
from merihari.settings import OrderSettings, Settings
from merihari.workspace.manuscripts import is_manuscript, read_manuscript, syntax_for
from outside import is_prose, top_level_blocks

WITHOUT_ORDER = Setup(Settings(order=OrderSettings(enabled=False)))
RENDERER = MarkdownIt("commonmark").enable("table")
UNRENDERED = re.compile(r"\*\*[^*\n]*[ぁ-ヶ一-龠][^*\n]*\*\*")
PROMISE = re.compile(r"(?:次|以下)の([2-6])つ[^\n。]{0,20}[。:：]?\n\n(?=[-*1][ .])")
SECOND = re.compile(r"(?s)(?:^|\n|。)(?:第一に|[1１一]つ目|①).{1,1500}?(?:\n|。)(第二に|[2２二]つ目|②)")
THIRD = str.maketrans("二2２②", "三3３③")
POINTER = re.compile("(前述|後述)(?=の[一-龠ァ-ヶ])")


def opened(path: Path, text: str | None = None) -> Version:
    syntax = syntax_for(path)
    return OpenDocument(read_manuscript(path, syntax).text if text is None else text, syntax, WITHOUT_ORDER).current


def rates(paths: list[Path], lists_each: bool) -> None:
    found, documents, paragraphs = Counter(), Counter(), 0
    for path in paths:
        version = opened(path)
        codes = [finding.code for finding in version.findings()]
        found.update(codes)
        documents.update({*codes, *("the five of structure" for code in codes if "bold" not in code)})
        paragraphs += sum(block.kind is Kind.PARAGRAPH for block in version.document().blocks)
        for finding in version.findings() if lists_each else ():
            print(f"{path}:{version.document().line_at(finding.span[0])} {finding.code} {finding.message}")
    print(f"{len(paths)} documents, {paragraphs} paragraphs")
    for code, count in sorted(documents.items()):
        print(f"{code:24}in {count} documents", f"{found[code]} findings" * (code in found))


def slips(text: str, chance: random.Random) -> Iterator[tuple[str, str]]:
    spans = [(start, end) for token, start, end in top_level_blocks(text) if token.type == "paragraph_open"]
    prose = [(start, end) for start, end in spans if is_prose(text[start:end])]
    if long := [index for index, (start, end) in enumerate(prose[:-2]) if end - start >= 80]:
        index = chance.choice(long)
        place = chance.choice(prose[index + 2 :])[1]
        yield "repeated-paragraph", f"{text[:place]}\n\n{text[slice(*prose[index])]}{text[place:]}"
    for (start, end), (turn, stop) in pairwise(prose):
        if text[end:turn] == "\n\n" and stop - start >= 330 and text.startswith(("ところで", "さて"), turn):
            yield "paragraph-break", text[:end] + text[turn:]
            break
    for code, pattern, change in (
        ("promised-count", PROMISE, lambda number: str(int(number) + 1)),
        ("numbering", SECOND, lambda ordinal: ordinal.translate(THIRD)),
        ("stray-reference", POINTER, lambda word: "前述" if word == "後述" else "後述"),
    ):
        if match := pattern.search(text):
            yield code, text[: match.start(1)] + change(match[1]) + text[match.end(1) :]


def planted(paths: list[Path]) -> None:
    tried, caught = Counter(), Counter()
    for path in (path for path in paths if path.suffix == ".md"):
        published = opened(path)
        before = Counter(finding.code for finding in published.findings())
        for code, text in slips(published.source, random.Random(path.name)):
            tried[code] += 1
            caught[code] += sum(finding.code == code for finding in opened(path, text).findings()) > before[code]
    for code, count in sorted(tried.items()):
        print(f"{code:24}{caught[code]} of {count}")


def rendered(text: str) -> tuple[int, str]:
    """How many spans show their asterisks, and the words that a reader sees."""
    inlines = [token.children for token in RENDERER.parse(text) if token.type == "inline"]
    shown = ["".join(each.content if each.type == "text" else "x" * (each.type == "code_inline") for each in children)
             for children in inlines]  # fmt: skip
    words = "".join(each.content for children in inlines for each in children)
    return sum(len(UNRENDERED.findall(each)) for each in shown), re.sub(r"[\s*_]", "", words)


def bold(paths: list[Path]) -> None:
    broken = left = changed = 0
    for path in (path for path in paths if path.suffix == ".md"):
        version = opened(path)
        fixes = [each.fixes[0] for each in version.findings() if each.code == "broken-bold" and each.fixes]
        if "**" in version.source:
            mended = apply(version.source, [edit for fix in fixes for edit in fix.edits])
            (before, old_words), (after, new_words) = rendered(version.source), rendered(mended)
            broken, left, changed = broken + before, left + after, changed + (old_words != new_words)
    print(f"{broken - left} of {broken} spans mended; visible words changed in {changed} documents")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=["rates", "planted", "bold"])
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--each", action="store_true")
    arguments = parser.parse_args()
    paths = sorted(
        path for top in arguments.folders for path in top.rglob("*") if path.is_file() and is_manuscript(path)
    )
    if arguments.task == "rates":
        rates(paths, arguments.each)
    else:
        {"planted": planted, "bold": bold}[arguments.task](paths)


if __name__ == "__main__":
    main()
