"""The files that LaTeX brings in."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Document, Include, Kind
from merihari.patterns import lazy_regex
from merihari.syntaxes.latex.nesting import COMMENT, SKIPPED, VERBATIM, reach

_INCLUDE = lazy_regex(
    rf"""{COMMENT} | (?-x:{VERBATIM}) | (?P<skipped>{SKIPPED}|\\begin\{{comment\}})
      | \\(?:input|include|subfile(?:include)?|(?:sub)?(?:import|inputfrom|includefrom)\*?\{{(?P<folder>[^{{}}\n]*+)\}})
        (?:[ ]*+\{{(?P<name>[^{{}}\n]++)\}}|(?<=input)[ ]++(?P<bare>[^\s\\{{}}%]++))
      | \\[^A-Za-z]""",
    re.VERBOSE,
)


def includes(document: Document, text: str) -> Iterator[Include]:
    blocks, position = document.blocks, 0
    has_preamble = bool(blocks) and text.endswith("{document}", 0, blocks[0].end) and blocks[0].kind is Kind.MATTER
    body = blocks[0].end if has_preamble else 0
    end = blocks[-1].start if document.end_of_text() < len(blocks) and blocks[-1].start >= body else len(text)
    while command := _INCLUDE.search(text, position, end):
        position = (reach(text, command.start()) or end) if command["skipped"] else command.end()
        if name := (command["name"] or command["bare"] or "").strip(' "'):
            name = f"{command['folder'].rstrip('/')}/{name}" if command["folder"] else name
            names = () if "\\" in name or "#" in name else (name,) if name.endswith(".tex") else (f"{name}.tex", name)
            # TeX looks beside the main file, and the packages subfiles and import beside this one.
            yield Include(command.span(), name, names, names, is_optional=command.start() < body)
