"""reStructuredText, as docutils and Sphinx read it."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import category

from merihari.document.blocks import Block, Document, Include, Kind, Markers, per_document, readable
from merihari.document.edits import Edit
from merihari.document.ties import Tie, ties_matching
from merihari.patterns import lazy_regex
from merihari.syntaxes.rst.blocks import ADORNMENT, BORDER, LITERAL, parse, table_end
from merihari.syntaxes.rst.ties import HIDING, TIES
from merihari.syntaxes.scanner.inline import with_tight_lists
from merihari.syntaxes.scanner.syntax import BOLD_LINE_LEVEL, ScannedSyntax, touches
from merihari.syntaxes.toctree import toctree_pages

_LEADS_ON = r"(?:\.\. _[^\n:]++|[^\n]*:):[ \t]*+\n"
_LED_TO = lazy_regex(rf"{_LEADS_ON}\s*+(?=\S)")
_REST_OF_A_REFERENCE = lazy_regex(r"[\w.+:-]{0,200}_(?!\w)")
_INCLUDE = lazy_regex(
    r"^([ \t]*+)\.\. ++(?:toctree|include) ?::[ \t]*+(?P<name>.*+)(?P<body>(?>\n(?>[ \t]*+\n)*+\1[ \t].*+)*+)",
    re.MULTILINE,
)
_STYLE = lazy_regex(rf"^{ADORNMENT}[ \t]*+$", re.MULTILINE)


class Rst(ScannedSyntax):
    name = "rst"
    suffixes = (".rst", ".rest")
    language_ids = ("restructuredtext",)
    other_language_ids = ("rst",)
    comments = (("..", ""),)
    emphasis = lazy_regex(r"(?:\\ )?\*\*([^*]{1,500})\*\*(?:\\ )?")
    meant_as_bold = lazy_regex(r"\*\*(?=[^\s*][^*]{0,500}+(?<!\s)(?P<closer>\*\*))")
    verbatim = lazy_regex(LITERAL)
    gap = lazy_regex(r"\n(?>[^\S\n]*+\n)++")
    hiding = HIDING
    indent_continues = True
    levels_may_skip = False
    include_words = ("toctree", "include::")
    main_files = ("index.rst", "contents.rst", "index.md")
    work_opening = lazy_regex("toctree::")
    labelling = lazy_regex(
        rf"{LITERAL}|\.\. _(?P<label>[^\n:]++):|:name:[ ]++(?P<label2>.*\S)"
        r"|:numref:`(?:[^`<]*+<)?(?P<cites>[^`<>]++)|:ref:`(?:[^`<]*+<)?(?P<may_cite>[^`<>]++)"
    )
    closed = lazy_regex(rf"(?>(?!{BORDER}[ \t]*+\n|(?=[^\n]*+\n\Z){_LEADS_ON})[^\n]*+\n)*+")
    can_be_bold = lazy_regex(r"[^*`|_\\\[\]]++(?<!:)")

    def reach(self, text: str, start: int) -> int | None:
        """A label goes with what it names, and `::` with its literal block. Those stand after a blank line."""
        lead = _LED_TO.match(text, start)
        return lead.end() if lead else table_end(text, start)

    def parse(self, piece: str) -> Iterable[Block]:
        return with_tight_lists(piece, parse(piece))

    def includes(self, document: Document, text: str) -> Iterator[Include]:
        for directive in _INCLUDE.finditer(text):
            if not (name := directive["name"].strip()):
                yield from toctree_pages(text, *directive.span("body"))
            elif name.endswith(self.suffixes):
                names = () if directive["body"] else (name.lstrip("/"),)  # its options choose a part
                yield Include.of(directive.span("name"), name, names)._replace(is_page=True)

    def ties(self, text: str, kind: Kind) -> Iterable[Tie]:
        """Code only quotes references, though a directive may run it."""
        return (tie for tie in ties_matching(TIES, text) if kind is not Kind.CODE or tie.name == "run")

    def heading_level(self, document: Document, heading: Block) -> int:
        return _levels(document).get(_style(document, heading), BOLD_LINE_LEVEL)

    def has_marked_level(self, document: Document, heading: Block) -> bool:
        return bool(_style(document, heading))

    def bold_markers(self, source: str, start: int, end: int) -> tuple[str, str] | None:
        if touches("*`|_\\[]<>:", source, start, end) or _REST_OF_A_REFERENCE.match(source, end):
            return None
        before, after = _missing_spaces(source, start, end)
        return before + "**", "**" + after

    def mend_bold(self, source: str, start: int, end: int) -> Markers:
        spaces = zip((start, end), _missing_spaces(source, start, end), strict=True)
        return tuple(Edit(edge, edge, space) for edge, space in spaces if space)


def _missing_spaces(source: str, start: int, end: int) -> tuple[str, str]:
    """Markup needs a space or punctuation on each side. An escaped space does not show."""
    before, after = source[max(start - 1, 0) : start].strip("\ufeff"), source[end : end + 1]
    return _space(before, "-:/'\"<([{", "Ps"), _space(after, "-.,:;!?\\/'\")]}>", "Pe")


def _space(neighbour: str, punctuation: str, brackets: str) -> str:
    is_wide = not neighbour.isascii() and category(neighbour) in ("Po", "Pd", "Pi", "Pf", brackets)
    return "" if is_wide or neighbour.strip() in punctuation else "\\ "


@per_document
def _levels(document: Document) -> dict[str, int]:
    """All that is document-wide: a style of heading takes its level from the order in which the styles first appear."""
    styles = dict.fromkeys(_style(document, block) for block in document.blocks if block.kind is Kind.HEADING)
    return {style: level for level, style in enumerate(filter(None, styles), 1)}


def _style(document: Document, heading: Block) -> str:
    """The sign of its underline, twice if it has an overline too."""
    return "".join(line[1] for line in _STYLE.finditer(readable(document.source[heading.start : heading.end])))
