"""Bold that CommonMark shows as asterisks, and the smallest change of markers that makes it render."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import pyromark

from merihari.document.blocks import Block, BrokenEmphasis, Document, Kind, nonempty, per_block
from merihari.document.edits import Edit, apply
from merihari.patterns import lazy_regex
from merihari.syntaxes.markdown.pieces import events

_LITERAL = frozenset({Kind.CODE, Kind.MATH, Kind.MATTER, Kind.MARKUP, Kind.BREAK})
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "Link"})
_LONGEST = 1000  # characters between two markers

# Four asterisks are a mask, unless a bracket or a stop shows that one bold ends there and another begins.
_JOINT = r"(?<=[」』）)】〉》。！？、])\*{4}(?=[^\s*])|(?<=[^\s*])\*{4}(?=[「『（(【〈《])"
_MARKER = lazy_regex(rf"(?<![*\\])\*{{2,3}}(?!\*)|(?<![_\\])__(?!_)|(?={_JOINT})\*\*|(?<=\*\*)(?<=(?={_JOINT})..)\*\*")
_OTHER_USE = lazy_regex(
    r"(?<=\b[0-9a-z] )\*\* [-(]?(?:\d|[a-z]\b)|(?<=\d )\*\* [-(]?\d"  # a power
    r"|(?<=/)\*\*(?![^\x00-\x7f])|\*\*/[\w*.]"  # a glob
    r"|\*\*(?:kw|args\b|argv\b)"
    r"""|(?<=[「『（("'])\*\*[」』）)"']""",
    re.ASCII,
)
# A mask, a footnote's mark or an operator, with the sentence going on after it.
_CANNOT_OPEN = lazy_regex(r"[、。，．,」』）)]|\s+(?:[をはがのとでにやも](?![ぁ-ゖ])|さん|様|演算子)|\s*\n")
_OPENS_A_NAME = lazy_regex(r"(?<= )\*+[a-z_]")
_JAPANESE = lazy_regex("[ぁ-ヺ一-鿿]")
_WORD = lazy_regex(r"[^\W_]")
_STOPS = "。、．，！？：；…‥・.,!?:"
_BRACKETS = dict(zip("「『（(【〈《［〔“‘\"'", "」』）)】〉》］〕”’\"'", strict=True))
_LINK = lazy_regex(r"\[([^\[\]]+)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\[\]]+\])")
_UNSEEN = lazy_regex(r"</?(?:strong|em)>|[\s*_]")
_CODE = lazy_regex("<code.*?</code>", re.DOTALL)
_SURROGATE = lazy_regex("[\ud800-\udfff]")


class _Pair(NamedTuple):
    marker: str
    start: int  # of what lies between the two markers
    end: int

    @property
    def outer(self) -> tuple[int, int]:
        return self.start - len(self.marker), self.end + len(self.marker)


def broken_bold(document: Document) -> Iterator[BrokenEmphasis]:
    for index, broken in nonempty(_broken_by_block(document)):
        base = document.blocks[index].start
        for (first, last), mend in broken:
            edits = tuple(Edit(base + edit.start, base + edit.end, edit.text) for edit in mend)
            yield BrokenEmphasis((base + first, base + last), edits)


@per_block
def _broken_by_block(document: Document, block: Block) -> list[BrokenEmphasis] | None:
    source = document.source[block.start : block.end]
    return _broken_in(source) if ("**" in source or "__" in source) and block.kind not in _LITERAL else None


def _broken_in(source: str) -> list[BrokenEmphasis]:
    source = _SURROGATE.sub("あ", source)
    pairs = (pair for markers in _markers(source) for pair in _pairs(source, markers))
    broken: list[BrokenEmphasis] = []
    for pair in (pair for pair in pairs if not _renders(source, pair)):
        (start, end), mend = pair.outer, _mend(source, pair)
        if broken and broken[-1].span[1] == start:  # neither renders until both are mended
            start, mend = broken[-1].span[0], broken.pop().mend + mend
        broken.append(BrokenEmphasis((start, end), mend))
    if not broken or not _markers_shown(before := _html(source)):
        return []
    # The parser has the last word: the same words and links, and fewer markers on show.
    after = _html(apply(source, [edit for each in broken for edit in each.mend]))
    if _UNSEEN.sub("", before) == _UNSEEN.sub("", after) and _markers_shown(after) < _markers_shown(before):
        return broken
    return [each._replace(mend=()) for each in broken]


def _html(source: str) -> str:
    return pyromark.html(source, options=pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES)


def _markers_shown(html: str) -> int:
    return len(_MARKER.findall(_CODE.sub("x", html)))


def _markers(source: str) -> Iterator[list[re.Match[str]]]:
    """Those of each paragraph, item or cell that stand in its text: not in code, math, a tag or an address."""
    found: list[re.Match[str]] = []
    is_literal = False
    for event, detail, start, end in events(_MARKER.sub(lambda marker: "x" * len(marker[0]), source) + "\n"):
        if event == "Text" and not is_literal:
            found += (marker for marker in _MARKER.finditer(source, start, end))
        elif event in ("Start", "End") and detail not in _INLINE:
            is_literal = event == "Start" and detail in ("CodeBlock", "Image")
            if detail != "Image":
                yield found
                found = []


def _pairs(source: str, markers: list[re.Match[str]]) -> Iterator[_Pair]:
    """As the writer meant them: each opener with the next marker like it."""
    opener = None
    for marker in markers:
        if _OTHER_USE.match(source, marker.start()):
            continue
        if opener and _can_pair(source, opener, marker):
            yield _Pair(marker[0], opener.end(), marker.start())
            opener = None
        elif not (opener and marker[0] == "__" != opener[0]):
            opener = None if _CANNOT_OPEN.match(source, marker.end()) else marker


def _can_pair(source: str, opener: re.Match[str], closer: re.Match[str]) -> bool:
    inside = source[opener.end() : closer.start()]
    if opener[0] != closer[0] or len(inside) > _LONGEST or not _WORD.search(inside):
        return False
    if opener[0] == "__":  # they also stand in names, and for blanks to fill in
        return bool(_JAPANESE.match(inside.lstrip("「『（"))) and not (
            inside[-1].isascii() or inside[0] in "をはがのとでにやも年月"
        )
    return not _OPENS_A_NAME.match(source, closer.start())


def _renders(source: str, pair: _Pair) -> bool:
    first, last = pair.outer
    before, after = source[max(first - 1, 0) : first], source[last : last + 1]
    if "*" in before + after and pair.marker == "**":
        return False
    if pair.marker == "__" and (before.isalnum() or after.isalnum()):
        return False
    return _flanks(source[pair.start], before) and _flanks(source[pair.end - 1], after)


def _flanks(inner: str, outer: str) -> bool:
    """CommonMark's rule: a marker that has punctuation inside it needs a space or punctuation outside."""
    return not inner.isspace() and (not _is_punctuation(inner) or not outer.strip() or _is_punctuation(outer))


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def _mend(source: str, pair: _Pair) -> tuple[Edit, ...]:
    """Markers move in past spaces, stops and a pair of brackets. Where that would split something, a space helps."""
    first, last = pair.outer
    # The next bold's marker may move away, and leave a letter beside this one's.
    before, after = (side.replace("*", "x") for side in (source[max(first - 1, 0) : first], source[last : last + 1]))
    marker, mends = pair.marker.replace("_", "*"), []
    for start, end in _narrowings(source, pair, after):
        left, right = source[pair.start : start], source[end : pair.end]
        # A space that has moved out beside another, or to the edge of a line, would only be untidy.
        left, right = left if before.strip() else left.lstrip(" "), right if after.strip() else right.rstrip(" ")
        pads = [
            " " * (not _flanks(inner, outer))
            for inner, outer in ((source[start], (before + left)[-1:]), (source[end - 1], (right + after)[:1]))
        ]
        mends.append(
            (any(pads), Edit(first, start, left + pads[0] + marker), Edit(end, last, marker + pads[1] + right))
        )
    _, *edits = min(mends, key=lambda mend: mend[0])
    return tuple(edit for edit in edits if source[edit.start : edit.end] != edit.text)


def _narrowings(source: str, pair: _Pair, after: str) -> Iterator[tuple[int, int]]:
    """What the bold may cover, from the most to the least. Every word stays in it."""
    inside = source[pair.start : pair.end]
    start, end = pair.end - len(inside.lstrip()), pair.start + len(inside.rstrip())
    if end == pair.end and not _flanks(source[end - 1], after):
        end = start + len(source[start:end].rstrip(_STOPS).rstrip())
    while True:
        yield start, end
        inside = source[start:end]
        if link := _LINK.fullmatch(source, start, end):
            start, end = link.span(1)
        elif _BRACKETS.get(inside[0]) == inside[-1] and {inside[0], inside[-1]}.isdisjoint(inside[1:-1]):
            start, end = start + 1, end - 1
        else:
            return
        if source[start].isspace() or source[end - 1].isspace():
            return
