"""Text as a reader sees it, with the way back to its source for every character."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

Span = tuple[int, int]

# One character stands for a thing that is read as a noun but is not prose: code, math, a URL.
ATOM = "\ufffc"

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_JAPANESE = re.compile("[ぁ-ゖァ-ヺー一-鿿々]")
_LETTER = re.compile(r"[^\W\d_]")
_SELECTORS = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef\u200b-\u200d\u2060\ufeff]+")
_COMPOSABLE = re.compile("[ぁ-ヺ][\u3099\u309a]|[ｦ-ﾝ][ﾞﾟ]?|[｡-･]")
_SCHOLARLY_STOP = re.compile("(?<![0-9０-９])[，．]|[，．](?![0-9０-９])")
_WHITE = re.compile(r"[ \t]*[\n\r\x0b\x0c\x85\u2028\u2029]\s*|^\s+|\s+$")
# Shift_JIS and EUC-JP decode the same mark to different characters.
_TWINS = str.maketrans("〜−‖¢£¬—", "～－∥￠￡￢―")
_TWIN = re.compile("[〜−‖¢£¬—]")


class Mark(IntFlag):
    BOLD = 1  # or 傍点: the author has already stressed it
    LINK = 2
    RUBY = 4  # the base of a ruby, whose reading follows in the source
    STYLED = 8  # italic or struck out


@dataclass(frozen=True, eq=False, slots=True)
class Prose:
    """One paragraph without its markup. Character `i` of `text` came from `starts[i]:ends[i]` of its block."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    marks: NDArray[np.uint8]
    atoms: tuple[str, ...]  # what each ATOM in `text` stands for

    def source_span(self, start: int, end: int, base: int) -> Span:
        return base + int(self.starts[start]), base + int(self.ends[end - 1])

    def shown(self, start: int = 0, end: int | None = None) -> str:
        """Part of the text for a message, with code and URLs written out."""
        atoms = iter(self.atoms[self.text.count(ATOM, 0, start) :])
        return re.sub(ATOM, lambda _: next(atoms), self.text[start:end])

    def is_japanese(self) -> bool:
        """Kanji alone may be Chinese, so it counts only in a line as short as 拝啓 or 以上."""
        japanese = len(_JAPANESE.findall(self.text))
        if not _KANA.search(self.text) and japanese > 12:
            return False
        return japanese >= 10 or japanese * 4 > len(_LETTER.findall(self.text))


class Draft:
    """Prose while its markup is being taken out."""

    def __init__(self, text: str = "", start: int = 0) -> None:
        self.text = ""
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.marks: list[int] = []
        self._atoms: dict[int, str] = {}
        self.copy(text, start)

    def copy(self, text: str, start: int, mark: int = 0) -> None:
        """Add text that stands in the source, character for character, at `start`."""
        self.text += text.replace(ATOM, "\ufffd")
        self.starts += range(start, start + len(text))
        self.ends += range(start + 1, start + len(text) + 1)
        self.marks += [mark] * len(text)

    def stand_in(self, text: str, start: int, end: int, mark: int = 0) -> None:
        """Add text that the source spells another way, as it does an entity."""
        self.text += text
        self.starts += [start] * len(text)
        self.ends += [end] * len(text)
        self.marks += [mark] * len(text)

    def atom(self, content: str, start: int, end: int, mark: int = 0) -> None:
        self._atoms[start] = " ".join(content.split())
        self.stand_in(ATOM, start, end, mark)

    def keep(self, pattern: re.Pattern[str], mark: int = 0) -> None:
        """Cut each match down to its last matched group, or to nothing if it has none."""

        def kept(match: re.Match[str], out: Draft) -> None:
            if match.lastindex:
                out._take(self, *match.span(match.lastindex), mark)

        self._rewrite(pattern, kept)

    def replace(self, pattern: re.Pattern[str], spelling: Callable[[re.Match[str]], str]) -> None:
        def replaced(match: re.Match[str], out: Draft) -> None:
            first, last = match.start(), match.end() - 1
            out.stand_in(spelling(match), self.starts[first], self.ends[last], self.marks[first])

        self._rewrite(pattern, replaced)

    def atomise(self, pattern: re.Pattern[str]) -> None:
        def atomised(match: re.Match[str], out: Draft) -> None:
            first, last = match.start(), match.end() - 1
            out.atom(match[0].replace(ATOM, ""), self.starts[first], self.ends[last], self.marks[first])

        self._rewrite(pattern, atomised)

    def finish(self) -> Prose:
        """Spell the text one way, so that how it was typed or saved changes no result."""
        self._drop_selectors()
        self.replace(_WHITE, self._joint)
        self.replace(_COMPOSABLE, lambda match: unicodedata.normalize("NFKC", match[0]))
        self.replace(_SCHOLARLY_STOP, lambda match: "、" if match[0] == "，" else "。")
        text = self.text.translate(_TWINS) if _TWIN.search(self.text) else self.text
        atoms = tuple(self._atoms[self.starts[match.start()]] for match in re.finditer(ATOM, text))
        starts, ends = np.array(self.starts, np.int32), np.array(self.ends, np.int32)
        return Prose(text, starts, ends, np.array(self.marks, np.uint8), atoms)

    def _drop_selectors(self) -> None:
        """A variation selector belongs to the character before it."""
        for match in _SELECTORS.finditer(self.text):
            if match.start() and self.ends[match.start() - 1] == self.starts[match.start()]:
                self.ends[match.start() - 1] = self.ends[match.end() - 1]
        self.keep(_SELECTORS)

    def _joint(self, match: re.Match[str]) -> str:
        """A line break is a space between English words, and nothing in Japanese."""
        sides = self.text[max(match.start() - 1, 0) : match.start()] + self.text[match.end() : match.end() + 1]
        return " " if len(sides) == 2 and sides.isascii() else ""

    def _take(self, other: "Draft", start: int, end: int, mark: int = 0) -> None:
        self.text += other.text[start:end]
        self.starts += other.starts[start:end]
        self.ends += other.ends[start:end]
        self.marks += [old | mark for old in other.marks[start:end]] if mark else other.marks[start:end]

    def _rewrite(self, pattern: re.Pattern[str], write: Callable[[re.Match[str], "Draft"], None]) -> None:
        if not pattern.search(self.text):
            return
        out, position = Draft(), 0
        out._atoms = self._atoms
        for match in pattern.finditer(self.text):
            out._take(self, position, match.start())
            write(match, out)
            position = match.end()
        out._take(self, position, len(self.text))
        self.text, self.starts, self.ends, self.marks = out.text, out.starts, out.ends, out.marks
