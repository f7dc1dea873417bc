"""One document's parts of the page. They are strings, so that a run of many files keeps no document alive."""

from typing import NamedTuple

from merihari.cli.checked import Checked
from merihari.cli.formats.html.cards import card
from merihari.cli.formats.html.elements import Html, join, tag
from merihari.cli.formats.html.flow import outline_of, strip
from merihari.cli.formats.html.manuscript import Manuscript
from merihari.cli.terminal import visible
from merihari.messages import _


class Card(NamedTuple):
    anchor: str
    code: str
    content: Html


class Article(NamedTuple):
    anchor: str
    name: str
    title: str
    counts: Html
    cards: list[Card]
    text: Html

    @classmethod
    def of(cls, checked: Checked, anchor: str) -> "Article":
        manuscript, name = Manuscript(checked, anchor), visible(checked.source.name)
        counts = (
            _count(_("Pairs checked"), len(checked.verdicts)),
            _count(_("Findings"), len(checked.findings), "findings"),
            _count(_("Highlights"), len(checked.highlights)),
        )
        cards = [
            Card(f"{anchor}-f{number}", finding.code, card(manuscript, number, finding))
            for number, finding in enumerate(checked.findings, 1)
        ]
        text = join(
            section(_("How each paragraph follows the last"), strip(manuscript)),
            section(_("Outline"), outline_of(manuscript)),
            section(_("Document"), manuscript.whole()),
        )
        return cls(anchor, name, manuscript.published.title() or name, tag("dl", *counts), cards, text)

    def header(self) -> Html:
        return tag("header", tag("p.path", self.name), tag("h1", self.title, lang="ja"), self.counts)

    def folded(self) -> Html:
        """A browser opens it when a link leads inside."""
        names = tag("span", tag("b", self.title, lang="ja"), tag("span.path", self.name))
        return tag("details.document", tag("summary", names, self.counts), self.text)


def section(heading: str, *content: Html) -> Html:
    return tag("section", tag("h2", heading), *content) if any(content) else Html()


def _count(label: str, number: int, style: str = "") -> Html:
    return tag(f"div.{style if number else ''}", tag("dt", label), tag("dd", f"{number:,}"))
