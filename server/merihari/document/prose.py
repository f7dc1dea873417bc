"""Text as a reader sees it, with the way back to its source for every character."""

import re
from dataclasses import dataclass
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from merihari.patterns import lazy_regex

Span = tuple[int, int]

# One character stands for a thing that is read as a noun but is not prose: code, math, a URL.
ATOM = "\ufffc"

_KANA = lazy_regex("[ぁ-ゖァ-ヺ]")
_JAPANESE = lazy_regex("[ぁ-ゖァ-ヺー一-鿿々]")
_CLEARLY_JAPANESE = lazy_regex("[ぁ-ゖァ-ヺー一-鿿々]{9}[ぁ-ゖ]|[ぁ-ゖ]。")
_CHINESE = lazy_regex("[的了是們這嗎]")
_ALPHABETIC = lazy_regex(r"[^\W\d_]")


class Mark(IntFlag):
    BOLD = 1  # or 傍点: the author has already stressed it
    LINK = 2
    RUBY = 4  # the base of a ruby, whose reading follows in the source
    STYLED = 8  # italic or struck out
    OPAQUE = 16  # inside notation that the reader does not know
    STRUCK = 32  # always with STYLED


@dataclass(frozen=True, eq=False, slots=True)
class Prose:
    """One paragraph without its markup. Character `i` of `text` came from `starts[i]:ends[i]` of its block."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    marks: NDArray[np.uint8]
    atoms: tuple[str, ...]  # what each ATOM in `text` stands for
    opaque: tuple[Span, ...] = ()  # in its block: where unknown notation stands, shown or not
    typed: tuple[tuple[int, str], ...] = ()  # where in its block `text` respells the source, and the source's spelling

    def source_span(self, start: int, end: int, base: int) -> Span:
        return base + int(self.starts[start]), base + int(self.ends[end - 1])

    def part(self, start: int, end: int) -> "Prose":
        first = self.text.count(ATOM, 0, start)
        atoms = self.atoms[first : first + self.text.count(ATOM, start, end)]
        arrays = self.starts[start:end], self.ends[start:end], self.marks[start:end]
        return Prose(self.text[start:end], *arrays, atoms, self.opaque, self.typed)

    def shown(self, start: int = 0, end: int | None = None) -> str:
        """Part of the text, with code and URLs written out. It is spelt one way, so it suits patterns and keys."""
        atoms = iter(self.atoms[self.text.count(ATOM, 0, start) :])
        return re.sub(ATOM, lambda _: next(atoms), self.text[start:end])

    def written(self, start: int = 0, end: int | None = None) -> str:
        """The same for a message, in the author's own spelling, so that a search of the file finds it."""
        return "".join(self.written_letters(start, end)) if self.typed else self.shown(start, end)

    def written_letters(self, start: int = 0, end: int | None = None) -> list[str]:
        """One string for each character of `text`."""
        atoms, typed = iter(self.atoms[self.text.count(ATOM, 0, start) :]), dict(self.typed)
        letters = zip(self.text[start:end], self.starts[start:end].tolist(), strict=True)
        return [typed.get(place, next(atoms) if letter == ATOM else letter) for letter, place in letters]

    def is_japanese(self) -> bool:
        """Kanji alone, as in 拝啓, count unless they are Chinese: simplified, or with its grammar."""
        if _CLEARLY_JAPANESE.search(self.text):
            return True
        japanese = "".join(_JAPANESE.findall(self.text))
        if not _KANA.search(japanese):
            is_simplified = b"?" in japanese.encode("cp932", "replace")
            if is_simplified or (len(japanese) > 4 and _CHINESE.search(japanese)):
                return False
        return len(japanese) >= 10 or len(japanese) * 4 > len(_ALPHABETIC.findall(self.text))


def trimmed(text: str, start: int, end: int) -> Span:
    """Without the ASCII spaces and line ends around it."""
    piece = text[start:end].rstrip(" \t\n")
    return start + len(piece) - len(piece.lstrip(" \t\n")), start + len(piece)
