"""What `merihari check` does about model-written drafts that each have one slip.

    python benchmarks/fresh_drafts.py order benchmarks/drafts/order-unseen
    python benchmarks/fresh_drafts.py structure benchmarks/drafts/structure-unseen

`order` puts one unit of each draft out of place. A slip is cured if one fix
gives back the sound draft, and misled if there are fixes and none does. `structure` reads RULE-NN.md, which that rule
should catch, and sound-NN.md.

The rules were fitted to the folders without `-unseen`. The docs give the first run on the others, whose false alarms
have since been mended.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from merihari.analysis import OpenDocument
from merihari.document.edits import apply
from merihari.rules.finding import Finding
from merihari.workspace.manuscripts import syntax_for
from order_drafts import drafts

Outcome = tuple[Path, dict[str, bool], tuple[Finding, ...]]


def findings(path: Path, text: str) -> tuple[Finding, ...]:
    return OpenDocument(text, syntax_for(path)).current.findings()


def order(folder: Path) -> Iterator[Outcome]:
    for draft in drafts(folder):
        path = folder / (draft.name + draft.suffix)
        found, alarms = findings(path, draft.slipped), findings(path, draft.right)
        fixes = [each.preferred_fix for each in found if each.preferred_fix]
        cured = draft.right.split() in [apply(draft.slipped, fix.edits).split() for fix in fixes]
        yield path, {"cured": cured, "misled": bool(fixes) and not cured, "sound flagged": bool(alarms)}, found + alarms


def structure(folder: Path) -> Iterator[Outcome]:
    for path in sorted(folder.glob("*.md")):
        found = findings(path, path.read_text("utf-8"))
        codes = [each.code for each in found]
        yield path, {"caught": kind_of(path) in codes, "other findings": bool(set(codes) - {kind_of(path)})}, found


def kind_of(path: Path) -> str:
    return path.name.rpartition("-")[0]


def main() -> None:
    tasks = {"order": order, "structure": structure}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--each", action="store_true", help="also list each draft and its findings")
    arguments = parser.parse_args()
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for path, outcome, found in tasks[arguments.task](arguments.folder):
        for name in (kind_of(path), "~all"):
            tallies[name].update({"drafts": 1, **{key: int(holds) for key, holds in outcome.items()}})
        if arguments.each:
            print(path.name, [key for key, holds in outcome.items() if holds], *(each.message for each in found))
    for name, tally in sorted(tallies.items()):
        print(f"{name.lstrip('~'):20}", "  ".join(f"{key} {count}" for key, count in tally.items()))


if __name__ == "__main__":
    main()
