"""The rules other than order, on published Markdown and text, and on drafts."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import TextIO

import click
import numpy as np
from markdown_it import MarkdownIt
from sklearn.linear_model import LogisticRegression

from manuscripts import manuscripts_in, opened, read_manuscript
from merihari.analysis import Setup
from merihari.discourse.turns import break_features, break_scores
from merihari.document.blocks import Kind
from merihari.document.edits import apply
from merihari.document.words import Words, tokenize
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
        documents.update({*codes, *("those of structure" for code in codes if "bold" not in code)})
        paragraphs += sum(block.kind is Kind.PARAGRAPH for block in version.document().blocks)
        for finding in version.findings() if lists_each else ():
            print(f"{path}:{version.document().line_at(finding.span[0])} {finding.code} {finding.message}")
    print(f"{len(paths)} documents, {paragraphs} paragraphs")
    for code, count in sorted(documents.items()):
        print(f"{code:24}in {count} documents", f"{found[code]} findings" * (code in found))


@main.command()
@click.argument("labels", type=click.File(encoding="utf-8"))
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def remarks(labels: TextIO, folders: tuple[Path, ...]) -> None:
    """Count an editor's remarks, from benchmarks/labels, that the rule of their kind makes at the same block.

    Each document is in one of FOLDERS.
    """
    tallies = defaultdict(Counter)
    for entry in (entry for entry in map(json.loads, labels) if entry["remarks"]):
        path = next(folder / entry["path"] for folder in folders if (folder / entry["path"]).exists())
        version = opened(path, setup=WITHOUT_ORDER)
        document = version.document()
        found = {(each.code, block) for each in version.findings() for block in each.blocks}
        for remark in entry["remarks"]:
            blocks = (document.block_at(document.line_starts[line] - 1) for line in remark["lines"])
            is_met, is_sure = any((remark["rule"], block) in found for block in blocks), remark["sure"]
            tallies[remark["rule"]].update(
                remarks=1, met=int(is_met), sure=int(is_sure), sure_met=int(is_met and is_sure)
            )
    report(tallies)


@main.command()
@folder_argument
@click.option("--fit", is_flag=True, help="Print the weights that suit this text best.")
def breaks(folder: Path, fit: bool) -> None:
    """Join neighbouring paragraphs of Markdown and LaTeX, and count the best breaks that part them where they were."""
    joined = [each for path in manuscripts_in(folder) if path.suffix != ".txt" for each in joined_paragraphs(path)]
    restored = sum(bool(is_right[break_scores(words).argmax()]) for words, is_right in joined)
    print(f"{restored} of {len(joined)} restored; {sum(1 / len(each) for _, each in joined):.0f} by chance")
    if fit:
        features = np.vstack([break_features(words) for words, _ in joined])
        model = LogisticRegression(max_iter=1000).fit(features, np.concatenate([each for _, each in joined]))
        print(model.coef_[0].round(1).tolist())


def joined_paragraphs(path: Path) -> Iterator[tuple[Words, np.ndarray]]:
    """Those of five sentences or more, with whether each sentence but the first began a paragraph."""
    document = read_manuscript(path)
    for index in document.pairs():
        one, other = (document.blocks[at].prose[0] for at in (index, index + 1))
        if min(len(one.text), len(other.text)) >= 70 and len(one.text + other.text) >= 280:
            words = tokenize(one.text + other.text, one.atoms + other.atoms)
            is_right = words.starts[words.sentences[1:-1]] == len(one.text)
            if len(is_right) >= 4 and is_right.any():
                yield words, is_right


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
