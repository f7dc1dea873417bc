"""Re:VIEW's inline commands."""

import re

from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.tokens import Tokens

CODE = "tt|code|tti|ttb|m|kbd|samp|var"
_TEXT = r"(?>[^\\}\n]++|\\[^\n])*+"
_FIRST = r"(?>[^\\},\n]++|\\[^\n])*+"  # of the arguments that commas part
ARGUMENT = rf"(?:\{{{_TEXT}\}}|\$[^$\n]*+\$|\|[^|\n]*+\|)"
_REFERENCES = "img|list|table|eq|chap|chapref|title|hd|sec|secref|sectitle|column|pageref|imgref|href|icon|uchar|w|wb"

INLINE = Tokens(
    lazy_regex(
        rf"""@<(?:
            href>\{{{_FIRST},[ ]*+(?!https?:)(?P<link>{_TEXT})\}}
          | (?:{CODE}|{_REFERENCES})>(?:\{{(?P<atom>{_TEXT})\}}|\$(?P<atom2>[^$\n]*+)\$|\|(?P<atom3>[^|\n]*+)\|)
          | (?:b|strong|bou|em|kw)>(?:\{{(?P<bold>(?<=kw>\{{){_FIRST}|{_TEXT}){_TEXT}\}}
                                     |\$(?P<bold2>[^$\n]*+)\$|\|(?P<bold3>[^|\n]*+)\|)
          | (?:i|u|ami|ins|tcy|sub|sup)>\{{(?P<styled>{_TEXT})\}}
          | del>\{{(?P<struck>{_TEXT})\}}
          | ruby>\{{(?P<ruby>{_FIRST}){_TEXT}\}}
          | idx>\{{(?P<shown>{_TEXT})\}}
          | (?P<hidden>(?:fn|endnote|hidx|bib|comment)>{ARGUMENT})
          | (?P<space>br>\{{\}})
          | (?P<unknown>\w++>{ARGUMENT})
          | (?P<broken>)
        )""",
        re.VERBOSE,
    ),
    nests=False,
)
