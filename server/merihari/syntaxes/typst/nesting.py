"""Where Typst's code, raw text, math and comments end."""

from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.syntax import end_of

_STRING = r'"(?>[^"\\]++|\\.){0,1000}+"'
_NAME = r"[^\W\d][\w-]*+"
URL = r"https?://(?:[!#$%&*-;=?-Z_a-z~']|\([!-'*-~]*+\))*(?<![!,.:;?'])"
_FENCED = "|".join(rf"`{{{size}}}(?!`)(?>[^`]++|`(?!`{{{size - 1}}}))*+`{{{size}}}" for size in range(3, 7))
RAW = rf"(?=`)(?:`[^`]++`|``(?!`)|{_FENCED})"
MATH = r'\$(?>[^$\\"]++|\\[\s\S]|"[^"\n]*+"|")*+\$'
LINE_COMMENT = r"//[^\n]*+"
# Markup within a line that leaves nothing open.
FLAT = rf"[^\\#$`/:\n]++|\\[^\n]?|:(?:(?:(?<=http:)|(?<=https:))//[!-#%-Z_a-z~]*+)?|{LINE_COMMENT}|/(?!\*)|{RAW}|{MATH}"

_STATEMENT = lazy_regex(r"(?:let|set|show|import|include|return)(?![\w-])")
_CONTEXT = lazy_regex(r"context(?![\w-])[ \t]*+")
_CONTROL = lazy_regex(r"(?:if|for|while)(?![\w-])")
_CONDITION = lazy_regex(rf'(?>[^(\[{{"\n]++|{_STRING})*+')
_ELSE = lazy_regex(r"[ \t]*+else(?![\w-])")
_HOLDS_A_PARAGRAPH = lazy_regex(r'\n[ \t]*+\n[^\n$"]*?[ぁ-ゖ]')
_LANGUAGE = lazy_regex(r"[A-Za-z]++[ ]*+\n")
_HEAD = lazy_regex(rf"{_NAME}|{_STRING}|\d[\w.%]*+")
_FIELDS = lazy_regex(rf"(?>\.{_NAME})*+")
_CODE = rf'[^()\[\]{{}}"`$/;\n]++|{_STRING}|{RAW}|{MATH}|{LINE_COMMENT}|/(?!\*)'
_IN_A_STATEMENT = lazy_regex(rf"(?>{_CODE})*+")
_IN_CODE = lazy_regex(rf"(?>{_CODE}|[;\n])*+")
_IN_CONTENT = lazy_regex(
    rf"(?>[^\\#$`/h\[\]]++|\\[\s\S]|{URL}|h|{LINE_COMMENT}|/(?!\*)|{RAW}|{MATH}|#(?![\w.-]*+[({{]))*+(?:#[\w.-]*+)?"
)
_RAW_OR_MATH = lazy_regex(f"{RAW}|{MATH}")
_COMMENT_EDGE = lazy_regex(r"/\*|\*/")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_LONGEST = 200_000


def reach(text: str, start: int, limit: int) -> int | None:
    """The end of what opens at `start`, where flat markup stops."""
    if text[start] == "#":
        code = end_of(_CONTEXT, text, start + 1, limit)
        if _STATEMENT.match(text, code):
            return _statement_end(text, code, limit)
        return _control_end(text, code, limit) if _CONTROL.match(text, code) else _call_end(text, code, limit)
    if text[start] == "/":
        return _comment_end(text, start, limit)
    return closed.end() if (closed := _RAW_OR_MATH.match(text, start, limit)) else None


def closes_at_an_opener(text: str, start: int, closes: int) -> bool:
    """No closing fence names a language, and inline code or math seldom holds a paragraph."""
    if text.startswith("```", start):
        return bool(_LANGUAGE.match(text, closes))
    return text[start] in "`$" and bool(_HOLDS_A_PARAGRAPH.search(text, start, closes))


def group_end(text: str, start: int, limit: int) -> int | None:
    """Square brackets hold markup, and the others code."""
    limit, position = min(limit, start + _LONGEST), start
    expected: list[str] = []
    while position < limit:
        sign = text[position]
        if sign in _CLOSERS:
            expected.append(_CLOSERS[sign])
        elif sign == "/" and (closes := _comment_end(text, position, limit)):
            position = closes - 1
        elif not expected or sign != expected.pop():
            return None
        if not expected:
            return position + 1
        position = end_of(_IN_CONTENT if expected[-1] == "]" else _IN_CODE, text, position + 1, limit)
    return None


def _call_end(text: str, start: int, limit: int) -> int | None:
    """A name, with its fields and arguments. A name runs on into any Japanese that follows it."""
    position: int | None = end_of(_HEAD, text, start, limit)
    if position == start:
        position = group_end(text, start, limit)
    while position:
        position = end_of(_FIELDS, text, position, limit)
        if not text.startswith(("(", "["), position, limit):
            return position + text.startswith(";", position, limit)
        position = group_end(text, position, limit)
    return None


def _control_end(text: str, start: int, limit: int) -> int | None:
    """It ends with its last branch, and the line goes on as text."""
    position: int | None = start
    while position and (opens := end_of(_CONDITION, text, position, limit)) < limit:
        position = group_end(text, opens, limit)
        if position and text[opens] != "(" and not _ELSE.match(text, position, limit):
            return position + text.startswith(";", position, limit)
    return None


def _statement_end(text: str, start: int, limit: int) -> int | None:
    position: int | None = start
    while position is not None:
        position = end_of(_IN_A_STATEMENT, text, position, limit)
        if position == limit or text[position] in "\n;":
            return position + text.startswith(";", position, limit)
        position = (_comment_end if text[position] == "/" else group_end)(text, position, limit)
    return None


def _comment_end(text: str, start: int, limit: int) -> int | None:
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start, limit):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    return None
