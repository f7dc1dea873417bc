"""The inline markup of one Markdown paragraph, taken out."""

import re
from typing import Any

from merihari.text.prose import Draft, Mark, Prose
from merihari.text.ruby import strip_notation

URL = re.compile(r"https?://[!#-'*-;=?-Z^-z|~]+|[\w.+-]{1,64}@[a-z0-9-]+\.[a-z0-9.-]+", re.ASCII)
TEMPLATE_TAG = re.compile(r"\{\{[^\n]{0,1000}?\}\}|\{%[^\n]{0,1000}?%\}")

_MARKS = {"Strong": Mark.BOLD, "Link": Mark.LINK, "Emphasis": Mark.STYLED, "Strikethrough": Mark.STYLED}
_TAG_MARKS = {"b": Mark.BOLD, "strong": Mark.BOLD, "mark": Mark.BOLD, "a": Mark.LINK, "ruby": Mark.RUBY}
_HIDING_TAGS = {"rt", "rp", "sup", "code", "kbd"}
_TAG = re.compile(r"<(/?)(\w+)")
_FOOTNOTE_OR_ANCHOR = re.compile(
    r"\[\^[^\[\]]{1,100}\]|\^\[[^\[\]]{1,500}\]|\{[#:/][^{}]{1,200}\}|!\[\[[^\[\]]{1,300}\]\]"
)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]]{1,200})\]\]")
# Its definition is in another block, so the parser took it for text.
_REFERENCE_LINK = re.compile(r"!?\[([^\[\]]{1,300})\](?:\[[^\[\]]{0,200}\])?")
# What CommonMark refuses, such as `**(a)**b`, the author still meant as bold.
_MEANT_BOLD = re.compile(r"\*\*([^*]{1,500})\*\*")
_SPACE = re.compile(" +")


class InlineReader:
    """Takes the parser's inline events for one paragraph. Offsets count from `base`."""

    def __init__(self, source: str, base: int) -> None:
        self._source, self._base = source, base
        self._draft = Draft()
        self._mark = 0
        self._hidden_from: int | None = None
        self.has_image = False

    def feed(self, event: str, detail: Any, start: int, end: int) -> None:
        if event in ("Start", "End"):
            self._toggle(detail, event == "Start", start)
        elif event == "InlineHtml":
            self._tag(start, end)
        elif self._hidden_from is not None:
            return
        elif event == "Text" and len(detail) == end - start:
            self._draft.copy(self._source[start:end], start - self._base, self._mark)
        elif event == "Text":
            self._draft.stand_in(detail.replace("\ufffc", ""), start - self._base, end - self._base, self._mark)
        elif event in ("Code", "InlineMath", "DisplayMath"):
            self._atom(self._source[start:end].strip("`$"), start, end)
        elif event in ("SoftBreak", "HardBreak"):
            self._draft.stand_in("\n", start - self._base, end - self._base, self._mark)

    def finish(self) -> Prose:
        draft = self._draft
        draft.atomise(TEMPLATE_TAG)
        draft.keep(_FOOTNOTE_OR_ANCHOR)
        draft.keep(_WIKI_LINK, Mark.LINK)
        draft.keep(_REFERENCE_LINK, Mark.LINK)
        draft.keep(_MEANT_BOLD, Mark.BOLD)
        draft.atomise(URL)
        strip_notation(draft)
        if any(draft.marks):
            draft.replace(_SPACE, self._space)
        return draft.finish()

    def _space(self, match: re.Match[str]) -> str:
        """Authors pad bold with spaces to make it render, and a model must not learn from those."""
        before, after = match.start() - 1, match.end()
        if before < 0 or after == len(match.string) or (match.string[before] + match.string[after]).isascii():
            return " "
        marks = self._draft.marks
        return "" if (marks[before] ^ marks[after]) & Mark.BOLD else " "

    def _atom(self, content: str, start: int, end: int) -> None:
        self._draft.atom(content, start - self._base, end - self._base, self._mark)

    def _toggle(self, tag: str, opens: bool, start: int) -> None:
        if tag == "Image":
            self.has_image = True
            self._hidden_from = start if opens else None
        elif mark := int(_MARKS.get(tag, 0)):
            self._mark = self._mark | mark if opens else self._mark & ~mark

    def _tag(self, start: int, end: int) -> None:
        if not (tag := _TAG.match(self._source, start, end)):
            return
        opens, name = not tag[1], tag[2].lower()
        if name == "img":
            self.has_image = True
        elif name in _HIDING_TAGS:
            if not opens and name in ("code", "kbd") and self._hidden_from is not None:
                content = self._source[self._hidden_from : start].partition(">")[2]
                self._atom(content, self._hidden_from, end)
            self._hidden_from = start if opens else None
        elif mark := int(_TAG_MARKS.get(name, 0)):
            self._mark = self._mark | mark if opens else self._mark & ~mark
