"""Deleting a paragraph that another repeats, unless the copy holds something that the original lacks."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from merihari.document.blocks import Document
from merihari.document.edits import Edit
from merihari.document.moves import refuse_tearing, ties_of
from merihari.document.prose import ATOM, Mark
from merihari.document.ties import Bond
from merihari.errors import RefusedError


def delete_copy(document: Document, index: int, original: int) -> Edit | None:
    """The narrower gap beside the paragraph goes with it, so that its neighbours stay as far apart as they must."""
    file, own = document.origin(index)
    near = file.blocks[max(own - 1, 0) : own + 2]
    gaps = [(one.end, other.start) for one, other in pairwise(near)]
    if not gaps or not all(file.source[low:high].isspace() for low, high in gaps):
        return None
    if any(tie.bond is not Bond.READER for tie in ties_of(file, own)):
        return None
    if not set(_markup(file, own)) <= set(_markup(*document.origin(original))):
        return None
    try:
        refuse_tearing(file, [own, own + 1])
    except RefusedError:
        return None
    low, high = min(gaps, key=lambda gap: file.source.count("\n", *gap))
    start, end = file.blocks[own].span
    shift = document.blocks[index].start - start
    return Edit(min(low, start) + shift, max(high, end) + shift, "")


def _markup(document: Document, index: int) -> Iterator[str]:
    """Each stretch of its source that is more than words and their emphasis: a note, a label, a link, a comment."""
    block = document.blocks[index]
    source, prose = document.source[block.start : block.end], block.prose[0]
    is_plain = bytearray(len(source))
    for character, start, end, mark in zip(prose.text, prose.starts, prose.ends, prose.marks.tolist(), strict=True):
        if character != ATOM and not mark & (Mark.LINK | Mark.OPAQUE):
            is_plain[start:end] = b"\1" * (end - start)
    for markers in document.syntax.emphasis_markers(source):
        for start, end in markers:
            is_plain[start:end] = b"\1" * (end - start)
    for plain, characters in groupby(zip(is_plain, source, strict=True), lambda pair: pair[0]):
        if not plain and (markup := "".join(character for _, character in characters).strip()):
            yield markup
