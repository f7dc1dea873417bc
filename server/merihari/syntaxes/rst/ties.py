"""What binds a block of reStructuredText to its place, and what in it is not known to reach its readers."""

import re

from merihari.patterns import lazy_regex
from merihari.syntaxes.rst.blocks import KNOWN, LITERAL

_SETTINGS = r"include|role|default-[\w-]++|highlight|(?:\w++:)?(?:current)?module|program"
_SHOWN = KNOWN - {"todo", "only", "raw", "meta", "index"}
_SHOWN -= {"graphviz", "digraph", "uml", "mermaid", "blockdiag", "plot"}

# docutils pairs each unnamed footnote or link with its target by counting both.
TIES = lazy_regex(
    rf"""{LITERAL} | \\.
      | ^[ \t]*+(?:
            (?P<series_notes>\.\.[ ]++\[[\#*]\])
          | (?P<series_targets>\.\.[ ]++__:|__[ ])
          | (?P<following>\.\.[ ]++(?:{_SETTINGS})[ ]?::)
          | (?P<series_run>\.\.[ ]++(?:doctest|test(?:code|setup|output)|plot|ipython|jupyter-execute)[ ]?::|>>>[ ]))
      | \A(?>\.\.[ ]++_[^\n:]++:\s++)*+(?P<next>\.\.[ ]++(?:index|tabularcolumns)::)
      | ^(?P<unknown>\.\.[ ]++(?!(?:{"|".join(KNOWN)})[ ]?::)[\w.:+-]+?[ ]?::)
      | (?P<series_marks>\[[\#*]\]_)
      | `[^`<]*+<[^`<>]*[^_`<>]>`__
      | (?P<series_links>(?:`[^`]++`|\||(?<![\w.:+-])[^\W_](?:[\w.:+-]*[^\W_])?)__(?!\w))
      | `[^`]++`""",
    re.VERBOSE | re.MULTILINE,
)
# A comment, or a directive that is not known to show its content, with all that is indented under it.
HIDING = lazy_regex(
    rf"""{LITERAL} | (?P<hidden>
        ^(?:(?P<indent>[ \t]*+)|[ \t]*+(?:[-*+]|\d++\.)[ ]++)\.\.(?=\s)
        (?![ ]++(?:\[[^\]\s]++\]|(?:{"|".join(_SHOWN)})[ ]?::|_)).*+
        (?>\n(?>[ \t]*+\n)*+(?(indent)(?P=indent))[ \t].*+)*+
      | (?<=\|)[ ]*+\.\.[ ][\s\S]*?(?=\n[ \t]*+\+[-=]|\Z)
      | :(?:todo|comment|memo|hidden|raw-\w++):`[^`]++`)""",
    re.VERBOSE | re.MULTILINE,
)
