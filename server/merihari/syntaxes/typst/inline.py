"""Typst's inline markup, and the calls in it."""

import re

from merihari.patterns import lazy_regex
from merihari.syntaxes.scanner.inline import BOLD, LINK, RUBY, STRUCK, STYLED, RunBuilder, Tokens
from merihari.syntaxes.scanner.syntax import names
from merihari.syntaxes.typst.nesting import LINE_COMMENT, MATH, RAW, URL, group_end, reach

_HAN = "一-鿿㐀-䶿\uf900-\ufaff\U00020000-\U000323af々〇〡-〩〻"
_KANA = "ぁ-ゖゝ-ゟァ-ヺヽ-ヿㇰ-ㇿｦ-ｯｱ-ﾝ\U0001b000-\U0001b16f"
IN_A_WORD = rf"[^\W_{_HAN}{_KANA}]"  # between two of these, * and _ are only text
LABEL = r"<[\w・:.-]++>"

# These show their content.
_WRAPPERS = {
    **dict.fromkeys(names("strong kenten bou"), BOLD),
    **dict.fromkeys(names("emph underline overline highlight smallcaps text box sub super"), STYLED),
    "strike": STRUCK,
    "link": LINK,
    "ruby": RUBY,
    "noindent": 0,
}
_SILENT = names("footnote cite index h label metadata todo")
KNOWN_INLINE = {*_WRAPPERS, *_SILENT} | names("ref raw linebreak")
_NAME = lazy_regex(r"#([\w.-]*+)")


def _delimited(sign: str, role: str) -> str:
    edge = rf"(?:(?<!{IN_A_WORD}){sign}|{sign}(?!{IN_A_WORD}))"
    return rf"{edge}(?P<{role}>(?>{RAW}|{MATH}|{URL}|\\.|@[\w・:.-]++|(?!{edge})[\s\S]){{0,2000}}+){edge}"


class _WithCalls(Tokens):
    def take(self, run: RunBuilder, token: re.Match[str], mark: int, depth: int) -> int:
        source, start = run.source, token.start()
        if token.lastgroup == "code":
            run.code(token[0].strip("$" if token[0][0] == "$" else "`"), *token.span(), mark)
            return token.end()
        if token.lastgroup != "opens":
            return super().take(run, token, mark, depth)
        if not (end := reach(source, start, token.endpos)):
            run.is_broken = True
            return token.end()
        name, content = call(source, start, end)
        if source[start] == "/":
            run.keep_out(start, end)
        elif name in _WRAPPERS and content:
            self.read(run, *content, mark | _WRAPPERS[name], depth + 1)
        elif name in ("link", "ref", "raw"):
            run.atom(source[start:end], start, end, mark)
        elif name not in _SILENT:
            run.unknown(start, end, mark)
        return end


def call(source: str, start: int, end: int) -> tuple[str, tuple[int, int] | None]:
    """The function's name, and the inside of the first square brackets after its arguments."""
    if not (name := _NAME.match(source, start, end)):
        return "", None
    opens = name.end()
    if source.startswith("(", opens, end):
        opens = group_end(source, opens, end) or end
    closes = group_end(source, opens, end) if source.startswith("[", opens, end) else None
    return name[1], (opens + 1, closes - 1) if closes else None


INLINE = _WithCalls(
    lazy_regex(
        r"(?=[\\#$`/*_@<~h])(?:"
        rf"(?P<comment>{LINE_COMMENT}\n?)|(?P<code>{RAW}|{MATH}|{URL}|@\w(?:[\w・:.-]*[\w-])?(?:\[[^\[\]]*+\])?)"
        rf"|(?P<opens>#|/\*)|(?P<hidden>{LABEL})|(?P<space>~|\\(?=\s|\Z))"
        rf"|(?P<unknown>\\u\{{\w*+\}})|\\(?P<escaped>.)|{_delimited('[*]', 'bold')}|{_delimited('_', 'styled')}"
        rf"|(?P<broken>[$`]|(?<!{IN_A_WORD})[*_]|[*_](?!{IN_A_WORD})))"
    ),
    nests=True,
)
