"""One self-contained page for a writer or their editor. It runs no script and fetches nothing."""

import math
from importlib.resources import files

from merihari.cli.checked import Checked
from merihari.cli.formats.elements import Html, join, tag
from merihari.cli.formats.manuscript import Manuscript
from merihari.cli.run import Run
from merihari.cli.terminal import emit, visible
from merihari.messages import Language, Message
from merihari.order.finding import Finding, Verdict

_HEAD = """<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
"""
_WORDS = {
    "report": Message("メリハリ レポート", "Merihari report"),
    "pairs": Message("調べた段落の組", "Pairs checked"),
    "findings": Message("順序の指摘", "Doubtful pairs"),
    "highlights": Message("強調の候補", "Highlights"),
    "file": Message("ファイル", "File"),
    "flow": Message("段落のつながり", "How each paragraph follows the last"),
    "firm": Message("上向き: 今の順序が自然", "Up: follows firmly"),
    "loose": Message("下向き: 逆の順序でも読める", "Down: would also read the other way round"),
    "flagged": Message("指摘あり", "Doubtful"),
    "before": Message("今の順序", "As written"),
    "after": Message("入れ替えた順序", "Swapped"),
    "text": Message("本文", "Document"),
    "line": Message("{} 行目", "Line {}"),
    "advice": Message(
        "指摘と候補は提案です。読み比べて、よいと思うものだけを採ってください。",
        "These are suggestions. Read both ways, and take only those that you agree with.",
    ),
}


def write_html(run: Run) -> None:
    words = _words(run.language)
    rows, articles, title = [], [], words["report"]
    for number, checked in enumerate(run, 1):
        article = _Article(checked, f"d{number}", run.language)
        rows.append(article.row())
        articles.append(article.whole())
        title = f"{article.title} - {words['report']}" if number == 1 else words["report"]
    columns = tag("tr", *(tag("th", words[key]) for key in ("file", "pairs", "findings", "highlights")))
    body = tag(
        "body",
        tag("header.masthead", tag("b", words["report"]), tag("span", run.summary())),
        *(tag("p.error", visible(error)) for error in run.errors),
        tag("nav", tag("table", columns, *rows)) if len(rows) > 1 else "",
        tag("main", *articles),
        tag("footer", words["advice"]),
    )
    styles = Html(files(__package__).joinpath("report.css").read_text("utf-8"))
    head = tag("head", Html(_HEAD), tag("title", title), tag("style", styles))
    emit(f"<!doctype html>\n{tag('html', head, body, lang=run.language)}\n".encode())


def _words(language: Language) -> dict[str, str]:
    return {key: message.text(language) for key, message in _WORDS.items()}


class _Article:
    def __init__(self, checked: Checked, anchor: str, language: Language) -> None:
        self._checked, self._anchor, self._language = checked, anchor, language
        self._words, self._manuscript = _words(language), Manuscript(checked, language)
        self._name = visible(checked.source.name)
        self._counts = {"pairs": checked.verdicts, "findings": checked.findings, "highlights": checked.highlights}
        # Each doubtful paragraph, with the number of its finding.
        self._doubtful = {each.block + side: n for n, each in enumerate(checked.findings, 1) for side in (0, 1)}
        self.title = checked.document.title or self._name

    def row(self) -> Html:
        counts = (tag(f"td.{key if items else ''}", f"{len(items):,}") for key, items in self._counts.items())
        return tag("tr", tag("td", tag("a", self._name, href=f"#{self._anchor}")), *counts)

    def whole(self) -> Html:
        counts = (
            tag(f"div.{key if items else ''}", tag("dt", self._words[key]), tag("dd", f"{len(items):,}"))
            for key, items in self._counts.items()
        )
        cards = [self._card(number, finding) for number, finding in enumerate(self._checked.findings, 1)]
        blocks = map(self._block, range(len(self._checked.document.blocks)))
        return tag(
            "article",
            tag("header", tag("p.path", self._name), tag("h1", self.title, lang="ja"), tag("dl", *counts)),
            self._section("flow", self._strip()) if self._checked.verdicts else "",
            self._section("findings", *cards) if cards else "",
            self._section("text", tag("div.manuscript", *blocks, lang="ja")),
            id=self._anchor,
        )

    def _section(self, key: str, *content: Html) -> Html:
        return tag("section", tag("h2", self._words[key]), *content)

    def _strip(self) -> Html:
        flagged = {finding.block for finding in self._checked.findings}
        bars = (self._bar(verdict, verdict.block in flagged) for verdict in self._checked.verdicts)
        legend = (tag(f"li.{key}", self._words[key]) for key in ("firm", "loose", "flagged"))
        return join(tag("div.strip", *bars), tag("ul.legend", *legend))

    def _bar(self, verdict: Verdict, flagged: bool) -> Html:
        kind = "flagged" if flagged else "loose" if verdict.margin > 0 else "firm"
        label = f"{self._line(verdict.second[0])}: {self._checked.paragraph(verdict.block + 1)[:30]}"
        # The margin is log odds, so this is how much likelier one order is than the other.
        height = f"--height:{math.tanh(abs(verdict.margin) / 2):.2f}"
        return tag(f"a.{kind}", href=f"#{self._anchor}-b{verdict.block + 1}", title=label, style=height)

    def _card(self, number: int, finding: Finding) -> Html:
        first, second = (
            tag(f"div.paragraph.{side}", self._manuscript.block(block), lang="ja")
            for block, side in enumerate(("first", "second"), finding.block)
        )
        line = tag("a", self._line(finding.first[0]), href=f"#{self._anchor}-b{finding.block}")
        reason = tag("h3", tag("span.badge", str(number)), tag("span", finding.message.text(self._language)), line)
        before = tag("div.before", tag("h4", self._words["before"]), first, second)
        after = tag("div.after", tag("h4", self._words["after"]), second, first)
        return tag("div.finding", reason, tag("div.orders", before, after), id=f"{self._anchor}-f{number}")

    def _block(self, index: int) -> Html:
        number = self._doubtful.get(index)
        opens = number and number != self._doubtful.get(index - 1)
        badge = tag("a.badge", str(number), href=f"#{self._anchor}-f{number}") if opens else ""
        content = self._manuscript.block(index)
        return tag("div.block.doubtful" if number else "div.block", badge, content, id=f"{self._anchor}-b{index}")

    def _line(self, offset: int) -> str:
        return self._words["line"].format(self._checked.position(offset).line)
