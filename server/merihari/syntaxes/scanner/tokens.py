"""Inline markup that one regular expression describes: the name of the group that matches says what each token is."""

import re
from dataclasses import dataclass

from merihari.syntaxes.scanner.inline import BOLD, LINK, RUBY, STRUCK, STYLED, Run

_MARKS = {"bold": BOLD, "link": LINK, "ruby": RUBY, "styled": STYLED, "struck": STRUCK, "shown": 0}
_DEEPEST = 20


@dataclass(frozen=True)
class Tokens:
    """A group is named for its role, with any digits after it to tell it from another of the same role.

    `bold`, `link`, `ruby`, `styled`, `struck` and `shown` hold text that is shown. `atom` holds code or math, and
    `escaped` a sign that stands for itself. `hidden` shows nothing, and `comment` takes no marker round it either.
    `space` parts words, `unknown` may show anything, and `broken` is half typed.
    """

    pattern: re.Pattern[str]
    nests: bool  # whether markup holds other markup

    def read(self, run: Run, start: int, end: int, mark: int = 0, depth: int = 0) -> Run:
        position = start
        run.is_broken |= depth > _DEEPEST
        while not run.is_broken and (token := self.pattern.search(run.source, position, end)):
            run.text(position, token.start(), mark)
            position = self.take(run, token, mark, depth)
        run.text(position, end, mark)
        return run

    def take(self, run: Run, token: re.Match[str], mark: int, depth: int) -> int:
        """Where the token ends."""
        group = token.lastgroup or ""
        role, (start, end) = group.rstrip("0123456789"), token.span()
        if role == "atom":
            run.atom(token[group], start, end, mark)
        elif role in _MARKS and self.nests:
            self.read(run, *token.span(group), mark | _MARKS[role], depth + 1)
        elif role in _MARKS:
            run.text(*token.span(group), mark | _MARKS[role])
        elif role in ("escaped", "space"):
            run.spelled(token[group] if role == "escaped" else "\n", start, end, mark)
        elif role == "unknown":
            run.unknown(start, end, mark)
        if role in ("shown", "comment"):
            run.keep_out(start, end)
        run.is_broken |= role == "broken"
        return end
