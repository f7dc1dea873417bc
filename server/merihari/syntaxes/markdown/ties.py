"""What binds a block of Markdown to its place, and what in it is not known to reach its readers, in any dialect."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.prose import Span
from merihari.document.ties import Bond, Tie, ties_matching
from merihari.patterns import lazy_regex

# Code, where a dialect's markup is only quoted.
_QUOTED = (
    r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[\s\S]*?^[ \t>]*+(?P=fence)"
    r"|(?<!`)(?P<ticks>`++)(?>[^`\n]|\n(?![ \t]*+\n)|(?!(?P=ticks)(?!`))`++){1,2000}+(?P=ticks)(?!`)"
)

# Quarto, R Markdown and MyST run these from the top down, each in the state that the last one left.
_RUN = (
    r"(?P<series_run>^[ \t>]*+[`~:]{3,}+[ ]*+\{(?:r|R|python|julia|bash|sh|sql|stan|Rcpp|code-cell)\b"
    r"(?!.*?eval[ ]*+=[ ]*+F|.*+(?:\n[ \t]*+[#]\|.*+)*?\n[ \t]*+[#]\|[ ]*+eval:[ ]*+false).*+)"
)
_IN_CODE = lazy_regex(rf"\A(?:{_RUN}|(?P<following>[`:]{{3,}}+\{{include\}}|\{{%-?[ ]*+capture\b))")
_TIES = lazy_regex(
    rf"""{_RUN} | (?P<reader_run>`(?:r|\{{(?:r|python|julia)\}})[ ][^`]*+`) | {_QUOTED}
      | \A(?P<next>\([\w.:-]++\)=|<(?:a|span|div)[ ](?:id|name)=[^<>]*+></\w++>(?=\s*+\Z)
          | <!--[ ]*+[\w-]+-(?:ignore|next-line)\b(?!-)[^<>]*+>(?=\s*+\Z))
      | \A(?P<previous>[:~][ ].*+|(?:\{{:.*\}}|\^[\w-]++)(?=\s*+\Z))
      | <!--[\s\S]*?-->
      | (?P<following>\\(?:(?:re)?newcommand|[ge]?def|let|DeclareMathOperator|appendix)(?![A-Za-z])
          | \{{%-?[ ]*+(?:assign|set|capture|increment|decrement|cycle|import|macro)\b|\{{\{{<[ ]*+include\b)
      | (?P<unknown>^(?:\{{\{{\#include\b|--8<--|\[\[?_?(?i:toc)_?\]\]?[ ]*+$|\\[a-z]++(?:\{{.*\}})?[ ]*+\n\Z))""",
    re.VERBOSE | re.MULTILINE,
)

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
      | {_QUOTED}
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


def ties(text: str, kind: Kind) -> Iterator[Tie]:
    for tie in () if kind is Kind.MATTER else ties_matching(_IN_CODE if kind is Kind.CODE else _TIES, text):
        is_a_caption = tie.bond is Bond.PREVIOUS and kind is Kind.TABLE  # which is one with its table already
        if not (is_a_caption or (tie.bond is Bond.UNKNOWN and kind is Kind.MATH)):
            yield tie


def hidden(text: str, kind: Kind) -> Iterator[Span]:
    """Whether the source of a chunk is shown is up to settings that may be in other files."""
    if not (kind is Kind.CODE and _INDENTED_CODE.match(text)):
        yield from (each.span() for each in _HIDING.finditer(text) if each["hidden"] or each["chunk"])
