"""What binds a block of Markdown to its place, in one dialect or another."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.ties import Bond, Tie, ties_matching
from merihari.patterns import lazy_regex

# Code, where a dialect's markup is only quoted.
QUOTED = (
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
    rf"""{_RUN} | (?P<reader_run>`(?:r|\{{(?:r|python|julia)\}})[ ][^`]*+`) | {QUOTED}
      | \A(?P<next>\([\w.:-]++\)=|<(?:a|span|div)[ ](?:id|name)=[^<>]*+></\w++>(?=\s*+\Z)
          | <!--[ ]*+[\w-]+-(?:ignore|next-line)\b(?!-)[^<>]*+>(?=\s*+\Z))
      | \A(?P<previous>[:~][ ].*+|(?:\{{:.*\}}|\^[\w-]++)(?=\s*+\Z))
      | <!--[\s\S]*?-->
      | (?P<following>\\(?:(?:re)?newcommand|[ge]?def|let|DeclareMathOperator|appendix)(?![A-Za-z])
          | \{{%-?[ ]*+(?:assign|set|capture|increment|decrement|cycle|import|macro)\b|\{{\{{<[ ]*+include\b)
      | (?P<unknown>^(?:\{{\{{\#include\b|--8<--|\[\[?_?(?i:toc)_?\]\]?[ ]*+$|\\[a-z]++(?:\{{.*\}})?[ ]*+\n\Z))""",
    re.VERBOSE | re.MULTILINE,
)


def ties(text: str, kind: Kind) -> Iterator[Tie]:
    for tie in () if kind is Kind.MATTER else ties_matching(_IN_CODE if kind is Kind.CODE else _TIES, text):
        is_a_caption = tie.bond is Bond.PREVIOUS and kind is Kind.TABLE  # which is one with its table already
        if not (is_a_caption or (tie.bond is Bond.UNKNOWN and kind is Kind.MATH)):
            yield tie
