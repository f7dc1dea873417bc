"""Highlights. In a corpus FOLDER each subfolder is a source."""

import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from pathlib import Path
from statistics import fmean

import click

from manuscripts import opened, read_manuscript
from merihari import analyze
from merihari.analysis import Setup, Version
from merihari.document.blocks import Kind
from merihari.document.words import words_of
from merihari.emphasis.model import EmphasisModel
from merihari.scores import Analysis
from merihari.settings import Settings
from merihari.syntaxes import SYNTAXES, read
from merihari.training import corpus
from merihari.training.emphasis.editor_labels import EditorLabels, read_labels
from merihari.training.emphasis.examples import examples_of, using_bold
from merihari.training.emphasis.metrics import judge
from outside import JAPANESE, prose_blocks, sources
from reporting import Figures, folder_argument, folders_argument, ratio, report

BOLD = re.compile(r" ?(?:\*\*([^*\n]+)\*\*|<(?:strong|b)>([^<\n]+)</(?:strong|b)>) ?")
LINE_OPENING = re.compile(r"(^|\n) *([-*+>]|\d+\.|#+)?$")
LEAST_BOLD, MOST_BOLD = 0.01, 0.5  # shares of a document that counts
BOLD_FOR_EACH_SOURCE = 3000  # characters
EDITORS_LABELS = Path(__file__).parents[1] / "data/editor-emphasis.jsonl"
FEWEST_SENTENCES = 3
AROUND = 110  # characters shown on each side of a highlight
STEADY_TARGET = 0.95
PLAIN_SENTENCE = re.compile(r"(?<=。)[^。\n\[\]()<>{}*_`$|\\]{20,100}。")

main = click.Group(help=__doc__)


@main.command("bold")
@folder_argument
@click.option(
    "--bold", "most", default=BOLD_FOR_EACH_SOURCE, show_default=True, help="Bold characters for each source."
)
def authors_bold(folder: Path, most: int) -> None:
    """Hide the authors' bold and ask for it back.

    It counts kana and kanji in prose paragraphs, so neither markup nor a tokenizer sways it. A wholly bold paragraph is
    a heading or a call-out, and is left out. The last line is JSON.
    """
    tallies = defaultdict(Counter)
    for source, text, counted, bold in bold_documents(folder, most):
        tallies[source].update(tally_bold(analyze(text), counted, bold))
    report(tallies, bold_figures)


def bold_documents(folder: Path, most: int = BOLD_FOR_EACH_SOURCE) -> Iterator[tuple[str, str, set[int], set[int]]]:
    """Each one's source, its text without bold, the offsets that count, and those of them that were bold."""
    for source, paths in sources(folder):
        if "wiki" in source:  # An encyclopedia's bold is a convention for headwords.
            continue
        taken = 0
        for path in (path for path in paths if path.suffix != ".txt"):
            text, bold = hide_bold(path.read_text("utf-8"))
            spans = filter(None, prose_blocks(text, path.suffix))
            paragraphs = ({match.start() for match in JAPANESE.finditer(text, *span)} for span in spans)
            counted = {offset for paragraph in paragraphs if not paragraph <= bold for offset in paragraph}
            bold &= counted
            if LEAST_BOLD <= ratio(len(bold), len(counted)) <= MOST_BOLD:
                yield source, text, counted, bold
                if (taken := taken + len(bold)) >= most:
                    break


def hide_bold(text: str) -> tuple[str, set[int]]:
    """The text without bold markers or the spaces around them, and the offsets that were bold."""
    plain, bold, position = "", set(), 0
    for match in BOLD.finditer(text):
        plain += text[position : match.start()]
        inner = (match[1] or match[2]).strip()
        if match[0][0] == " " and ((plain[-1:] + inner[:1]).isascii() or LINE_OPENING.search(plain[-12:])):
            plain += " "
        bold.update(range(len(plain), len(plain) + len(inner)))
        position = match.end()
        plain += inner + " " * (match[0][-1] == " " and (inner[-1:] + text[position : position + 1]).isascii())
    return plain + text[position:], bold


def tally_bold(analysis: Analysis, counted: set[int], bold: set[int]) -> Counter[str]:
    strength = {offset: value for start, end, value in analysis.words for offset in range(start, end)}
    ranked = random.Random(0).sample(sorted(counted), len(counted))
    ranked.sort(key=lambda offset: strength.get(offset, float("-inf")), reverse=True)
    shown = {offset for start, end in analysis.emphasis for offset in range(start, end)} & counted
    return Counter(
        documents=1,
        counted=len(counted),
        bold=len(bold),
        chance=len(bold) ** 2 / len(counted),
        matched=len(bold.intersection(ranked[: len(bold)])),
        shown=len(shown),
        shown_right=len(shown & bold),
    )


def bold_figures(tally: Counter[str]) -> Figures:
    return {
        "documents": tally["documents"],
        "f": ratio(tally["matched"], tally["bold"]),
        "f_by_chance": ratio(tally["chance"], tally["bold"]),
        "bold_share": ratio(tally["bold"], tally["counted"]),
        "shown_share": ratio(tally["shown"], tally["counted"]),
        "shown_precision": ratio(tally["shown_right"], tally["shown"]),
    }


@main.command()
@folder_argument
@click.option(
    "--labels", "labels_file", default=EDITORS_LABELS, type=click.Path(path_type=Path), help="Of FOLDER's files."
)
def editor(folder: Path, labels_file: Path) -> None:
    """Hide the authors' bold, and compare highlights and key sentences with an editor's labels.

    It counts as `bold` does, in the paragraphs that the editor read. `key_sentence` is how often that sentence holds a
    labelled phrase, in paragraphs of three sentences or more that have one. The last line is JSON.
    """
    tallies = defaultdict(Counter)
    for labels in read_labels(labels_file):
        split, source, name = labels.path.split("/", 2)
        if split == folder.name and (path := folder / source / name).exists():
            tallies[source].update(tally_editor(path, labels))
    report(tallies, editor_figures)


def tally_editor(path: Path, labels: EditorLabels) -> Counter[str]:
    text = read_manuscript(path).source[: max(end for _, end in labels.judged)]
    plain = hide_bold(text)[0]
    offsets = ([match.start() for match in JAPANESE.finditer(each)] for each in (text, plain))
    moved = dict(zip(*offsets, strict=True))
    counted, chosen = (
        {moved[offset] for span in spans for offset in range(*span) if offset in moved}
        for spans in (labels.judged, labels.phrases)
    )
    version = opened(path, plain)
    tally, points = tally_bold(version.score(), counted, chosen & counted), version.points()
    for index, block in enumerate(version.document().blocks):
        if (
            block.kind is not Kind.LIST
            and (key := points.key_sentence(index))
            and not chosen.isdisjoint(range(*block.span))
        ):
            words = words_of(block.prose[0])
            if len(words.sentences) > FEWEST_SENTENCES:
                first = block.source_span(0, words.ends[words.sentences[1] - 1])
                tally["paragraphs"] += 1
                tally["first"] += not chosen.isdisjoint(range(*first))
                tally["key"] += not chosen.isdisjoint(range(*(block.start + at for at in key.extract.span)))
    return tally


def editor_figures(tally: Counter[str]) -> Figures:
    sentences = {f"{name}_sentence": ratio(tally[name], tally["paragraphs"]) for name in ("first", "key")}
    return {**bold_figures(tally), "paragraphs": tally["paragraphs"], **sentences}


@main.command()
@folder_argument
@click.option("--count", default=100, show_default=True)
def sample(folder: Path, count: int) -> None:
    """Print random highlights in their paragraphs, to be accepted or turned down.

    The sources take turns, and the authors' own bold is taken off first.
    """
    chance = random.Random(0)
    shuffled = [chance.sample(sorted(paths), len(paths)) for _, paths in sources(folder)]
    turns = chain.from_iterable(zip_longest(*shuffled))
    found = (highlight_in(path, chance) for path in turns if path)
    for number, line in enumerate(islice(filter(None, found), count), 1):
        print(number, line)


def highlight_in(path: Path, chance: random.Random) -> str | None:
    version = opened(path, read_manuscript(path).source.replace("**", ""))
    if not (highlights := version.highlights()):
        return None
    chosen, document = chance.choice(highlights), version.document()
    block, source = document.blocks[document.block_at(chosen.start)], document.source
    before = source[max(block.start, chosen.start - AROUND) : chosen.start]
    after = source[chosen.end : min(block.end, chosen.end + AROUND)]
    return " ".join(f"[{document.title}] {before}⟦{source[chosen.start : chosen.end]}⟧{after}".split())


@main.command()
@folder_argument
@click.option("--articles", default=200, show_default=True, help="How many to sample.")
def steadiness(folder: Path, articles: int) -> None:
    """Count the keystrokes that leave other paragraphs' highlights alone. It exits 1 below 95%.

    In each article, one sentence is taken out and typed back a character at a time.
    """
    paths = sorted(path for path in folder.rglob("*") if path.suffix in SYNTAXES["markdown"].suffixes)
    chance = random.Random(0)
    tally: Counter[str] = Counter()
    for path in chance.sample(paths, len(paths)):
        steady = list(replay(read_manuscript(path).source, chance))
        tally.update(articles=1 if steady else 0, keystrokes=len(steady), steady=sum(steady))
        if tally["articles"] == articles:
            break
    if not tally["keystrokes"]:
        raise click.ClickException(f"{folder} has no Markdown article with a sentence to type")
    share = tally["steady"] / tally["keystrokes"]
    print(f"{share:.1%} of {tally['keystrokes']:,} keystrokes in {tally['articles']} articles moved no other highlight")
    sys.exit(share < STEADY_TARGET)


def replay(text: str, chance: random.Random) -> Iterator[bool]:
    """For each keystroke, whether the highlights outside its paragraph stayed."""
    sentences = [
        (block, match)
        for block in read(text, "markdown").blocks
        if block.kind is Kind.PARAGRAPH
        for match in PLAIN_SENTENCE.finditer(text, block.start, block.end)
    ]
    if not sentences:
        return
    block, sentence = chance.choice(sentences)
    before = None
    for caret in range(sentence.start(), sentence.end() + 1):
        missing = sentence.end() - caret
        found = Version.of(read(text[:caret] + text[sentence.end() :], "markdown")).highlights()
        outside = [(each.start, each.end) for each in found if each.end <= block.start]
        outside += [(each.start + missing, each.end + missing) for each in found if each.start + missing >= block.end]
        if before is not None:
            yield outside == before
        before = outside


@main.command()
@folders_argument
def learning(folders: tuple[Path, ...]) -> None:
    """Run `merihari learn` on half of an author's documents, and judge it on the other half.

    Each folder is one author. The halves alternate by name, and each takes a turn at being learnt from. Authors with
    too little bold to learn from are left out. F counts the documents that are 1% to 50% bold.
    """
    shipped, gains = Setup().emphasis_model(), []
    for folder in folders:
        samples = sorted(corpus.load([folder]), key=lambda sample: sample.name)
        before, after, sizes, slowest, learnt_any = [], [], [], 0.0, False
        for half in (0, 1):
            if judged := using_bold(examples_of(samples[1 - half :: 2])):
                started = time.perf_counter()
                learnt = learn(samples[half::2])
                learnt_any |= learnt is not None
                slowest = max(slowest, time.perf_counter() - started)
                before.append(judge(shipped, judged).f)
                after.append(judge(learnt or shipped, judged).f)
                sizes.append(sum(int(example.table.lengths[example.bold].sum()) for example in judged))
        if not learnt_any:
            continue
        old, new = fmean(before, sizes), fmean(after, sizes)
        gains.append(new - old)
        print(
            f"{folder.name:22}{len(samples):4} documents  F {old:.3f} -> {new:.3f}  {new - old:+.3f}  {slowest:.0f} s"
        )
    if not gains:
        raise click.ClickException("no author has enough bold to learn from")
    print(f"mean gain {fmean(gains):+.3f}")


def learn(samples: Sequence[corpus.Sample]) -> EmphasisModel | None:
    """None if the command refuses, for too little bold."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, sample in enumerate(samples):
            shutil.copy(sample.name, Path(scratch, f"{number}{Path(sample.name).suffix}"))
        out = Path(scratch, "models")
        done = subprocess.run(
            [sys.executable, "-m", "merihari", "learn", scratch, "--out", out], stdout=subprocess.DEVNULL
        )
        return None if done.returncode else Setup(Settings(models=out)).emphasis_model()


if __name__ == "__main__":
    main()
