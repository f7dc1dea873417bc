"""Discourse cues: words that say which of two paragraphs comes first."""

from collections.abc import Sequence

from merihari.messages import Message
from merihari.order.cues import chronology, connectives, definitions, frame, questions, references, sequence
from merihari.order.cues.lexicon import table
from merihari.order.cues.paragraph import Paragraph, paragraph_of
from merihari.order.cues.scene import Clash, Scene
from merihari.order.objection import Objection, Objections
from merihari.text.document import Block, Document
from merihari.text.words import Words

_LOOSE = "-loose"
NAMES: tuple[str, ...] = tuple(cue + tier for tier in ("", _LOOSE) for cue in table("reasons"))

_JUDGES = tuple(
    module.clashes for module in (sequence, chronology, connectives, references, definitions, questions, frame)
)
_LONGEST_QUOTE = 24


def objections(document: Document, words: Sequence[tuple[Words, ...]]) -> dict[int, Objections]:
    """By the first block of each pair that a cue speaks about. The most telling objection comes first."""
    found = {}
    for block in document.pairs():
        scene = Scene(document, words, block)
        first, second = paragraph_of(words[block][0]), paragraph_of(words[block + 1][0])
        written, swapped = _clashes(scene, first, second), _clashes(scene, second, first)
        # What is as wrong either way round is not cured by a swap.
        if written.keys() != swapped.keys():
            one, other = document.blocks[block : block + 2]
            found[block] = Objections(
                tuple(_objection(clash, one, other) for cue, clash in written.items() if cue not in swapped),
                tuple(_objection(clash, other, one) for cue, clash in swapped.items() if cue not in written),
            )
    return found


def _clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> dict[str, Clash]:
    """One for each cue: the strict before the loose, then in the order of `reasons.toml`."""
    found = [clash for judge in _JUDGES for clash in judge(scene, earlier, later)]
    best: dict[str, Clash] = {}
    for clash in sorted(found, key=lambda clash: NAMES.index(_name(clash))):
        best.setdefault(clash.cue, clash)
    return best


def _name(clash: Clash) -> str:
    return clash.cue if clash.sure else clash.cue + _LOOSE


def _objection(clash: Clash, earlier: Block, later: Block) -> Objection:
    reason = table("reasons")[clash.cue]
    sides = ((earlier, clash.earlier), (later, clash.later))
    quotes = [_quote(block.prose[0].shown(mark.start, mark.end)) for block, mark in sides]
    spans = [block.source_span(mark.start, mark.end) for block, mark in sides]
    message = Message(reason["ja"].format(*quotes), reason["en"].format(*quotes))
    underline, counterpart = reversed(spans) if reason.get("underline") == "later" else spans
    return Objection(_name(clash), clash.sure, message, underline, counterpart)


def _quote(text: str) -> str:
    text = text.strip("、。 　")
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
