"""Markdown and its dialects: GFM, MDX, Quarto, R Markdown, MyST, Obsidian, Zenn, Hugo and others."""

import re
from collections.abc import Iterable, Iterator, Sequence

from merihari.document.blocks import Block, BrokenEmphasis, Document, Include, Kind, Markers, Part, Syntax
from merihari.document.prose import Span
from merihari.document.ties import Tie
from merihari.patterns import lazy_regex
from merihari.settings import Notation
from merihari.syntaxes.markdown import bold
from merihari.syntaxes.markdown.blocks import read_markdown
from merihari.syntaxes.markdown.broken_bold import broken_bold
from merihari.syntaxes.markdown.cutting import leaves_open
from merihari.syntaxes.markdown.inline import CODE_SPAN
from merihari.syntaxes.markdown.ties import HIDES_PASSAGE, hidden, ties
from merihari.syntaxes.toctree import toctree_pages

_BOLD_LINE_LEVEL = 7
_HTML_HEADING = lazy_regex("<[hH]([1-6])")
_INCLUDE = lazy_regex(
    r"^(?:\{\{< *+include +\"?(?P<name>[^\"<>\n]+?\.[qR]?md)\"? *+>\}\}"
    r"|(?P<fence>[`:]{3,}+)\{toctree\}.*+\n(?P<body>(?>(?!(?P=fence)).*+\n)*+))",
    re.MULTILINE,
)
_NAMED = lazy_regex(r"(?:\\(?:begin|end)\{|</|\{\{?[<%][ /-]*+)[\w*-]*+")


class Markdown(Syntax):
    name = "markdown"
    suffixes = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".myst")
    language_ids = ("markdown", "mdx", "quarto", "rmd", "myst")
    other_language_ids = ("markdown.mdx", "gfm", "rmarkdown", "pandoc")
    comments = (("<!--", "-->"), ("{/*", "*/}"), ("%%", "%%"))
    emphasis = lazy_regex(r"\*\*(.{1,500}?)\*\*|__(.{1,500}?)__|<(?:b|strong)>(.{1,500}?)</(?:b|strong)>", re.DOTALL)
    containers = ((r"^[ \t]*:{3,}+[ \t]*+\S", r"^[ \t]*:{3,}[ \t]*$"), (r"^[`~]{3,}\{", r"^[`~]{3,}[ \t]*$"))
    stays_between_units = lazy_regex(r"(?>\s*+\[[^\]\n]++\]:[^\n]*+)*+\s*+")  # definitions of links
    verbatim = CODE_SPAN
    hides_passage = HIDES_PASSAGE
    include_words = ("{toctree}", "{{< include", "{{<include")
    main_files = ("SUMMARY.md", "_quarto.yml", "_quarto.yaml", "index.md", "index.rst")
    # Quarto's and pandoc-crossref's.
    labelling = lazy_regex(
        r"(?:[{ ]#|label: *+[\"']?|\{\w++[ ,]++)(?P<label>(?:fig|tbl|lst|eq|sec)[:-][\w:-]++)"
        r"|(?<!`)`[^`\n]++`|(?<![\w/])@(?P<cites>(?:fig|tbl)[:-][\w-]*\w)",
        re.ASCII,
    )
    work_opening = lazy_regex(r"\A\ufeff?---\s++(?>(?!---).++\s++)*?title:")
    level_signs = lazy_regex(r"(?<![^\s\ufeff])(?P<signs>#{1,6}+)(?=[ \t])")

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        return read_markdown(text)

    def read_part(self, document: Document, edited: str, before: str, after: str) -> Part | None:
        """A word in a tag's name, or near something left open, may change how far that reaches."""
        if _NAMED.findall(before) != _NAMED.findall(after) or leaves_open(before) or leaves_open(after):
            return None
        return super().read_part(document, edited, before, after)

    def includes(self, document: Document, text: str) -> Iterator[Include]:
        """Quarto's shortcode, and MyST's toctree."""
        for found in _INCLUDE.finditer(text):
            if name := found["name"]:
                yield Include.of(found.span(), name, (name.removeprefix("/"),))
            else:
                yield from toctree_pages(text, *found.span("body"))

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        return ties(text, kind)

    def hidden(self, text: str, kind: Kind) -> Iterable[Span]:
        return hidden(text, kind)

    def heading_level(self, document: Document, heading: Block) -> int:
        source = document.source[heading.start : heading.end]
        if hashes := len(source) - len(source.lstrip("#")):
            return hashes
        if tag := _HTML_HEADING.match(source):
            return int(tag[1])
        return _BOLD_LINE_LEVEL if source.startswith(("**", "__", "<")) else 2 if source.endswith("-") else 1

    def broken_emphasis(self, document: Document) -> Iterator[BrokenEmphasis]:
        return broken_bold(document)

    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        return next(bold.mark_phrases(document, [span], lambda phrase: [phrase]), ())

    def mark_phrases(self, document: Document, phrases: Sequence[Span], notation: Notation) -> Iterator[Markers]:
        """A paragraph at a time, since one phrase's asterisks can pair with another's."""
        return bold.mark_phrases(document, phrases, document.markable_spans)
