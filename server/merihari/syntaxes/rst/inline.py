"""The inline markup of reStructuredText. It counts even without the spaces that docutils asks for, as it was meant."""

import re

from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.tokens import Tokens

LITERAL = r"``(?>[^`]|`(?!`)){1,2000}+``+"
_ROLE = r":[\w.+-]{1,40}+(?::[\w.+-]{1,40}+(?=:`))?:"
_TEXT = r"[^`]{1,1000}+"
_NOUNS = "code|math|file|command|kbd|samp|literal|program|option|envvar|guilabel|menuselection|numref|eq|ref|doc|term"

INLINE = Tokens(
    lazy_regex(
        rf"""(?=[\\`*:|\[_])(?:
            (?P<hidden>\\\s|\[(?:\d++|\#[\w-]*+|\*|[\w.-]++)\]_|:(?:cite(?::\w++)?|footcite):`{_TEXT}`)
          | \\(?P<escaped>.)
          | ``(?P<atom>(?>[^`]|`(?!`(?!`))){{1,2000}}+)``
          | \*\*(?P<bold>(?=\S)(?>[^*]|\*(?!\*)){{1,1000}}+)\*\*
          | (?<![A-Za-z0-9])\*(?P<styled>[^\s*][^*]{{0,1000}}+)(?<!\s)\*
          | :(?:strong|bou|kenten):`(?P<bold2>{_TEXT})`
          | :ruby:`(?P<ruby>[^`<]{{1,200}}+)<{_TEXT}`
          | :(?:ref|doc|term|download):`(?P<link>[^`<]{{1,500}}?)\s*+<{_TEXT}`
          | :(?:{_NOUNS}):`(?P<atom2>{_TEXT})`
          | `(?P<link2>[^`<]{{1,500}}?)(?:\s*+<{_TEXT})?`__?
          | (?P<unknown>(?:{_ROLE}|_)?`{_TEXT}`(?:{_ROLE}|__?)?|\|(?=\S)[^|\n]{{1,100}}+\|_{{0,2}}+)
          | (?P<broken>`|(?<!\w)\*++(?=\w))
        )""",
        re.VERBOSE,
    ),
    nests=False,
)
