"""Discourse cues: words that say which of two paragraphs comes first."""

from collections.abc import Sequence

from merihari.messages import Message
from merihari.order.cues import sequence
from merihari.order.cues.lexicon import table
from merihari.order.cues.paragraph import paragraph_of
from merihari.order.cues.scene import Clash, Scene
from merihari.order.objection import Objection, Objections
from merihari.text.document import Block, Document
from merihari.text.words import Words

NAMES: tuple[str, ...] = tuple(table("reasons"))

_JUDGES = (sequence.clashes,)
_LONGEST_QUOTE = 24


def objections(document: Document, words: Sequence[tuple[Words, ...]]) -> dict[int, Objections]:
    """By the first block of each pair that a cue speaks about. The most telling objection comes first."""
    found = {}
    for block in document.pairs():
        scene = Scene(document, words, block)
        first, second = paragraph_of(words[block][0]), paragraph_of(words[block + 1][0])
        written = {clash.cue: clash for judge in _JUDGES for clash in judge(scene, first, second)}
        swapped = {clash.cue: clash for judge in _JUDGES for clash in judge(scene, second, first)}
        # What is as wrong either way round is not cured by a swap.
        if cues := sorted(written.keys() ^ swapped.keys(), key=NAMES.index):
            one, other = document.blocks[block : block + 2]
            found[block] = Objections(
                tuple(_objection(written[cue], one, other) for cue in cues if cue in written),
                tuple(_objection(swapped[cue], other, one) for cue in cues if cue in swapped),
            )
    return found


def _objection(clash: Clash, earlier: Block, later: Block) -> Objection:
    reason = table("reasons")[clash.cue]
    sides = ((earlier, clash.earlier), (later, clash.later))
    quotes = [_quote(block.prose[0].shown(mark.start, mark.end)) for block, mark in sides]
    spans = [block.source_span(mark.start, mark.end) for block, mark in sides]
    message = Message(reason["ja"].format(*quotes), reason["en"].format(*quotes))
    underline, counterpart = reversed(spans) if reason.get("underline") == "later" else spans
    return Objection(clash.cue, reason.get("decisive", False), message, underline, counterpart)


def _quote(text: str) -> str:
    text = text.strip("、。 　")
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
