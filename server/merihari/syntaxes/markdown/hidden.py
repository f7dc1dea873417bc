"""What in Markdown is not known to reach its readers, in one dialect or another."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.markdown.ties import QUOTED

_HIDING_TAG = (
    r"<(?:script|style|template)\b|<[A-Za-z][^<>]*?(?:[ \"']hidden\b|display:[ ]*+[\"']?none|:[ ]*+hidden|\bd-none"
    r"|[ \"']notes[ \"'])"
)
_DIAGRAMS = r"(?:mermaid|plantuml|puml|dot|graphviz)\b"
_HIDING_SHORTCODE = r"\{\{[<%][ ]*+(?P<hugo>comment|hidden|private|todo|memo)\b"
_HIDING_LIQUID = r"\{%-?[ ]*+(?P<liquid>comment|if|unless|capture)\b"
_HIDING = lazy_regex(
    rf"""(?P<chunk>^[ \t>]*+(?P<opener>[`~:]{{3,}}+)[ ]*+(?:\{{(?![.\#]|code(?:-block)?\}})|{_DIAGRAMS})
          [\s\S]*?(?:^[ \t>]*+(?P=opener)|\Z))
      | {QUOTED}
      | (?P<hidden><!--[\s\S]*?(?:-->|\Z) | \{{/\*[\s\S]*?(?:\*/\}}|\Z) | \{{\{{-?[ ]*+/\*[\s\S]*?\*/[ -]*+\}}*+
          | %%[\s\S]*?%%
          | \{{\#[ ][\s\S]*?\#\}} | \{{::comment\}}[\s\S]*?(?:\{{:/\w*+\}}|\Z) | \{{>>[\s\S]*?<<\}}
          | ^[ \t>]*+(?:%[ ].*+|\[[^\]^\n]++\]:[ ]*+(?:\#|<>)[ ].*+) | (?<!!)\[\]\([^\n]*\) | <%[ ]?\#[\s\S]*?%>
          | (?={_HIDING_TAG})<(?P<tag>[\w-]++)(?:[\s\S]*</(?P=tag)>|[^<>]*+>)
          | {_HIDING_LIQUID}(?:[\s\S]*end(?P=liquid)[ -]*+%\}}|[\s\S]*+)
          | {_HIDING_SHORTCODE}(?:[\s\S]*/(?P=hugo)[ ]*+[>%]\}}\}}|[^{{}}]*+\}}*+)
          | \[[^\[\]]*+\]\{{[^{{}}]*\.(?:hidden|content-hidden|content-visible)\b[^{{}}]*+\}})""",
    re.VERBOSE | re.MULTILINE,
)
_INDENTED_CODE = lazy_regex(r"(?![`~:]{3}|[<{])")

HIDES_PASSAGE = lazy_regex(
    rf"<!--|\{{/\*|%%|\{{\#[ ]|{_HIDING_TAG}|{_HIDING_LIQUID}|{_HIDING_SHORTCODE}"
    r"|[ \t]*+:::[^\n]*?(?:\bhidden|content-visible|\bnotes\b|\bcomment|display:[ ]*+none)"
)


def hidden(text: str, kind: Kind) -> Iterator[Span]:
    """Whether the source of a chunk is shown is up to settings that may be in other files."""
    if not (kind is Kind.CODE and _INDENTED_CODE.match(text)):
        yield from (each.span() for each in _HIDING.finditer(text) if each["hidden"] or each["chunk"])
