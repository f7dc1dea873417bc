"""Measure Merihari from outside, through `merihari score`.

    python benchmarks/measure.py order    FOLDER       swap paragraphs in published documents
    python benchmarks/measure.py emphasis FOLDER       hide the authors' bold and ask for it back
    python benchmarks/measure.py obvious  CASES.jsonl  short texts with one plain mistake each

Each subfolder is a source. A case has a `kind`, a `title`, its `paragraphs` in the right order, and `pair`,
the index of the first of two to swap. This script picks the paragraphs itself, so one that Merihari leaves unscored
counts against it. The last line is JSON.
"""

import argparse
import json
import random
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

from outside import CONTAINER, JAPANESE, PROGRAM, is_prose, run_over, top_level_blocks

Span = tuple[int, int]

BOLD = re.compile(r" ?(?:\*\*([^*\n]+)\*\*|<(?:strong|b)>([^<\n]+)</(?:strong|b)>) ?")
LINE_OPENING = re.compile(r"(^|\n) *([-*+>]|\d+\.|#+)?$")
BOLD_SHARE = (0.01, 0.5)
BLOCKS_BETWEEN_SWAPS = 5


def blocks(text: str, suffix: str) -> list[Span | None]:
    """Top-level blocks in order: a span for Japanese prose, None for anything else."""
    if suffix == ".txt":
        rules = [m.end() for m in re.finditer(r"^-{20,}$", text, re.M)]
        body = range(rules[1] if len(rules) > 1 else 0, (text + "\n底本").find("\n底本"))
        spans = [m.span() if m.start() in body else None for m in re.finditer(r"^.*$", text, re.M)]
    else:
        nested = [range(*m.span()) for m in re.finditer(CONTAINER, text)]
        spans = [
            (start, end) if token.type == "paragraph_open" and not any(start in r for r in nested) else None
            for token, start, end in top_level_blocks(text)
        ]
    return [span if span and is_prose(text[span[0] : span[1]]) else None for span in spans]


def documents(root: Path) -> Iterator[tuple[str, list[Path]]]:
    """Each source's documents in a fixed pseudo-random order."""
    for source in sorted(p for p in root.iterdir() if p.is_dir()):
        paths = [p for p in source.rglob("*") if p.suffix in (".md", ".mdx", ".markdown", ".txt")]
        yield source.name, sorted(paths, key=lambda p: zlib.crc32(p.name.encode()))


def score(command: str, texts: list[tuple[str, str]]) -> list[dict]:
    names, output = run_over(command, texts)
    results = {Path(result["path"]).name: result for result in map(json.loads, output.splitlines())}
    return [results[name] for name in names]


def verdict(result: dict, first: Span, second: Span) -> dict:
    def same(a: Span, b: Span) -> bool:
        return a[0] < b[1] and b[0] < a[1]

    found = (p for p in result["pairs"] if same(p["first"], first) and same(p["second"], second))
    return next(found, {"margin": 0.0, "flagged": False})


def swap(text: str, a: Span, b: Span) -> tuple[str, Span, Span]:
    """Exchange two paragraphs; the text keeps its length, so other spans stay valid."""
    swapped = text[: a[0]] + text[b[0] : b[1]] + text[a[1] : b[0]] + text[a[0] : a[1]] + text[b[1] :]
    return swapped, (a[0], a[0] + b[1] - b[0]), (b[1] - (a[1] - a[0]), b[1])


def measure_order(args: argparse.Namespace) -> dict:
    texts, plans = [], []
    for source, paths in documents(args.path):
        taken = 0
        for path in paths:
            text = path.read_text(encoding="utf-8")
            spans = blocks(text, path.suffix)
            pairs = [i for i, (a, b) in enumerate(pairwise(spans)) if a and b and not text[a[1] : b[0]].strip()]
            if not pairs or len(pairs) > 150:
                continue
            chosen, swaps, swapped = [], [], text
            opening = next(i for i, span in enumerate(spans) if span)
            for i in random.Random(path.name).sample(pairs, len(pairs)):
                if all(abs(i - j) >= BLOCKS_BETWEEN_SWAPS for j in chosen):
                    swapped, *moved = swap(swapped, spans[i], spans[i + 1])
                    chosen.append(i)
                    swaps.append(((spans[i], spans[i + 1]), moved, i == opening))
            texts += [(text, path.suffix), (swapped, path.suffix)]
            plans.append((source, [spans[i : i + 2] for i in pairs], swaps))
            taken += len(swaps)
            if taken >= args.swaps:
                break

    results = score(args.command, texts)
    tallies = defaultdict(Counter)
    for (source, pairs, swaps), published, swapped in zip(plans, results[::2], results[1::2], strict=True):
        tally = Counter(documents=1, pairs=len(pairs), all_alarms=sum(p["flagged"] for p in published["pairs"]))
        tally["alarms"] = sum(verdict(published, *pair)["flagged"] for pair in pairs)
        for original, moved, opening in swaps:
            before, after = verdict(published, *original), verdict(swapped, *moved)
            right = sum((m > 0) + (m == 0) / 2 for m in (-before["margin"], after["margin"])) / 2
            tally.update(
                swaps=1, right=right, caught=after["flagged"], openings=opening, openings_right=right * opening
            )
        tallies[source].update(tally)
    return report(
        tallies,
        lambda t: {
            "swaps": t["swaps"],
            "accuracy": ratio(t["right"], t["swaps"]),
            "opening_accuracy": ratio(t["openings_right"], t["openings"]),
            "caught": ratio(t["caught"], t["swaps"]),
            "false_alarms": ratio(t["alarms"], t["pairs"]),
            "alarms_per_document": ratio(t["all_alarms"], t["documents"]),
        },
    )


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


def measure_emphasis(args: argparse.Namespace) -> dict:
    """Counts kana and kanji in prose paragraphs, so neither markup nor a tokenizer sways it.

    A wholly bold paragraph is a heading or a call-out, and is left out.
    """
    texts, plans = [], []
    for source, paths in documents(args.path):
        taken = 0
        for path in paths:
            if path.suffix == ".txt" or "wiki" in source:  # An encyclopedia's bold is a convention for headwords.
                continue
            text, bold = hide_bold(path.read_text(encoding="utf-8"))
            spans = filter(None, blocks(text, path.suffix))
            paragraphs = ({m.start() for m in JAPANESE.finditer(text, *span)} for span in spans)
            counted = {i for paragraph in paragraphs if not paragraph <= bold for i in paragraph}
            bold &= counted
            if BOLD_SHARE[0] <= ratio(len(bold), len(counted)) <= BOLD_SHARE[1]:
                texts.append((text, path.suffix))
                plans.append((source, counted, bold))
                taken += len(bold)
                if taken >= args.bold:
                    break

    tallies = defaultdict(Counter)
    for (source, counted, bold), result in zip(plans, score(args.command, texts), strict=True):
        strength = {i: value for start, end, value in result["words"] for i in range(start, end)}
        ranked = random.Random(0).sample(sorted(counted), len(counted))
        ranked.sort(key=lambda i: strength.get(i, float("-inf")), reverse=True)
        shown = {i for start, end in result["emphasis"] for i in range(start, end)} & counted
        tallies[source].update(
            documents=1,
            counted=len(counted),
            bold=len(bold),
            chance=len(bold) ** 2 / len(counted),
            matched=len(bold.intersection(ranked[: len(bold)])),
            shown=len(shown),
            shown_right=len(shown & bold),
        )
    return report(
        tallies,
        lambda t: {
            "documents": t["documents"],
            "f": ratio(t["matched"], t["bold"]),
            "f_by_chance": ratio(t["chance"], t["bold"]),
            "bold_share": ratio(t["bold"], t["counted"]),
            "shown_share": ratio(t["shown"], t["counted"]),
            "shown_precision": ratio(t["shown_right"], t["shown"]),
        },
    )


def measure_obvious(args: argparse.Namespace) -> dict:
    cases = [json.loads(line) for line in args.path.read_text(encoding="utf-8").splitlines()]
    texts, moves = [], []
    for case in cases:
        text = "\n\n".join([f"# {case['title']}", *case["paragraphs"]]) + "\n"
        pair = case["paragraphs"][case["pair"] : case["pair"] + 2]
        swapped, *moved = swap(text, *((text.index(p), text.index(p) + len(p)) for p in pair))
        texts += [(text, ".md"), (swapped, ".md")]
        moves.append(moved)
    results = score(args.command, texts)
    tallies = defaultdict(Counter)
    for case, moved, right, wrong in zip(cases, moves, results[::2], results[1::2], strict=True):
        noisy = any(p["flagged"] for p in right["pairs"])
        tallies[case["kind"]].update(cases=1, caught=verdict(wrong, *moved)["flagged"], noisy=noisy)
    return report(
        tallies,
        lambda t: {
            "cases": t["cases"],
            "caught": ratio(t["caught"], t["cases"]),
            "right_texts_flagged": ratio(t["noisy"], t["cases"]),
        },
    )


def ratio(part: float, whole: float) -> float:
    return round(part / whole, 4) if whole else 0.0


def report(tallies: dict[str, Counter], figures: Callable[[Counter], dict]) -> dict:
    for name, tally in tallies.items():
        print(f"{name:22}", "  ".join(f"{key} {value}" for key, value in figures(tally).items()))
    return figures(sum(tallies.values(), Counter()))


def main() -> None:
    tasks = {"order": measure_order, "emphasis": measure_emphasis, "obvious": measure_obvious}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("path", type=Path)
    parser.add_argument("--command", default=f"{PROGRAM} score", help="default: %(default)s")
    parser.add_argument("--swaps", type=int, default=300, help="swaps per source (default: %(default)s)")
    parser.add_argument("--bold", type=int, default=3000, help="bold characters per source (default: %(default)s)")
    args = parser.parse_args()
    print(json.dumps(tasks[args.task](args)))


if __name__ == "__main__":
    main()
