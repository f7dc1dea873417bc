"""Cuts Markdown into pieces that can be parsed, and cached, one at a time.

It also knows the dialects that CommonMark does not: containers, template tags, MDX, MyST and `$$` math.
"""

import re
from bisect import bisect_left
from functools import lru_cache

from merihari.document.blocks import Kind
from merihari.errors import LimitError
from merihari.messages import _
from merihari.patterns import lazy_regex

MAX_NESTING = 100

Piece = tuple[Kind | None, int, int]  # no kind: CommonMark, for the parser

_MARKER = r"(?:[-*+]|\d{1,9}[.)])[ \t]"
_SHORTCODE = r"\{\{[<%](?>(?![>%]\}\}|\{\{[<%])[\s\S]){0,4000}+[>%]\}\}|\{%(?>(?!%\}|\{%).)*+%\}"
_COMPONENT = r"</?[A-Z][\w.]*+(?:\s(?>=>|[^<>]){0,2000}+)?/?>"
# A tag that is named so encloses code, or something else that is not prose.
_HOLDS_CODE = (
    r"(?![\w-]*?(?:tabs|group))(?:[\w-]*[-_])?(?:highlight|code|src|source|snippet|pre|verbatim|raw|rawhtml|html"
    r"|terminal|console|shell|command|cmd|prism|gen|math|katex|latex|mermaid|plantuml|graphviz|chart|comment|capture)"
    r"(?:block|[-_][\w-]*+)?\b"
)
_CODE_COMPONENT = r"(?:code|Code(?:Block)?|Pre|SyntaxHighlighter|Terminal|Mermaid)\b"
_PROSE_NAMES = (
    r"\{(?:admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|margin|sidebar|topic"
    r"|epigraph|dropdown|card|tab-item|tab-set|grid|grid-item-card|exercise|solution)\}"
)
_LANDMARK = lazy_regex(
    rf"""\n(?:
        (?P<blank>\s*(?=\n))
      | (?P<indent>[ \t]*+)(?=[!-~])(?:
            (?P<item>{_MARKER}[ ]*+)?(?P<fence>`{{3,}}+(?=[^`\n]*\n)|~{{3,}})
          | (?P<math>\$\$|\\begin\{{\w+\*?\}}|\\\[(?=[ ]*\n))
          | (?P<comment><!--|\{{::comment\}}|(?:\{{/\*|%%(?![A-Za-z]))(?![^\n]*?(?:\*/\}}|%%)[ ]*+[^\s{{%]))
          | (?P<remark>%[ ][^\n]*|\([\w.:-]++\)=[ ]*(?=\n))
          | <(?P<raw>(?:pre|script|style|textarea)\b|{_CODE_COMPONENT}(?=[^<>]{{0,500}}+(?<!/)>[ ]*+\n))
          | \{{%-?[ ]*(?P<liquid>{_HOLDS_CODE})[^%\n]*%\}}(?=[ ]*\n)
          | \{{\{{[<%][ ]*(?P<hugo>{_HOLDS_CODE})(?![^{{}}]{{0,500}}/[>%]\}})
          | (?P<directive>:{{3,}}+)(?=[ ]*+\{{=?[A-Za-z][\w:-]*+\}})(?![ ]*+{_PROSE_NAMES})
          | (?P<admonition>(?:!!!|\?\?\?\+?|===)[ ]+[\w"][^\n]*)
          | (?P<edge>:::[^\n]*|(?>(?:{_SHORTCODE})[ ]*+)++|\{{:[^\n]*\}})(?=[ ]*\n)
          | (?P<component>(?>{_COMPONENT}[ ]*+)++)(?=\n)
          | (?P<card>@\[[^\]\n]*\]\([^\n]*\))(?=[ ]*\n)
          | (?P<module>import[ ](?:[!-~ ]*['"{{];?[ ]*(?=\n))|export[ ](?:const|default|function|let)[ ])
          | (?P<deep>(?:(?:>|{_MARKER})[ \t]*+){{{MAX_NESTING + 1}}}(?![-* \t]*\n))
        )
    )""",
    re.VERBOSE,
)
_PROSE_DIRECTIVE = lazy_regex(
    rf"[ ]*{_PROSE_NAMES}[^\n]*+"
    r"(?>\n:[\w-]++:[^\n]*+)*+(?:\n---[ ]*\n[^`]{0,1000}?\n---[ ]*(?=\n))?"  # its options
)
_BLANK_LINE = lazy_regex(r"\n[^\S\n]*+\n")
_ITEM = lazy_regex(rf"\n[ \t]*+(?:{_MARKER}|\[\^[^\]\n]++\]:)")
_INDENT = lazy_regex(r"[ \t]*")
_PROSE = lazy_regex(r"[ぁ-ゖ][。．]")
_PICTURE = lazy_regex(
    r"\{\{?[<%]-? *+(?:\w++[-_])?(?:figure|fig|img|image|picture|photo|video|youtube|vimeo|tweet|gist)(?![\w-])"
)
_DOLLARS = lazy_regex(r"```[\s\S]*?```|`[^`\n]*+`|\\.|\$\$")
_KINDS = {
    "fence": Kind.CODE, "math": Kind.MATH, "comment": Kind.MARKUP, "raw": Kind.CODE, "liquid": Kind.CODE,
    "hugo": Kind.CODE, "admonition": Kind.EDGE, "edge": Kind.EDGE, "component": Kind.EDGE, "card": Kind.LINK,
    "module": Kind.MARKUP, "remark": Kind.MARKUP, "directive": Kind.CODE,
}  # fmt: skip
_LONGEST_MATH = 10_000


def cut(text: str, start: int) -> list[Piece]:
    """`text` has only LF line ends, and ends with one."""
    return _Cutter(text, start).cut()


def too_deep() -> LimitError:
    return LimitError(_("lists or quotes are nested more than {limit} deep").format(limit=MAX_NESTING))


def leaves_open(text: str) -> bool:
    cutter = _Cutter(text, 0)
    cutter.cut()
    return cutter.leaves_open


class _Cutter:
    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._padded = "\n" + text  # so that `_padded[i]` is the line end before `text[i]`
        self._pieces: list[Piece] = []
        self._start = self._searched = start  # of the piece being gathered, and of what may hold its first item
        self._in_list = False
        self._in_admonition = False
        self._components = 0
        self._directive_closers: set[int] = set()
        self._closers: dict[str, int] = {}
        self._dollars: list[int] = []
        self.leaves_open = False

    def cut(self) -> list[Piece]:
        text, padded, position = self._text, self._padded, self._start
        while landmark := _LANDMARK.search(padded, position):
            line, position = landmark.span()
            name = landmark.lastgroup or ""
            if name == "blank":
                if not (text.startswith(("  ", "\t"), position) and self._is_in_list(line)):
                    self._end_piece(line, position)
            elif name == "deep":
                raise too_deep()
            elif name == "fence" and (edge := self._directive_edge(landmark)):
                self._end_piece(line, position := edge)
                self._pieces.append((Kind.EDGE, line, position))
            elif name != "math" or not self._is_inline_math(landmark):
                position = padded.index("\n", self._closing(landmark, name))
                if not (landmark["item"] or (landmark["indent"] and self._is_in_list(line))):
                    self._end_piece(line, position)
                    is_picture = name == "edge" and _PICTURE.match(landmark[name])
                    self._pieces.append((Kind.IMAGE if is_picture else _KINDS[name], line, position))
                    self._follow_containers(landmark, name)
        self._end_piece(len(text), len(text))
        return self._pieces

    def _directive_edge(self, landmark: re.Match[str]) -> int | None:
        """Where the line ends, if this fence opens or closes one of MyST's directives that hold prose."""
        line_end = self._padded.index("\n", landmark.end())
        if line_end in self._directive_closers:
            return line_end
        if landmark["item"] or landmark["indent"] or not (head := _PROSE_DIRECTIVE.match(self._padded, landmark.end())):
            return None
        self._directive_closers.add(self._closing(landmark, "fence"))
        return head.end()

    def _is_in_list(self, position: int) -> bool:
        self._in_list = self._in_list or bool(_ITEM.search(self._padded, self._searched, position))
        self._searched = position
        return self._in_list

    def _end_piece(self, end: int, following: int) -> None:
        start = self._start
        if end > start:
            if self._in_admonition or self._components:
                start = self._inside_container(start)
            self._pieces.append((None, start, end))
        self._start, self._searched, self._in_list = following, following, False

    def _inside_container(self, start: int) -> int:
        """Where the piece starts. In these containers an indent is layout, and does not make code."""
        indented = indent.end() if (indent := _INDENT.match(self._text, start)) else start
        if self._in_admonition and indented == start:
            self._in_admonition = False
            self._pieces.append((Kind.EDGE, start, start))
        return indented

    def _follow_containers(self, landmark: re.Match[str], name: str) -> None:
        self._in_admonition = name == "admonition" or (self._in_admonition and bool(landmark["indent"]))
        if name == "component":
            tags = landmark[name]
            self._components = max(self._components + tags.count("<") - 2 * tags.count("</") - tags.count("/>"), 0)

    def _is_inline_math(self, landmark: re.Match[str]) -> bool:
        """`$$` that closes what an earlier line opened, or that a sentence follows, is part of a paragraph."""
        line, after = landmark.span()
        if landmark["math"] != "$$":
            return False
        if self._text.count("$$", max(self._start, line - 500), line) % 2:
            return True
        return bool(_PROSE.search(self._padded[after : self._padded.index("\n", after)].partition("$$")[2]))

    def _closing(self, landmark: re.Match[str], name: str) -> int:
        """An offset in the last line of the piece that `landmark` opens."""
        text, opener, after = self._padded, landmark[name], landmark.end()
        if name in ("fence", "directive"):
            indent = len(text[landmark.start() + 1 : landmark.start(name)].expandtabs(4))
            closer = _fence_closer(opener, indent).search(text, after)
            self.leaves_open |= not closer
            return closer.end() if closer else len(text) - 1
        if _KINDS[name] in (Kind.EDGE, Kind.LINK) or name == "remark":
            return after
        found = -1 if name == "module" else self._find(_closer(name, opener), after, name == "math")
        blank = _BLANK_LINE.search(text, after, found if found >= 0 else len(text))
        is_doubtful = opener == "$$" and blank is not None
        self.leaves_open |= is_doubtful or (found < 0 and name != "module")
        if found >= 0 and not (is_doubtful and self._lacks_a_closer(after)):
            return found
        # Unclosed, it hides only its own paragraph rather than the rest of the file.
        return blank.start() if blank else len(text) - 1

    def _lacks_a_closer(self, start: int) -> bool:
        """Only then may the next `$$` be another display's opener."""
        self._dollars = self._dollars or [each.start() for each in _DOLLARS.finditer(self._padded) if each[0] == "$$"]
        return (len(self._dollars) - bisect_left(self._dollars, start)) % 2 == 0

    def _find(self, closer: str, start: int, is_near: bool) -> int:
        """Remembers a search that failed, so that many unclosed openers cost one pass."""
        if is_near:
            return self._padded.find(closer, start, start + _LONGEST_MATH)
        if 0 <= self._closers.get(closer, 0) < start:
            self._closers[closer] = self._padded.find(closer, start)
        return self._closers[closer]


@lru_cache(maxsize=64)
def _fence_closer(opener: str, indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{0,{indent + 3}}}+{opener[0]}{{{len(opener)},}}+[^\S\n]*+(?=\n)")


def _closer(name: str, opener: str) -> str:
    if name == "math":
        return opener.replace("begin", "end").replace("[", "]")
    if name == "comment":
        return {"<!--": "-->", "{/*": "*/}", "{::comment}": "{:/"}.get(opener, opener)
    return {"raw": "</", "liquid": "end", "hugo": "/"}[name] + opener
