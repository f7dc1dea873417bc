"""Cuts Markdown into pieces that can be parsed, and cached, one at a time.

It also knows the dialects that CommonMark does not: containers, template tags, MDX and `$$` math.
"""

import re
from collections.abc import Iterator

from merihari.text.document import Kind

Region = tuple[Kind | None, int, int]  # no kind: CommonMark, for the parser

_LANDMARK = re.compile(
    r"""\n(?:
        (?P<blank>[^\S\n]*(?=\n))
      | (?P<indent>[ \t]*)(?:
            (?:(?:[-*+]|\d+\.)[ ]+)?(?P<fence>`{3,}(?=[^`\n]*\n)|~{3,})
          | (?P<math>\$\$|\\begin\{\w+\*?\}|\\\[(?=[ ]*\n))
          | (?P<comment><!--|\{/\*)
          | <(?P<raw>pre|script|style|textarea)\b
          | \{%-?[ ]*(?P<liquid>highlight|raw|codeblock|comment)\b[^\n]*%\}(?=[ ]*\n)
          | \{\{[<%][ ]*(?P<hugo>highlight|fig-math|fig-gen|mermaid|math|katex|comment)\b
          | (?P<edge>:::[^\n]*|!!![ ][^\n]*|\{\{[<%](?:(?![>%]\}\})[^\0]){0,2000}[>%]\}\}|\{%[^\n]*%\}|\{:[^\n]*\}
                |</?[A-Z][\w.]*(?:\s[^<>]{0,2000})?/?>)(?=[ ]*\n)
          | (?P<card>@\[[^\]\n]*\]\([^\n]*\))(?=[ ]*\n)
          | (?P<module>import[ ][^\n]*['"{];?[ ]*(?=\n)|export[ ](?:const|default|function|let)[ ])
        )
    )""",
    re.VERBOSE,
)
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]|\[\^[^\]\n]+\]:)\s")
_INDENTED = re.compile(r"(?:[^\S\n]*\n)*(?:[ ]{2}|\t)[ \t]*\S")
_KINDS = {
    "fence": Kind.CODE, "math": Kind.MATH, "comment": Kind.MARKUP, "raw": Kind.CODE, "liquid": Kind.CODE,
    "hugo": Kind.CODE, "edge": Kind.EDGE, "card": Kind.LINK, "module": Kind.MARKUP,
}  # fmt: skip


def regions(text: str, start: int) -> Iterator[Region]:
    """`text` has only LF line ends, and ends with one."""
    padded = "\n" + text  # so that padded[i] is the line end before text[i]
    position = start
    while landmark := _LANDMARK.search(padded, position):
        line, name = landmark.start(), landmark.lastgroup or ""
        in_list = line > start and _ITEM.match(text, start, line)
        if name == "blank":
            position = landmark.end()
            if in_list and _INDENTED.match(text, line):
                continue
            if line > start:
                yield None, start, line
            start = position
            continue
        position = _line_end(padded, _closing(padded, landmark, name))
        if (in_list and landmark["indent"]) or (name == "fence" and _ITEM.match(text, line)):
            continue  # part of a list item
        if line > start:
            yield None, start, line
        yield _KINDS[name], line, position
        start = position
    if start < len(text):
        yield None, start, len(text)


def _closing(text: str, landmark: re.Match[str], name: str) -> int:
    """An offset in the last line of the region that `landmark` opens."""
    opener, after = landmark[name], landmark.end()
    if name == "fence":
        closer = re.compile(rf"\n[ \t]*{opener}{opener[0]}*[^\S\n]*(?=\n)").search(text, after)
        return closer.end() if closer else len(text) - 1
    if name in ("edge", "card"):
        return after
    if name != "module":
        found = text.find(_closer(name, opener), after, after + 50_000)
        if found >= 0:
            return found
    # Unclosed, it hides only its own paragraph rather than the rest of the file.
    blank = _BLANK_LINE.search(text, after)
    return blank.start() if blank else len(text) - 1


def _closer(name: str, opener: str) -> str:
    if name == "math":
        return opener.replace("begin", "end").replace("[", "]")
    if name == "comment":
        return "-->" if opener == "<!--" else "*/}"
    return {"raw": "</", "liquid": "end", "hugo": "/"}[name] + opener


def _line_end(text: str, position: int) -> int:
    return text.index("\n", position)
