"""From a clash to what the writer sees."""

import re

from merihari.messages import Message
from merihari.order.cues.lexicon import stand_ins, table
from merihari.order.cues.marks import Mark
from merihari.order.cues.scene import Clash
from merihari.order.objection import Objection
from merihari.text.document import Block
from merihari.text.prose import Span

_LONGEST_QUOTE = 24
# These lists hold only the stem of a phrase, such as の候, so the writer is shown its whole clause.
_STEMS = frozenset({
    "greeting", "convening", "thanks", "signoff", "invitation", "finish", "announcement", "bare", "counting", "asked",
    "replying", "pointing_down", "leading_in",
})  # fmt: skip
_CLAUSE_START = re.compile(r"[^、。！？\s]{0,20}$")
_CLAUSE_END = re.compile(r"[^、。！？\s]{0,20}")


def objection_of(clash: Clash, earlier: Block, later: Block) -> Objection:
    reason = table("reasons")[clash.cue]
    sides = [(block, _shown(block, mark)) for block, mark in ((earlier, clash.earlier), (later, clash.later))]
    quotes = [_quote(block.prose[0].shown(*span)) for block, span in sides]
    spans = [block.source_span(*span) for block, span in sides]
    message = Message(reason["ja"].format(*quotes), reason["en"].format(*quotes))
    underline, counterpart = reversed(spans) if reason.get("underline") == "later" else spans
    return Objection(clash.name, clash.sure, message, underline, counterpart)


def _shown(block: Block, mark: Mark) -> Span:
    text = block.prose[0].text
    end = mark.start + len(text[mark.start : mark.end].rstrip("、。"))
    if mark.kind not in _STEMS and mark.kind not in stand_ins().values():
        return mark.start, max(end, mark.start + 1)
    head, tail = _CLAUSE_START.search(text, max(mark.start - 20, 0), mark.start), _CLAUSE_END.match(text, end)
    return head.start() if head else mark.start, tail.end() if tail else end


def _quote(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"
