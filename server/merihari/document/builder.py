"""Prose while its markup is being taken out."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Sequence

import numpy as np

from merihari.document.prose import ATOM, Mark, Prose, Span
from merihari.patterns import lazy_regex

_SELECTOR = "\ufe00-\ufe0f\U000e0100-\U000e01ef\u200b-\u200d\u2060\ufeff"
_JOINER = "\u2060"  # a Word document's transcript is marked up with it
_LINE_END = "\n\r\x0b\x0c\x85\u2028\u2029"
_SELECTORS = lazy_regex(f"[{_SELECTOR}]+")
_LINE_BREAK = lazy_regex(rf"[{_LINE_END}]\s*|\s(?<!\s\s)[^\S{_LINE_END}]*+[{_LINE_END}]\s*")
_COMPOSABLE = lazy_regex("[ぁ-ヾ][\u3099\u309a]|[ｦ-ﾝ][ﾞﾟ]?|[｡-･]")
_SCHOLARLY_STOP = lazy_regex("[，．](?:(?<![0-9０-９].)|(?![0-9０-９]))")
# Shift_JIS and EUC-JP decode the same mark to different characters.
_TWINS = dict(zip("〜−‖¢£¬—", "～－∥￠￡￢―", strict=True))
_TWIN = lazy_regex(f"[{''.join(_TWINS)}]")
_SECOND_SPELLING = lazy_regex(f"[{_SELECTOR}\u3099\u309a｡-ﾝ，．{''.join(_TWINS)}]")
_OFFSETS = array("i", range(1 << 13))  # slicing this is many times faster than counting

URL = lazy_regex(r"https?://[!#-'*-;=?-Z^-z|~]+|(?<![\w.+-])[\w.+-]{1,64}+@[a-z0-9-]++\.[a-z0-9.-]+", re.ASCII)


class ProseBuilder:
    """Character `i` of `text` came from `starts[i]:ends[i]` of its block."""

    def __init__(self, text: str = "", start: int = 0) -> None:
        self._pieces: list[str] = []
        self._atoms: dict[int, str] = {}
        self._typed: dict[int, str] = {}
        self.starts, self.ends, self.marks = array("i"), array("i"), bytearray()
        if text:
            self.copy(text, start)

    @property
    def text(self) -> str:
        if len(self._pieces) != 1:
            self._pieces = ["".join(self._pieces)]
        return self._pieces[0]

    def copy(self, text: str, start: int, mark: int = 0) -> None:
        """Add text that stands in the source, character for character, at `start`."""
        end = start + len(text) + 1
        offsets = _OFFSETS[start:end] if end <= len(_OFFSETS) else array("i", range(start, end))
        self._pieces.append(text.replace(ATOM, "\ufffd"))
        self.starts += offsets[:-1]
        self.ends += offsets[1:]
        self.marks += mark.to_bytes() * len(text)

    def stand_in(self, text: str, start: int, end: int, mark: int = 0) -> None:
        """Add text that the source spells another way, as it does an entity."""
        self._pieces.append(text)
        for _ in text:
            self.starts.append(start)
            self.ends.append(end)
            self.marks.append(mark)

    def atom(self, content: str, start: int, end: int, mark: int = 0) -> None:
        self._atoms[start] = _one_twin(" ".join(content.split()))
        self.stand_in(ATOM, start, end, mark)

    def code(self, code: str, start: int, end: int, mark: int = 0) -> None:
        """An atom. Dismissals and the models know it without dollar signs at its ends, as they do math."""
        self.atom(bare := code.strip("`$"), start, end, mark)
        if bare != code:
            self._typed[start] = " ".join(code.split())

    def keep(self, pattern: re.Pattern[str], mark: int = 0) -> None:
        """Cut each match down to its last matched group, or to nothing if it has none."""

        def kept(match: re.Match[str], out: ProseBuilder) -> None:
            if match.lastindex:
                out._take(self, *match.span(match.lastindex), mark)

        self._rewrite(pattern, kept)

    def replace(self, pattern: re.Pattern[str], spelling: Callable[[re.Match[str]], str]) -> None:
        def replaced(match: re.Match[str], out: ProseBuilder) -> None:
            first, last = match.start(), match.end() - 1
            out.stand_in(spelling(match), self.starts[first], self.ends[last], self.marks[first])

        self._rewrite(pattern, replaced)

    def atomise(self, pattern: re.Pattern[str]) -> None:
        def atomised(match: re.Match[str], out: ProseBuilder) -> None:
            first, last = match.start(), match.end() - 1
            out.atom(match[0].replace(ATOM, ""), self.starts[first], self.ends[last], self.marks[first])

        self._rewrite(pattern, atomised)

    def atomise_urls(self) -> None:
        """A bare URL or mail address counts as one noun, in every syntax."""
        if "://" in self.text or "@" in self.text:
            self.atomise(URL)

    def finish(self, opaque: Sequence[Span] = ()) -> Prose:
        """Spell the text one way, so that how it was typed or saved changes no result.

        No marker will go into, or around, the `opaque` spans of the block.
        """
        if _SECOND_SPELLING.search(self.text):
            self._drop_selectors()
            # あ゙ has no composed form. Its mark goes with the letter, so that no word starts between them.
            self._respell(_COMPOSABLE, lambda match: unicodedata.normalize("NFKC", match[0])[0])
            self._respell(_SCHOLARLY_STOP, lambda match: "、" if match[0] == "，" else "。")
            self._respell(_TWIN, lambda match: _TWINS[match[0]])
        if len(self.text.splitlines()) > 1:
            self.replace(_LINE_BREAK, _joint)
        whole = self.text
        text = whole.strip()
        kept = slice(len(whole) - len(whole.lstrip()), len(whole.rstrip()))
        atoms = tuple(self._atoms[self.starts[at.start()]] for at in re.finditer(ATOM, whole)) if self._atoms else ()
        starts, ends = np.array(self.starts[kept], np.int32), np.array(self.ends[kept], np.int32)
        marks = np.array(self.marks[kept], np.uint8)
        if opaque:
            opens, closes = zip(*opaque, strict=True)
            # All at once, since each search converts the whole array first.
            for first, stop in zip(ends.searchsorted(opens, "right"), starts.searchsorted(closes), strict=True):
                marks[first:stop] |= Mark.OPAQUE.value
        return Prose(text, starts, ends, marks, atoms, tuple(opaque), tuple(self._typed.items()))

    def _respell(self, pattern: re.Pattern[str], spelling: Callable[[re.Match[str]], str]) -> None:
        def noted(match: re.Match[str]) -> str:
            self._typed.setdefault(self.starts[match.start()], match[0])
            return spelling(match)

        self.replace(pattern, noted)

    def _drop_selectors(self) -> None:
        """A variation selector belongs to the character before it."""
        for match in _SELECTORS.finditer(self.text):
            if match.start() and self.ends[match.start() - 1] == self.starts[match.start()]:
                self.ends[match.start() - 1] = self.ends[match.end() - 1]
                self._typed[self.starts[match.start() - 1]] = self.text[match.start() - 1 : match.end()].rstrip(_JOINER)
        self.keep(_SELECTORS)

    def _take(self, other: "ProseBuilder", start: int, end: int, mark: int = 0) -> None:
        self._pieces.append(other._pieces[0][start:end])
        self.starts += other.starts[start:end]
        self.ends += other.ends[start:end]
        self.marks += bytes(old | mark for old in other.marks[start:end]) if mark else other.marks[start:end]

    def _rewrite(self, pattern: re.Pattern[str], write: Callable[[re.Match[str], "ProseBuilder"], None]) -> None:
        text = self.text
        if not (first := pattern.search(text)):
            return
        out, position = ProseBuilder(), 0
        out._atoms = self._atoms
        for match in pattern.finditer(text, first.start()):
            out._take(self, position, match.start())
            write(match, out)
            position = match.end()
        out._take(self, position, len(text))
        self._pieces, self.starts, self.ends, self.marks = out._pieces, out.starts, out.ends, out.marks


def _one_twin(text: str) -> str:
    return _TWIN.sub(lambda match: _TWINS[match[0]], text)


def _joint(match: re.Match[str]) -> str:
    """A line break is a space between English words, and nothing in Japanese."""
    start, end = match.span()
    sides = match.string[max(start - 1, 0) : start] + match.string[end : end + 1]
    return " " if len(sides) == 2 and sides.isascii() else ""
