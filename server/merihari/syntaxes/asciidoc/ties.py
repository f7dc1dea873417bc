"""What binds a block of AsciiDoc to its place, and what in it is not known to reach its readers."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.ties import Bond, Tie, ties_matching
from merihari.patterns import lazy_regex

_TIES = lazy_regex(
    r"^//.*+|(?P<following>^:!?\w[\w-]*+!?:(?=\s)|^include::|\{set:)|(?P<series_counters>\{counter2?:[^}]*+\})"
    r"|(?P<reader_counters>\{[\w-]++\})",
    re.MULTILINE,
)
_CONTINUES = lazy_regex(r"\+(?=[ \t]*+\n)|<(?:\d++|\.)>[ ]")  # a list, or a listing's callouts
_FOOTNOTE = lazy_regex(r"footnote:([\w-]++)\[(\])?|footnoteref:\[([\w-]++)(\])?")

HIDING = lazy_regex(
    r"""^(?P<fence>-{4,}+|\.{4,}+)[ \t]*+\n(?:(?!if(?:n?def|eval)::).*+\n)*?(?P=fence)[ \t]*+$
      | (?P<hidden>^//(?!/).*+ | ^(?P<slashes>/{4,}+)[ \t]*+\n[\s\S]*?(?:^(?P=slashes)[ \t]*+$|\Z)
          | ^\[(?:plantuml|ditaa|graphviz|mermaid)\b[\s\S]*+
          | ^\[comment\][ \t]*+\n(?:--[ \t]*+\n[\s\S]*?^--|(?>.++\n)*+)
          | ^if(?:n?def|eval)::(?:[^\[\n]*+\[\]|\[.*+)[\s\S]*?(?:^endif::.*+|\Z) | ^ifn?def::.*+
          | ^:!?\w[\w-]*+!?:[ ].*+ | <!--[\s\S]*?(?:-->|\Z) | \[\.(?:hidden|comment|todo)\]\#\#?+[^\#]*+)""",
    re.VERBOSE | re.MULTILINE,
)


def ties(text: str, kind: Kind) -> Iterator[Tie]:
    if continues := _CONTINUES.match(text):
        yield Tie(Bond.PREVIOUS, *continues.span())
    if kind is Kind.CODE or text.startswith("////"):  # what a listing includes is code
        return
    yield from ties_matching(_TIES, text)
    for note in _FOOTNOTE.finditer(text):
        # Its text must come before any second mention.
        yield Tie(Bond.READER if note[2] or note[4] else Bond.SERIES, *note.span(), f"footnote {note[1] or note[3]}")
