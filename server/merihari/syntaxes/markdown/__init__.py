"""Markdown and its dialects: GFM, MDX, Quarto, R Markdown, MyST, Obsidian, Zenn, Hugo and others."""

import re
from collections.abc import Iterator, Sequence

from merihari.document.blocks import Block, Document
from merihari.document.phrase_spans import markable_spans
from merihari.document.prose import Span
from merihari.document.syntax import BrokenEmphasis, Markers, Syntax
from merihari.settings import Notation
from merihari.syntaxes.markdown import bold
from merihari.syntaxes.markdown.blocks import read_markdown
from merihari.syntaxes.markdown.broken_bold import broken_bold
from merihari.syntaxes.markdown.inline import CODE_SPAN

_BOLD_LINE_LEVEL = 7


class Markdown(Syntax):
    name = "markdown"
    suffixes = (".md", ".markdown", ".mdx", ".qmd", ".rmd", ".myst")
    language_ids = ("markdown", "mdx", "quarto", "rmd", "myst")
    other_language_ids = ("markdown.mdx", "gfm", "rmarkdown", "pandoc")
    comments = (("<!--", "-->"), ("{/*", "*/}"), ("%%", "%%"))
    emphasis = re.compile(r"\*\*(.{1,500}?)\*\*|__(.{1,500}?)__|<(?:b|strong)>(.{1,500}?)</(?:b|strong)>", re.DOTALL)
    containers = ((r"^[ \t]*:{3,}+[ \t]*+\S", r"^[ \t]*:{3,}[ \t]*$"), (r"^[`~]{3,}\{", r"^[`~]{3,}[ \t]*$"))
    stays_between_units = re.compile(r"(?>\s*+\[[^\]\n]++\]:[^\n]*+)*+\s*+")  # definitions of links
    verbatim = CODE_SPAN

    def read_blocks(self, text: str) -> tuple[list[Block], str]:
        return read_markdown(text)

    def heading_level(self, document: Document, heading: Block) -> int:
        source = document.source[heading.start : heading.end]
        if hashes := len(source) - len(source.lstrip("#")):
            return hashes
        return _BOLD_LINE_LEVEL if source.startswith(("**", "__", "<")) else 2 if source.endswith("-") else 1

    def broken_emphasis(self, document: Document) -> Iterator[BrokenEmphasis]:
        return broken_bold(document)

    def markers(self, document: Document, span: Span, notation: Notation) -> Markers:
        return next(bold.mark_phrases(document, [span], lambda phrase: [phrase]), ())

    def mark_phrases(self, document: Document, phrases: Sequence[Span], notation: Notation) -> Iterator[Markers]:
        """A paragraph at a time, since one phrase's asterisks can pair with another's."""
        return bold.mark_phrases(document, phrases, lambda phrase: markable_spans(document, phrase))
