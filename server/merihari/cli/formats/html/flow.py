"""A document at a glance: its outline, and how firmly each paragraph follows the last."""

import math
from collections.abc import Sequence

from merihari.cli.formats.html.elements import Html, join, tag, without_invisible
from merihari.cli.formats.html.manuscript import Manuscript
from merihari.document.outline import Entry, outline
from merihari.document.prose import ATOM, Mark
from merihari.messages import _
from merihari.order.report import Verdict

_OPENING = 60


def outline_of(manuscript: Manuscript) -> Html:
    """Empty for a document that has neither headings nor paragraphs."""
    entries = outline(manuscript.document)
    return tag("nav.outline", _entries(manuscript, entries), lang="ja") if entries else Html()


def _entries(manuscript: Manuscript, entries: Sequence[Entry]) -> Html:
    return tag("ul", *(_entry(manuscript, entry) for entry in entries if not _is_hidden(manuscript, entry)))


def _is_hidden(manuscript: Manuscript, entry: Entry) -> bool:
    return manuscript.published.is_hidden(manuscript.document.span_of(entry.blocks))


def _entry(manuscript: Manuscript, entry: Entry) -> Html:
    first = entry.blocks.start
    # A section answers for its heading, and for the lists and code that come before its first paragraph.
    own = range(first, entry.children[0].blocks.start) if entry.children else entry.blocks
    row = tag("div", tag("a", _opening(manuscript, first), href=manuscript.link(first)), manuscript.badges(own))
    children = _entries(manuscript, entry.children) if entry.children else ""
    return tag("li.section" if entry.is_section else "li", row, children)


def _opening(manuscript: Manuscript, index: int) -> str:
    """Without struck-out words, which would read as part of the sentence here."""
    document = manuscript.document
    if not (runs := document.blocks[index].prose):
        return without_invisible(document.shown(index))[:_OPENING] or "…"
    atoms, shown = iter(runs[0].atoms), []
    for character, marks in zip(runs[0].text[: 4 * _OPENING], runs[0].marks.tolist(), strict=False):
        piece = next(atoms) if character == ATOM else character
        shown.append("" if marks & Mark.STRUCK.value else piece)
    return without_invisible("".join(shown))[:_OPENING] or "…"


def strip(manuscript: Manuscript) -> Html:
    """Empty if no pair was checked."""
    checked = manuscript.checked
    flagged = {finding.blocks[0] for finding in checked.findings if finding.swap}
    bars = [_bar(manuscript, verdict, verdict.block in flagged) for verdict in checked.verdicts]
    legend = (
        tag("li.firm", _("Up: follows firmly")),
        tag("li.loose", _("Down: would also read the other way round")),
        tag("li.flagged", _("Doubtful")),
    )
    return join(tag("div.strip", *bars), tag("ul.legend", *legend)) if bars else Html()


def _bar(manuscript: Manuscript, verdict: Verdict, flagged: bool) -> Html:
    kind = "flagged" if flagged else "loose" if verdict.margin > 0 else "firm"
    label = f"{manuscript.place(verdict.second[0])}: {_opening(manuscript, verdict.block + 1)[:30]}"
    # The margin is log odds, so this is how much likelier one order is than the other.
    height = f"--height:{math.tanh(abs(verdict.margin) / 2):.2f}"
    return tag(f"a.{kind}", href=manuscript.link(verdict.block + 1), title=label, style=height)
