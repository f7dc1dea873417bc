"""AsciiDoc's inline markup."""

import re

from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.tokens import Tokens

_TEXT = r"(?>[^\]\\]|\\.){0,1000}+"
_TARGET = r"[^\s\[\]]{0,500}+"
_ROLE = r"(?:\[[.#][\w.#-]{1,100}+\])?"
_NAME_OPENS = r"(?<![A-Za-z])"

INLINE = Tokens(
    lazy_regex(
        rf"""(?=[!-~]|[ ]\+)(?:
            (?P<comment>(?<![^\n])//(?!/)[^\n]*+\n?)
          | (?P<broken>(?<![^\n])(?:ifn?def|ifeval|endif|include)::)
          | (?P<space>[ ]\+[ ]*+(?=\n))
          | \\(?P<escaped>[*_`\#^~+{{\[<])
          | \+\+\+(?P<atom>.{{1,1000}}?)\+\+\+
          | (?<![A-Za-z+])\+\+(?P<atom2>[^+\n]{{1,1000}}+)\+\+
          | (?<![\w+])\+(?P<atom3>[^\s+][^+\n]{{0,500}}+)(?<!\s)\+(?!\w)
          | ``?+(?P<atom4>[^`]{{1,1000}}+)``?
          | {_ROLE}\*\*(?P<bold>(?>[^*]|\*(?!\*)){{1,1000}}+)\*\*
          | {_ROLE}(?<![A-Za-z0-9])\*(?P<bold2>[^\s*][^*]{{0,500}}+)(?<!\s)\*(?![A-Za-z0-9])
          | \[\.(?:bou|kenten)\]\#\#?+(?P<bold3>[^\#]{{1,500}}+)\#\#?
          | \[\.line-through\]\#\#?+(?P<struck>[^\#]{{1,500}}+)\#\#?
          | {_ROLE}(?:__(?P<styled>[^_]{{1,1000}}+)__|\#\#(?P<styled2>[^\#]{{1,1000}}+)\#\#)
          | {_ROLE}(?<!\w)(?P<sign>[_\#])(?P<styled3>[^\s_\#][^_\#]{{0,500}}+)(?<!\s)(?P=sign)(?!\w)
          | (?P<hidden>\{{(?:empty|zwsp|wj)\}}|\[\[[^\[\]\n]{{1,200}}+\]\]|\(\(\([^()]{{1,300}}+\)\)\)
              | {_NAME_OPENS}(?:footnote(?:ref)?|indexterm|anchor|cite):{_TARGET}\[{_TEXT}\])
          | \(\((?P<shown>[^()]{{1,300}}+)\)\)
          | <<[^<>,]{{1,300}}+,[ ]*+(?P<link>[^<>]{{1,300}}+)>>
          | <<(?P<atom5>[^<>]{{1,300}}+)>>
          | {_NAME_OPENS}(?:
                (?:https?|link|xref|mailto):{_TARGET}\[(?P<link2>(?!\]){_TEXT})\]
              | (?:stem|latexmath|asciimath|kbd|btn):\[(?P<atom6>{_TEXT})\]
              | (?P<atom7>https?://[!\#-'*-;=?-Z^-z|~]++)(?:\[\])?
              | (?P<unknown>[a-z]{{2,20}}+:{_TARGET}\[{_TEXT}\]))
          | (?P<unknown2>\{{[\w:-]{{1,100}}+\}}|\^[^\s^]{{1,100}}+\^|~[^\s~]{{1,100}}+~|&\#?\w{{1,10}}+;)
          | (?P<broken2>{_NAME_OPENS}(?:footnote|stem|latexmath|pass):\[)
        )""",
        re.VERBOSE,
    ),
    nests=True,
)
