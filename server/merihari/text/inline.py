"""The inline markup of one Markdown paragraph, taken out."""

import re
from typing import Any

from merihari.text.draft import Draft
from merihari.text.prose import ATOM, Mark, Prose
from merihari.text.ruby import strip_notation

URL = re.compile(r"https?://[!#-'*-;=?-Z^-z|~]+|(?<![\w.+-])[\w.+-]{1,64}+@[a-z0-9-]++\.[a-z0-9.-]+", re.ASCII)
TEMPLATE_TAG = re.compile(r"\{\{(?:(?!\{\{).){0,1000}?\}\}|\{%(?:(?!\{%).){0,1000}?%\}")

_BOLD, _LINK, _STYLED = int(Mark.BOLD), int(Mark.LINK), int(Mark.STYLED)
_MARKS = {"Strong": _BOLD, "Link": _LINK, "Emphasis": _STYLED, "Strikethrough": _STYLED}
_TAG_MARKS = {"b": _BOLD, "strong": _BOLD, "mark": _BOLD, "a": _LINK, "ruby": int(Mark.RUBY)}
_HIDING_TAGS = {"rt", "rp", "sup", "code", "kbd"}
_TAG = re.compile(r"<(/?)(\w+)")
_FOOTNOTE = re.compile(r"\[\^[^\[\]]{1,100}\]|\^\[[^\[\]]{1,500}\]|!\[\[[^\[\]]{1,300}\]\]")
_ANCHOR_OR_COMMENT = re.compile(r"\{[#:/][^{}]{1,200}\}")
_EMOJI = re.compile(r":(?<![\w:]:)[a-z][a-z0-9_]{2,30}:(?![\w:])", re.ASCII)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]]{1,200})\]\]")
# Its definition is in another block, so the parser took it for text.
_REFERENCE_LINK = re.compile(r"!?\[([^\[\]]{1,300})\](?:\[[^\[\]]{0,200}\])?")
# What CommonMark refuses, such as `**(a)**b`, the author still meant as bold.
_MEANT_BOLD = re.compile(r"\*\*([^*]{1,500})\*\*")
_SPACE = re.compile(" +")


def atomise_urls(draft: Draft) -> None:
    if "://" in draft.text or "@" in draft.text:
        draft.atomise(URL)


def finish(draft: Draft) -> Prose:
    """Take out what Markdown's dialects add to CommonMark."""
    text = draft.text
    if "{" in text:
        draft.atomise(TEMPLATE_TAG)
        draft.keep(_ANCHOR_OR_COMMENT)
    if "[" in text:
        draft.keep(_FOOTNOTE)
        draft.keep(_WIKI_LINK, _LINK)
        draft.keep(_REFERENCE_LINK, _LINK)
    if "**" in text:
        draft.keep(_MEANT_BOLD, _BOLD)
    atomise_urls(draft)
    if ":" in text:
        draft.keep(_EMOJI)
    strip_notation(draft)
    if " " in text and ("  " in draft.text or any(mark & _BOLD for mark in set(draft.marks))):
        draft.replace(_SPACE, lambda match: _space(match, draft.marks))
    return draft.finish()


def _space(match: re.Match[str], marks: bytearray) -> str:
    """Authors pad bold with spaces to make it render, and a model must not learn from those."""
    before, after = match.start() - 1, match.end()
    if before < 0 or after == len(match.string) or (match.string[before] + match.string[after]).isascii():
        return " "
    return "" if (marks[before] ^ marks[after]) & _BOLD else " "


class InlineReader:
    """Takes the parser's inline events for one paragraph. Offsets count from `base`."""

    def __init__(self, source: str, base: int) -> None:
        self._source, self._base = source, base
        self._mark = 0
        self._hidden_from: int | None = None
        self.draft = Draft()
        self.has_image = False

    def feed(self, event: str, detail: Any, start: int, end: int) -> None:
        if event in ("Start", "End"):
            self._toggle(detail, event == "Start", start)
        elif event == "InlineHtml":
            self._tag(start, end)
        elif self._hidden_from is not None:
            return
        elif event == "Text" and len(detail) == end - start:
            self.draft.copy(self._source[start:end], start - self._base, self._mark)
        elif event == "Text":
            self.draft.stand_in(detail.replace(ATOM, ""), start - self._base, end - self._base, self._mark)
        elif event in ("Code", "InlineMath", "DisplayMath"):
            self._atom(self._source[start:end].strip("`$"), start, end)
        elif event in ("SoftBreak", "HardBreak"):
            self.draft.stand_in("\n", start - self._base, end - self._base, self._mark)

    def _atom(self, content: str, start: int, end: int) -> None:
        self.draft.atom(content, start - self._base, end - self._base, self._mark)

    def _toggle(self, tag: str, opens: bool, start: int) -> None:
        if tag == "Image":
            self.has_image = True
            self._hidden_from = start if opens else None
        elif mark := _MARKS.get(tag):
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
        elif mark := _TAG_MARKS.get(name):
            self._mark = self._mark | mark if opens else self._mark & ~mark
            if name == "ruby":  # HTML lets `</rt>` be left out
                self._hidden_from = None
