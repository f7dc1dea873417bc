"""One self-contained page for a writer or their editor. It runs no script and fetches nothing."""

from collections.abc import Iterator, Sequence
from importlib.resources import files

from merihari.cli.formats.html.article import Article, Card, section
from merihari.cli.formats.html.elements import Html, join, tag
from merihari.cli.run import Run
from merihari.cli.terminal import emit, visible
from merihari.messages import _, language
from merihari.rules import RULES

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""


def write_html(run: Run) -> None:
    articles = [Article.of(checked, f"d{number}") for number, checked in enumerate(run, 1)]
    report = _("Merihari report")
    body = tag(
        "body",
        tag("header.masthead", tag("b", report), tag("span", run.summary())),
        *(tag("p.error", visible(error)) for error in run.errors),
        *(tag("p.error", visible(str(each))) for each in run.not_read),
        tag("main", *_main(articles)),
        tag("footer", _("These are suggestions. Read both ways, and take only those that you agree with.")),
    )
    styles = Html(files(__name__).joinpath("report.css").read_text("utf-8"))
    title = f"{articles[0].title} - {report}" if len(articles) == 1 else report
    head = tag("head", Html(_HEAD), tag("title", title), tag("style", styles))
    emit(f"<!doctype html>\n{tag('html', head, body, lang=language())}\n".encode())


def _main(articles: Sequence[Article]) -> Iterator[Html]:
    """Findings come first. Of several files, the full texts follow all the findings, folded away."""
    cards = [card for article in articles for card in article.cards]
    linked = {card.anchor: _linked(cards, index) for index, card in enumerate(cards)}

    def findings(article: Article) -> Html:
        return section(_("Findings"), *(linked[card.anchor] for card in article.cards))

    if len(articles) == 1:
        yield tag("article", articles[0].header(), findings(articles[0]), articles[0].text)
        return
    doubted = [article for article in articles if article.cards]
    if doubted:
        yield tag("nav.index", _by_rule(cards), _by_file(doubted))
    yield from (tag("article", article.header(), findings(article), id=article.anchor) for article in doubted)
    if articles:
        yield tag("article.documents", section(_("Full texts"), *(article.folded() for article in articles)))


def _linked(cards: Sequence[Card], index: int) -> Html:
    steps = tag(
        "p.steps",
        tag("a", _("Previous"), href=f"#{cards[index - 1].anchor}", rel="prev") if index else "",
        tag("span", f"{index + 1:,} / {len(cards):,}"),
        tag("a", _("Next"), href=f"#{cards[index + 1].anchor}", rel="next") if index + 1 < len(cards) else "",
    )
    return tag("div.finding", steps if len(cards) > 1 else "", cards[index].content, id=cards[index].anchor)


def _by_rule(cards: Sequence[Card]) -> Html:
    rows = []
    for code, rule in RULES.items():
        if own := [card for card in cards if card.code == code]:
            name = tag("a", tag("code", code), href=f"#{own[0].anchor}")
            rows.append((join(name, " ", _(rule.summary)), len(own)))
    return _table(_("Rule"), rows)


def _by_file(articles: Sequence[Article]) -> Html:
    return _table(_("File"), [(tag("a", each.name, href=f"#{each.anchor}"), len(each.cards)) for each in articles])


def _table(heading: str, rows: Sequence[tuple[Html, int]]) -> Html:
    cells = (tag("tr", tag("td", label), tag("td.findings", f"{count:,}")) for label, count in rows)
    return tag("table", tag("tr", tag("th", heading), tag("th", _("Findings"))), *cells)
