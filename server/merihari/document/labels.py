"""The names that a format gives to figures, tables and sections, and its references to them."""

from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, per_block, readable
from merihari.document.prose import Span
from merihari.patterns import lazy_regex

_NAME = lazy_regex(r"[^,\s](?:[^,]*[^,\s])?")


class Label(NamedTuple):
    role: str  # the group of `Syntax.labelling` that matched
    name: str
    span: Span  # from the block's start


@per_block
def labels(document: Document, block: Block) -> list[Label]:
    """Code may be given a label, but what it cites it only quotes."""
    if not (pattern := document.syntax.labelling):
        return []
    found = []
    text = readable(document.source[block.start : block.end])
    for match in pattern.finditer(text):
        role = (match.lastgroup or "").rstrip("0123456789")
        if role == "label" or (role and block.kind not in (Kind.CODE, Kind.MATTER)):
            start, end = match.span(match.lastgroup or 0)
            names = _NAME.finditer(text, start, end) if role == "cites_each" else None
            spans = [name.span() for name in names] if names else [(start, end)]
            found += [Label(role.removesuffix("_each"), text[slice(*span)], span) for span in spans]
    return found
