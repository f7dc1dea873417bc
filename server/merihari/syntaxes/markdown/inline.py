"""The inline markup of one Markdown paragraph, taken out."""

import re
from typing import Any

from merihari.document.builder import URL, ProseBuilder
from merihari.document.prose import ATOM, Mark, Prose, Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.ruby import NOTATION, may_hold_notation, strip_notation
from merihari.syntaxes.unknown_notation import KNOWN, unknown_notation

CODE_SPAN = lazy_regex(r"(?<!`)(`++)(?:[^`]|(?!\1(?!`))`++){1,2000}?\1(?!`)")
TEMPLATE_TAG = lazy_regex(r"\{\{(?:(?!\{\{).){0,1000}?\}\}|\{%(?:(?!\{%).){0,1000}?%\}")

_BOLD, _LINK, _STYLED = int(Mark.BOLD), int(Mark.LINK), int(Mark.STYLED)
_STRUCK = int(Mark.STYLED | Mark.STRUCK)
_MARKS = {"Strong": _BOLD, "Link": _LINK, "Emphasis": _STYLED, "Strikethrough": _STRUCK}
_TAG_MARKS = {
    "b": _BOLD,
    "strong": _BOLD,
    "mark": _BOLD,
    "a": _LINK,
    "del": _STRUCK,
    "s": _STRUCK,
    "ruby": int(Mark.RUBY),
}
_HIDING_TAGS = {"rt", "rp", "sup", "code", "kbd"}
_KNOWN_TAGS = {*_TAG_MARKS, *_HIDING_TAGS, "br", "wbr", "img", "em", "i", "u", "small", "sub"}
_TAG = lazy_regex(r"<(/?)(\w+)")
_FOOTNOTE = lazy_regex(r"\[\^[^\[\]]{1,100}\]|\^\[[^\[\]]{1,500}\]|!\[\[[^\[\]]{1,300}\]\]")
_ANCHOR_OR_COMMENT = lazy_regex(r"\{[#:/][^{}]{1,200}\}|%%(?:(?!%%).){1,1000}%%", re.DOTALL)
_EMOJI = lazy_regex(r":(?<![\w:]:)[a-z][a-z0-9_]{2,30}:(?![\w:])", re.ASCII)
_WIKI_LINK = lazy_regex(r"\[\[(?:[^\[\]|]{1,200}\|)?([^\[\]]{1,200})\]\]")
# Its definition is in another block, so the parser took it for text.
_REFERENCE_LINK = lazy_regex(r"!?\[([^\[\]]{1,300})\](?:\[[^\[\]]{0,200}\])?")
# What CommonMark refuses, such as `**(a)**b`, the author still meant as bold.
_MEANT_BOLD = lazy_regex(r"\*\*([^*]{1,500})\*\*")
_SPACE = lazy_regex(" +")
_KNOWN = (URL, _WIKI_LINK, lazy_regex(r"\*\*|\[\^[^\[\]]{1,100}\]|\[[^\[\]]{1,300}\]\[[^\[\]]{0,200}\]"))


def finish(builder: ProseBuilder, source: str, offset: int = 0) -> Prose:
    """Take out what dialects add to CommonMark. `source` is what the parser took for text, from `offset` on."""
    text = builder.text
    if "{" in text or "%%" in text:
        builder.atomise(TEMPLATE_TAG)
        builder.keep(_ANCHOR_OR_COMMENT)
    if "[" in text:
        builder.keep(_FOOTNOTE)
        builder.keep(_WIKI_LINK, _LINK)
        builder.keep(_REFERENCE_LINK, _LINK)
    if "**" in text:
        builder.keep(_MEANT_BOLD, _BOLD)
    builder.atomise_urls()
    if ":" in text:
        builder.keep(_EMOJI)
    strip_notation(builder)
    if " " in text and ("  " in builder.text or any(mark & _BOLD for mark in set(builder.marks))):
        builder.replace(_SPACE, lambda match: _space(match, builder.marks))
    known = (NOTATION, *_KNOWN) if may_hold_notation(source) else _KNOWN
    return builder.finish([(start + offset, end + offset) for start, end in unknown_notation(source, known)])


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
        self._unparsed: list[Span] = []  # what the parser took for text, and tags that mean nothing to us
        self.builder = ProseBuilder()
        self.has_image = False

    def feed(self, event: str, detail: Any, start: int, end: int) -> None:
        if event in ("Start", "End"):
            self._toggle(detail, event == "Start", start)
        elif event == "InlineHtml":
            self._tag(start, end)
        elif self._hidden_from is not None:
            return
        elif event == "Text" and len(detail) == end - start:
            self._unparsed.append((start, end))
            self.builder.copy(self._source[start:end], start - self._base, self._mark)
        elif event == "Text":
            self.builder.stand_in(detail.replace(ATOM, ""), start - self._base, end - self._base, self._mark)
        elif event == "Code":
            self.builder.code(self._source[start:end].strip("`"), start - self._base, end - self._base, self._mark)
        elif event in ("InlineMath", "DisplayMath"):
            self._atom(self._source[start:end].strip("`$"), start, end)
        elif event in ("SoftBreak", "HardBreak"):
            self.builder.stand_in("\n", start - self._base, end - self._base, self._mark)

    def finish(self) -> Prose:
        first = position = self._unparsed[0][0] if self._unparsed else 0
        pieces = []
        for start, end in self._unparsed:
            pieces += [KNOWN * (start - position), self._source[start:end]]
            position = end
        # One more stands for any code that ends the run.
        return finish(self.builder, "".join([*pieces, KNOWN]), first - self._base)

    def _atom(self, content: str, start: int, end: int) -> None:
        self.builder.atom(content, start - self._base, end - self._base, self._mark)

    def _toggle(self, tag: str, opens: bool, start: int) -> None:
        if tag == "Image":
            self.has_image = True
            self._hidden_from = start if opens else None
        elif mark := _MARKS.get(tag):
            self._mark = self._mark | mark if opens else self._mark & ~mark

    def _tag(self, start: int, end: int) -> None:
        tag = _TAG.match(self._source, start, end)
        opens, name = (not tag[1], tag[2].lower()) if tag else (False, "")
        # In MDX a capital makes a component, whatever its name.
        if not (tag and (tag[2].islower() or tag[2].isupper()) and name in _KNOWN_TAGS):
            self._unparsed.append((start, end))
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
