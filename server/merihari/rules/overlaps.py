"""The one place that settles overlaps: between findings, and between fixes that are applied together."""

from bisect import bisect_left
from collections.abc import Iterable

from merihari.document.edits import Edit
from merihari.document.prose import Span
from merihari.rules import RULES
from merihari.rules.finding import Finding, Fix


def best_explanations(findings: Iterable[Finding]) -> list[Finding]:
    """One slip gives one finding. A named reason beats statistics, and then the registry's order decides."""
    ranks = {code: rank for rank, code in enumerate(RULES)}
    explained_by: dict[tuple[str, int], str] = {}
    kept = []
    for finding in sorted(findings, key=lambda finding: (finding.statistical, ranks[finding.code])):
        places = [(concern, block) for concern in RULES[finding.code].concerns for block in finding.blocks]
        if all(explained_by.get(place, finding.code) == finding.code for place in places):
            explained_by |= dict.fromkeys(places, finding.code)
            kept.append(finding)
    return sorted(kept, key=lambda finding: finding.span)


class FixSet:
    """Fixes that can be applied at once, since none reaches into the text that another changes or moves over."""

    def __init__(self, fixes: Iterable[Fix] = ()) -> None:
        self.edits: list[Edit] = []
        self._extents: list[Span] = []
        for fix in fixes:
            if self.has_room_for(fix):
                self.add(fix)

    def __len__(self) -> int:
        return len(self._extents)

    def has_room_for(self, fix: Fix) -> bool:
        start, end = extent = _extent(fix)
        index = bisect_left(self._extents, extent)
        return all(end < low or high < start for low, high in self._extents[max(index - 1, 0) : index + 1])

    def add(self, fix: Fix) -> None:
        self._extents.insert(bisect_left(self._extents, _extent(fix)), _extent(fix))
        self.edits += fix.edits


def _extent(fix: Fix) -> Span:
    return min(edit.start for edit in fix.edits), max(edit.end for edit in fix.edits)
