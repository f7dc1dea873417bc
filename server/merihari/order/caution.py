"""Which swaps and moves statistics alone may doubt."""

import math
import re
from collections.abc import Sequence

from merihari.document.blocks import Document, Kind
from merihari.order.cues.lexicon import CUE_WORDS
from merihari.order.joints import is_beside_embed, signs_of_one_sentence
from merihari.order.search import Move

# A colon ends a lead-in, which is as whole as any sentence.
_FINISHED = re.compile(r"[。！？!?」』][）)]?$|[：:]$")
# A note or an exercise belongs to whatever it stands beside, and speech to whoever has the floor.
_SET_APART = re.compile(
    r"[※＊*⚠]|[（(【\[]?(?:注意?|補足|参考|備考|メモ|余談|ヒント|追記|サンプル|(?:問題?|例題?|演習)\d*)[）)】\]:：](?=.)"
    r"|【(?:追記|\d{4}\D)|「.*」$",
    re.DOTALL,
)
_CHAPTER_NUMBER = re.compile(r"\s*[\d〇一二三四五六七八九十]+\s*")
_FRAGMENT, _BESIDE_EMBED = 1.0, 1.0


def extra_evidence_needed(document: Document, first: int) -> float:
    """How much more evidence the pair needs than running text does. The order of captions and labels says less."""
    return _extra_evidence(document, (first, first + 1), (first, first + 1, first + 2))


def extra_evidence_for_move(document: Document, move: Move) -> float:
    unit = move.unit
    moved = [unit, *move.passed] if len(move.passed) == 1 else [unit]
    joints = sorted((unit.first_block, unit.last_block + 1, move.before))
    return _extra_evidence(document, [each.first_block for each in moved], joints)


def _extra_evidence(document: Document, paragraphs: Sequence[int], joints: Sequence[int]) -> float:
    texts = [document.blocks[index].prose[0].text for index in paragraphs]
    if any(map(_SET_APART.match, texts)) or _opens_numbered_chapter(document, joints[0]):
        return math.inf
    if any(map(CUE_WORDS.pattern("words", "proposing").search, texts)):
        return math.inf  # it reads like an ending, but its plan may follow
    if (signs := max(signs_of_one_sentence(document, joint) for joint in joints)) == 2:
        return math.inf
    is_whole = not signs and all(_FINISHED.search(text[-2:]) for text in texts)
    return _FRAGMENT * (not is_whole) + _BESIDE_EMBED * any(is_beside_embed(document, joint) for joint in joints)


def _opens_numbered_chapter(document: Document, first: int) -> bool:
    """A bare number only marks a pause, so what follows it may carry straight on."""
    above = document.blocks[first - 1]
    return first > 0 and above.kind is Kind.HEADING and any(_CHAPTER_NUMBER.fullmatch(run.text) for run in above.prose)
