"""A close reading by the model that --llm names. In a corpus FOLDER each subfolder is a source."""

import asyncio
import json
import os
import random
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, cycle, groupby, zip_longest
from pathlib import Path

import click

import slips as planting
from emphasis import bold_documents, bold_figures, tally_bold
from merihari.analysis import OpenDocument, Version
from merihari.cli import options
from merihari.llm.model import LanguageModel, UnusableModelError
from merihari.llm.reader import Reader
from merihari.order.search import block_hashes
from merihari.scores import Analysis
from merihari.syntaxes import SYNTAXES
from merihari.training.close_reading import read_all
from outside import PROGRAM
from reporting import folder_argument, report

articles_option = click.option("--articles", default=60, show_default=True)
jobs_option = click.option("--jobs", default=1, show_default=True, help="How many to ask about at once.")

main = click.Group(help=__doc__)


def read(texts: Sequence[str], model: LanguageModel, jobs: int) -> list[Version]:
    """A broken answer leaves its text without a reading."""
    versions = [OpenDocument(text, SYNTAXES["markdown"]).current for text in texts]
    done = asyncio.run(read_all(versions, Reader(model), jobs, lambda: None))
    print(f"{done.count(None)} broken answers")
    return [own or version for own, version in zip(done, versions, strict=True)]


@main.command()
@folder_argument
@options.language_model
@articles_option
@jobs_option
@click.option(
    "--remarks", type=click.Path(path_type=Path), help="Save each text that drew a remark here, to be judged."
)
def slips(folder: Path, model: LanguageModel, articles: int, jobs: int, remarks: Path | None) -> None:
    """Plant a slip in three articles of four, as slips.py does, and see what `check --llm` cures.

    `other_moves` counts every fix of order that does not give back the published text. The last line is JSON.
    """
    cases = list(planted_articles(folder, articles))
    texts = [given for _, _, given in cases]
    read(texts, model, jobs)  # the command asks one at a time, so its answers are put in the cache first
    os.environ["MERIHARI_LLM_URL"] = model.place
    built_in = planting.check(f"{PROGRAM} check", texts)
    with_model = planting.check(f"{PROGRAM} check --llm {shlex.quote(model.name)}", texts)
    tallies = defaultdict(Counter)
    for number, ((kind, published, given), alone, result) in enumerate(zip(cases, built_in, with_model, strict=True)):
        for prefix, found in (("built_in_", alone), ("", result)):
            moved = (planting.edited(given, edits) for _, edits in planting.fixes(given, found) if edits)
            cures = [planting.lines(text) == planting.lines(published) for text in moved]
            tallies[kind].update({f"{prefix}cured": any(cures), f"{prefix}other_moves": cures.count(False)})
        said = [each for each in result["diagnostics"] if each["code"] == "editor-remark"]
        tallies[kind].update(articles=1, slips=given != published, remarks=len(said))
        if remarks and said:
            remarks.mkdir(parents=True, exist_ok=True)
            (remarks / f"{number}.md").write_text(given, "utf-8")
            listed = [{"line": e["line"], "quote": given[slice(*e["span"])], "remark": e["message"]} for e in said]
            (remarks / f"{number}.json").write_text(json.dumps(listed, ensure_ascii=False, indent=1), "utf-8")
    keys = ("articles", "slips", "cured", "other_moves", "remarks", "built_in_cured", "built_in_other_moves")
    report(tallies, lambda tally: {key: tally[key] for key in keys})


def planted_articles(folder: Path, count: int) -> Iterator[tuple[str, str, str]]:
    """Each one's kind of slip, and its text without and with it. The sources and the kinds take turns."""
    by_source = [list(plans) for _, plans in groupby(planting.plans(folder, count), lambda plan: plan[0])]
    waiting = list(filter(None, chain.from_iterable(zip_longest(*by_source))))
    for _, kind in zip(range(count), cycle(("steps", "moved", "stray", "none")), strict=False):
        if plan := next((plan for plan in waiting if kind == "none" or kind in plan[3]), None):
            waiting.remove(plan)
            yield kind, plan[1], plan[3].get(kind, plan[1])


@main.command()
@folder_argument
@options.language_model
@click.option("--articles", default=20, show_default=True)
def weak(folder: Path, model: LanguageModel | None, articles: int) -> None:
    """Count the findings of a model that is too weak for the job. The last line is JSON.

    Without --llm, each article goes to another model that answers at random, in the right form.
    """
    texts = [given for _, _, given in planted_articles(folder, articles)]
    runs = [(model, texts)] if model else [(at_random(seed), [text]) for seed, text in enumerate(texts)]
    refused = findings = 0
    for reader, own in runs:
        try:
            findings += sum(bool(each.model) for version in read(own, reader, 1) for each in version.findings())
        except UnusableModelError as error:
            print(error)
            refused += len(own)
    print(json.dumps({"articles": len(texts), "refused": refused, "findings": findings}))


def at_random(seed: int) -> LanguageModel:
    chance = random.Random(seed)

    async def ask(question: str) -> str:
        last = int(re.findall(r"(?m)^\[(\d+)\] ", question)[-1])
        moves = [{"unit": chance.randint(1, last), "after": chance.randint(0, last), "reason": "So"} for _ in range(2)]
        checks = re.findall(r"check number: (\d+)", question)
        return json.dumps({"moves": moves[: chance.randint(0, 2)], "checks": checks})

    return LanguageModel(f"random-{seed}", "", ask)


@main.command()
@folder_argument
@options.language_model
@articles_option
@jobs_option
def bold(folder: Path, model: LanguageModel, articles: int, jobs: int) -> None:
    """Hide the authors' bold and ask for it back, in an even sample of the articles that `emphasis.py bold` takes.

    F takes the model's best phrases first, and then characters at random. The last line is JSON.
    """
    every = list(bold_documents(folder))
    sample = [every[at] for at in sorted({step * len(every) // articles for step in range(articles)})]
    tallies, built_in = defaultdict(Counter), Counter()
    versions = read([text for _, text, _, _ in sample], model, jobs)
    for (source, text, counted, hidden), version in zip(sample, versions, strict=True):
        document = version.document()
        words = tuple(
            (block.start + phrase.span[0], block.start + phrase.span[1], -phrase.rank)
            for block, text_hash in zip(document.blocks, block_hashes(document), strict=True)
            for phrase in version.reading.phrases.get(text_hash, ())
        )
        shown = tuple((each.start, each.end) for each in version.highlights())
        tallies[source].update(tally_bold(Analysis((), words, shown), counted, hidden))
        built_in.update(tally_bold(OpenDocument(text, version.syntax).current.score(), counted, hidden))
    print("built-in", bold_figures(built_in))
    report(tallies, bold_figures)


if __name__ == "__main__":
    main()
