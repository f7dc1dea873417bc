"""Cutting runs apart, so that some words can be marked and their neighbours not. The page looks the same."""

from collections.abc import Iterator
from copy import deepcopy

from merihari.syntaxes.word.package import Element, W
from merihari.syntaxes.word.safety import is_sealed
from merihari.syntaxes.word.transcript import Anchor, Transcript

KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"


def split_runs(transcript: Transcript, offsets: set[int], numbers: Iterator[str]) -> None:
    """The transcript's anchors are split with them."""
    for offset in sorted(offsets, reverse=True):
        for start, end, (node, *_) in transcript.within((offset, offset + 1)):
            if is_sealed(node):
                continue
            if node.tag == f"{W}t" and offset > start:
                rest = _split_text(node, offset - start)
                at = transcript.first_after(offset)
                transcript.anchors[at : at + 1] = Anchor(start, offset, (node,)), Anchor(offset, end, (rest,))
                node = rest
            _split_before(node, numbers)


def own_run(node: Element, numbers: Iterator[str]) -> Element:
    """The node's run, once it holds nothing else."""
    _split_before(node, numbers)
    if (following := node.getnext()) is not None:
        _split_before(following, numbers)
    return node.getparent()


def _split_text(node: Element, length: int) -> Element:
    node.set(KEEP_SPACES, "preserve")
    node.addnext(rest := deepcopy(node))
    node.text, rest.text = node.text[:length], node.text[length:]
    return rest


def _split_before(node: Element, numbers: Iterator[str]) -> None:
    run, previous = node.getparent(), node.getprevious()
    if run.tag != f"{W}r" or previous is None or previous.tag == f"{W}rPr":
        return
    rest = run.makeelement(run.tag, run.attrib)
    run.addnext(rest)
    rest.extend([*map(deepcopy, run.findall(f"{W}rPr")), node, *node.itersiblings()])
    for change in rest.iterfind(f"{W}rPr/{W}rPrChange"):
        change.set(f"{W}id", next(numbers))
