"""What a cue tells the writer."""

import re
from typing import Literal, NamedTuple

from merihari.document.blocks import Block
from merihari.document.prose import Span
from merihari.messages import language
from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.lexicon import CUE_WORDS

CLAUSE = "clause"
NESTED = str.maketrans("「」", "『』")

_LONGEST_QUOTE = 24
# These lists hold only the stem of a phrase, such as の候, so the writer is shown its whole clause.
_STEMS = frozenset({
    CLAUSE, "greeting", "convening", "thanks", "signoff", "invitation", "finish", "announcement", "bare", "counting",
    "asked", "replying", "pointing_down", "leading_in",
})  # fmt: skip
_CLAUSE_START = re.compile(r"[^、。！？\s]{0,20}$")
_CLAUSE_END = re.compile(r"[^、。！？\s]{0,20}")


class Explanation(NamedTuple):
    message: str
    underline: Span  # the telling words
    counterpart: Span  # the words that they should come after, or before


class Reason(NamedTuple):
    """In both messages {0} quotes the earlier paragraph, and {1} the later one."""

    name: str  # stable: the model stores weights by it
    ja: str
    en: str
    underlines: Literal["earlier", "later"] = "earlier"

    def explain(self, earlier: tuple[Block, CueWords], later: tuple[Block, CueWords]) -> Explanation:
        sides = [(block, _shown(block, words)) for block, words in (earlier, later)]
        quotes = [quoted(block.prose[0].shown(*span)) for block, span in sides]
        spans = [block.source_span(*span) for block, span in sides]
        if language() == "ja":
            message = self.ja.format(*(quote.translate(NESTED) for quote in quotes))
        else:
            message = self.en.format(*quotes)
        return Explanation(message, *(spans[::-1] if self.underlines == "later" else spans))


def quoted(text: str) -> str:
    """A line of speech needs no brackets of its own inside the message's."""
    text = text.strip()
    text = text[1:].removesuffix("」") if text.startswith("「") and "」" not in text[:-1] else text
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 1] + "…"


def _shown(block: Block, mark: CueWords) -> Span:
    text = block.prose[0].text
    end = mark.start + len(text[mark.start : mark.end].rstrip("、。"))
    if mark.kind not in _STEMS and mark.kind not in CUE_WORDS.stand_ins.values():
        return mark.start, max(end, mark.start + 1)
    head, tail = _CLAUSE_START.search(text, max(mark.start - 20, 0), mark.start), _CLAUSE_END.match(text, end)
    return head.start() if head else mark.start, tail.end() if tail else end
