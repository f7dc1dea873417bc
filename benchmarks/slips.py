"""Plant the slips that real drafts have in published Markdown, and see what `merihari check` does about them.

    python benchmarks/slips.py FOLDER

Each subfolder is a source.
A unit is a paragraph with the code, lists, tables, quotes and pictures that directly follow it.
    steps   two neighbouring units change places, and at least one of them has such blocks
    moved   a unit lands two to five places away in its section
    stray   a paragraph lands in another section

`cured` is the share of slips for which one finding's fix gives back the published text. `misled` is the share that
draw new fixes of which none does. `noise` is order findings for every 100 paragraphs of the published text. This script
picks the blocks itself, so what Merihari leaves unchecked counts against it. The last line is JSON.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from outside import CONTAINER, JAPANESE, PROGRAM, is_prose, run_over, sources, top_level_blocks

NESTING = re.compile(CONTAINER + "|<details.*?</details>")
STOPS = "。．！？!?」:："
ATTACHED = {"fence", "bullet_list_open", "ordered_list_open", "table_open", "blockquote_open", "math_block"}
RULES = {"paragraph-order", "paragraph-place"}


class Unit(NamedTuple):
    start: int
    end: int
    section: int
    bare: bool


def runs_of_units(text: str) -> list[list[Unit]]:
    """Units with only blank lines between them. Anything unusual ends a run, and takes the unit before it along."""
    nested = [range(*m.span()) for m in NESTING.finditer(text)]
    runs, section, last_end = [[]], 0, 0
    for token, start, end in top_level_blocks(text):
        block, gap, last_end = text[start:end], text[last_end:start], end
        if gap.strip():
            runs.append([])
        paragraph = token.type == "paragraph_open" and not any(start in r for r in nested)
        if paragraph and gap.endswith("\n\n") and is_prose(block, STOPS):
            runs[-1].append(Unit(start, end, section, True))
        elif runs[-1] and (token.type in ATTACHED or (paragraph and re.fullmatch(r"!\[.*\]\(.*\)", block))):
            runs[-1][-1] = runs[-1][-1]._replace(end=end, bare=False)
        else:
            heading = token.type == "heading_open"
            if runs[-1] and not heading:
                runs[-1].pop()
            section += heading
            runs.append([])
    return [run for run in runs if run]


def rearranged(text: str, units: list[Unit]) -> str:
    start, end = min(u.start for u in units), max(u.end for u in units)
    return text[:start] + "\n\n".join(text[u.start : u.end] for u in units) + text[end:]


def plant(text: str, runs: list[list[Unit]], chance: random.Random) -> dict[str, str]:
    """One planted copy for each kind of slip that the document has room for."""
    planted = {}
    pairs = [(a, b) for run in runs for a, b in pairwise(run)]
    if steps := [(a, b) for a, b in pairs if not (a.bare and b.bare)]:
        planted["steps"] = rearranged(text, list(chance.choice(steps))[::-1])
    if spans := [run[i : i + n] for run in runs for n in range(3, 7) for i in range(len(run) - n + 1)]:
        units = chance.choice(spans)
        planted["moved"] = rearranged(text, chance.choice([units[1:] + units[:1], units[-1:] + units[:-1]]))
    movable = [
        u for run in runs if len(run) > 1 for u in run if u.bare and len(JAPANESE.findall(text[u.start : u.end])) >= 40
    ]
    if strays := [(u, host) for u in movable for run in runs for host in run if 0 < abs(host.section - u.section) <= 3]:
        unit, host = chance.choice(strays)
        cuts = sorted([(unit.start, unit.end, ""), (host.end, host.end, "\n\n" + text[unit.start : unit.end])])
        planted["stray"] = edited(text, cuts)
    return {kind: re.sub(r"\n{3,}", "\n\n", copy) for kind, copy in planted.items() if lines(copy) != lines(text)}


def edited(text: str, edits: list[tuple[int, int, str]]) -> str:
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def lines(text: str) -> list[str]:
    """Blind only to trailing spaces and repeated blank lines."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in text.split("\n"))).strip("\n").split("\n")


def fixes(text: str, result: dict) -> list[tuple[str, list[tuple[int, int, str]]]]:
    """Each finding's wording at its place, and the edits of its preferred fix."""
    if "diagnostics" in result:
        found = (d for d in result["diagnostics"] if d["code"] in RULES)
        return [(text[slice(*d["span"])], [(*e["span"], e["text"]) for e in d["edits"]]) for d in found]
    return [
        (text[slice(*f["span"])], [(*f["first"], text[slice(*f["second"])]), (*f["second"], text[slice(*f["first"])])])
        for f in result["findings"]
    ]


def check(command: str, texts: list[str]) -> list[dict]:
    names, output = run_over(f"{command} --format json", [(text, ".md") for text in texts])
    results = {Path(file["path"]).name: file for file in json.loads(output)["files"]}
    return [results[name] for name in names]


def plans(root: Path, limit: int) -> Iterator[tuple[str, str, int, dict[str, str]]]:
    for source, paths in sources(root):
        taken = 0
        for path in (path for path in paths if path.suffix == ".md"):
            text = re.sub(r"\n{3,}", "\n\n", path.read_text(encoding="utf-8"))
            runs = runs_of_units(text) if len(text) <= 30_000 else []
            if taken < limit and (planted := plant(text, runs, random.Random(path.name))):
                taken += 1
                yield source, text, sum(map(len, runs)), planted


def figures(tally: Counter) -> dict:
    def ratio(part: int, whole: int) -> float:
        return round(part / whole, 3) if whole else 0.0

    kinds = {
        k: {"n": tally[k], **{x: ratio(tally[k, x], tally[k]) for x in ("cured", "misled")}}
        for k in ("steps", "moved", "stray")
    }
    return kinds | {"noise": ratio(100 * tally["findings"], tally["paragraphs"])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("--command", default=f"{PROGRAM} check", help="default: %(default)s")
    parser.add_argument("--documents", type=int, default=40, help="documents per source (default: %(default)s)")
    args = parser.parse_args()

    work = list(plans(args.path, args.documents))
    results = iter(check(args.command, [copy for _, text, _, planted in work for copy in (text, *planted.values())]))
    tallies = defaultdict(Counter)
    for source, text, paragraphs, planted in work:
        published, tally = fixes(text, next(results)), tallies[source]
        tally.update(paragraphs=paragraphs, findings=len(published))
        old = {place for place, _ in published}
        for kind, copy in planted.items():
            found = fixes(copy, next(results))
            cured = any(lines(edited(copy, edits)) == lines(text) for _, edits in found)
            tally[kind] += 1
            tally[kind, "cured"] += cured
            tally[kind, "misled"] += not cured and any(edits and place not in old for place, edits in found)
    for source, tally in tallies.items():
        print(f"{source:20}", json.dumps(figures(tally)).replace('"', ""))
    print(json.dumps(figures(sum(tallies.values(), Counter()))))


if __name__ == "__main__":
    main()
