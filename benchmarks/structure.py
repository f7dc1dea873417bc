"""The rules other than order, on published Markdown and text, and on drafts."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import click
from markdown_it import MarkdownIt

from manuscripts import manuscripts_in, opened
from merihari.analysis import Setup
from merihari.document.blocks import Kind
from merihari.document.edits import apply
from merihari.settings import OrderSettings, Settings
from outside import is_prose, top_level_blocks
from reporting import each_option, folder_argument, report

WITHOUT_ORDER = Setup(Settings(order=OrderSettings(enabled=False)))
RENDERER = MarkdownIt("commonmark").enable("table")
UNRENDERED = re.compile(r"\*\*[^*\n]*[ぁ-ヶ一-龠][^*\n]*\*\*")
PROMISE = re.compile(r"(?:次|以下)の([2-6])つ[^\n。]{0,20}[。:：]?\n\n(?=[-*1][ .])")
SECOND = re.compile(r"(?s)(?:^|\n|。)(?:第一に|[1１一]つ目|①).{1,1500}?(?:\n|。)(第二に|[2２二]つ目|②)")
THIRD = str.maketrans("二2２②", "三3３③")
POINTER = re.compile("(前述|後述)(?=の[一-龠ァ-ヶ])")

main = click.Group(help=__doc__)


@main.command()
@folder_argument
@each_option
def rates(folder: Path, lists_each: bool) -> None:
    """Count how often each rule speaks."""
    paths = manuscripts_in(folder)
    found, documents, paragraphs = Counter(), Counter(), 0
    for path in paths:
        version = opened(path, setup=WITHOUT_ORDER)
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


@main.command()
@folder_argument
def planted(folder: Path) -> None:
    """Plant a slip for each rule in published Markdown, and count those that are caught."""
    tried, caught = Counter(), Counter()
    for path in sorted(folder.rglob("*.md")):
        published = opened(path, setup=WITHOUT_ORDER)
        before = Counter(finding.code for finding in published.findings())
        for code, text in slips(published.source, random.Random(path.name)):
            tried[code] += 1
            after = Counter(finding.code for finding in opened(path, text, WITHOUT_ORDER).findings())
            if after[code] > before[code]:
                caught[code] += 1
    for code, count in sorted(tried.items()):
        print(f"{code:24}{caught[code]} of {count}")


def rendered(text: str) -> tuple[int, str]:
    """How many spans show their asterisks, and the words that a reader sees."""
    inlines = [token.children for token in RENDERER.parse(text) if token.type == "inline"]
    shown = ["".join(each.content if each.type == "text" else "x" * (each.type == "code_inline") for each in children)
             for children in inlines]  # fmt: skip
    words = "".join(each.content for children in inlines for each in children)
    return sum(len(UNRENDERED.findall(each)) for each in shown), re.sub(r"[\s*_]", "", words)


@main.command()
@folder_argument
def bold(folder: Path) -> None:
    """Count the broken bold that is mended, as markdown-it renders it."""
    broken = left = changed = 0
    for path in sorted(folder.rglob("*.md")):
        version = opened(path, setup=WITHOUT_ORDER)
        fixes = [each.fixes[0] for each in version.findings() if each.code == "broken-bold" and each.fixes]
        if "**" in version.source:
            mended = apply(version.source, [edit for fix in fixes for edit in fix.edits])
            (before, old_words), (after, new_words) = rendered(version.source), rendered(mended)
            broken, left, changed = broken + before, left + after, changed + (old_words != new_words)
    print(f"{broken - left} of {broken} spans mended; visible words changed in {changed} documents")


@main.command()
@folder_argument
@each_option
def drafts(folder: Path, lists_each: bool) -> None:
    """Check benchmarks/drafts/structure or structure-unseen.

    RULE-NN.md has a slip that its rule should catch, and sound-NN.md has none. The rules were fitted to the first
    folder.
    """
    tallies = defaultdict(Counter)
    for path in manuscripts_in(folder):
        rule, found = path.name.rpartition("-")[0], opened(path).findings()
        codes = {finding.code for finding in found}
        tallies[rule].update(drafts=1, caught=int(rule in codes), other_findings=int(bool(codes - {rule})))
        for finding in found if lists_each else ():
            print(path.name, finding.code, finding.message)
    report(tallies)


if __name__ == "__main__":
    main()
