"""The one place where code point offsets and the editor's positions meet."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from lsprotocol.types import Position, Range

from merihari.document.edits import Edit
from merihari.document.prose import Span

# Not `str.splitlines`: to an editor, U+2028 or a form feed is an ordinary character.
_LINE_END = re.compile(r"\r\n?|\n")
_PART_OF_LINE = re.compile(r"[^\r\n]+")
# For each position encoding, its codec and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True, eq=False)
class Lines:
    """A text and where its lines start."""

    text: str = field(repr=False)
    encoding: str
    starts: list[int] = field(repr=False)

    @classmethod
    def of(cls, text: str, encoding: str) -> "Lines":
        return cls(text, encoding, [0, *(match.end() for match in _LINE_END.finditer(text))])

    def offset(self, position: Position) -> int:
        """A position past the end of its line, or of the text, means that end. One inside a character, its start."""
        return self._locate(position)[0]

    def span(self, place: Range) -> Span:
        start, end = self.offset(place.start), self.offset(place.end)
        return min(start, end), max(start, end)

    def range(self, span: Span) -> Range:
        start, end = self.positions(span)
        return Range(Position(*start), Position(*end))

    def positions(self, offsets: Iterable[int]) -> Iterator[tuple[int, int]]:
        """The line and character of each offset. Rising offsets cost one pass, however long their line."""
        previous = character = 0
        for offset in offsets:
            line = bisect_right(self.starts, offset) - 1
            if not self.starts[line] < previous <= offset:
                previous, character = self.starts[line], 0
            character += len(self._encode(self.text[previous:offset])) // _CODECS[self.encoding][1]
            previous = offset
            yield line, character

    def by_line(self, span: Span) -> Iterator[Span]:
        """The span cut at its line ends, and without them."""
        return (match.span() for match in _PART_OF_LINE.finditer(self.text, *span))

    def edit_for(self, place: Range, inserted: str) -> tuple[Edit, int]:
        """The editor's change in code points, and the offset at which the inserted text ends."""
        (start, kept), (end, cut) = sorted((self._locate(place.start), self._locate(place.end)))
        # A character on each side is rewritten too, since an edit can join or part a CRLF or a surrogate pair.
        low, high = max(start - 1, 0), min(end + 1, len(self.text))
        if self.encoding == "utf-16":
            head = self._encode(self.text[low:start]) + kept + self._encode(inserted)
            middle = self._decode(head + self._encode(self.text[end:high])[len(cut) :])
        else:
            middle = self.text[low:start] + inserted + self.text[end:high]
        return Edit(low, high, middle), end + len(middle) - (high - low)

    def after(self, edit: Edit, text: str) -> "Lines":
        """`text` is what the edit made of this one."""
        low, high, _ = edit
        growth = len(text) - len(self.text)
        rewritten = (match.end() for match in _LINE_END.finditer(text, low, high + growth + 1))
        starts = [
            *self.starts[: bisect_right(self.starts, low)],
            *(offset for offset in rewritten if offset <= high + growth),
            *(offset + growth for offset in self.starts[bisect_right(self.starts, high) :]),
        ]
        return Lines(text, self.encoding, starts)

    def _locate(self, position: Position) -> tuple[int, bytes]:
        """The offset, and the part of the character there that the position has already passed."""
        if position.line >= len(self.starts):
            return len(self.text), b""
        start = self.starts[position.line]
        line = _PART_OF_LINE.match(self.text, start, start + position.character)
        encoded = self._encode(line[0] if line else "")
        size = position.character * _CODECS[self.encoding][1]
        whole = size
        while self._is_inside_character(encoded, whole):
            whole -= 1 if self.encoding == "utf-8" else 2
        return start + len(self._decode(encoded[:whole])), encoded[whole:size]

    def _is_inside_character(self, encoded: bytes, index: int) -> bool:
        if not 0 < index < len(encoded):
            return False
        if self.encoding == "utf-8":
            return encoded[index] & 0xC0 == 0x80
        return self.encoding == "utf-16" and len(self._decode(encoded[index - 2 : index + 2])) == 1

    def _encode(self, text: str) -> bytes:
        return text.encode(_CODECS[self.encoding][0], "surrogatepass")

    def _decode(self, encoded: bytes) -> str:
        return encoded.decode(_CODECS[self.encoding][0], "surrogatepass")
