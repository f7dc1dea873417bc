"""Where a text holds together, so that no move may cut it, and which paragraphs statistics alone may not doubt."""

import math
import re
from collections.abc import Sequence

from merihari.discourse.lexicon import pattern
from merihari.document.blocks import Document, Kind, per_document
from merihari.document.enclosures import enclosures
from merihari.document.units import unit_from
from merihari.patterns import lazy_regex

_EMBEDS = frozenset({Kind.MARKUP, Kind.EDGE, Kind.FOREIGN})
# It stops at a particle or in a form that needs a main clause.
_BREAKS_OFF = lazy_regex(r"(?:[、，]|[たな]ら|れば|けど|ので|[すただ]が|[しっいん][てで]|[はをにとがも])$")
_GOES_ON = lazy_regex(
    r"(?:を|の(?:よう|部分|場合|形)|と(?:な[りるっ]|い[うっ]|し[てまた]|す[るれ]|書|表|入力|思|言|かで)|が(?:表示|得ら|出|あり|成り)|で(?:す|あ[るり])|になり)"
)
_CAPTION = lazy_regex(r"(?:[▲△↑]|(?:図|表|写真|リスト|(?i:fig(?:ure)?\.?|table)) ?\d)[^。]*$")
_GLOSS = lazy_regex(r"(?:ここで|ここに|ただし|但し)、?[^。]{0,20}は|と(?:な[りるっ]|書|表|お[くけ]|す[るれ])")
_OUTCOME = lazy_regex(r"[^。]{0,30}(?:表示|出力)され(?:れば|たら|ていれば)|(?:実行)?すると、")
# A colon ends a lead-in, which is as whole as any sentence.
_FINISHED = lazy_regex(r"[。！？!?」』][）)]?$|[：:]$")
# A note or an exercise belongs to whatever it stands beside, and speech to whoever has the floor.
_SET_APART = lazy_regex(
    r"[※＊*⚠]|[（(【\[]?(?:注意?|補足|参考|備考|メモ|余談|ヒント|追記|サンプル|(?:問題?|例題?|演習)\d*)[）)】\]:：](?=.)"
    r"|【(?:追記|\d{4}\D)|「.*」$",
    re.DOTALL,
)
_CHAPTER_NUMBER = lazy_regex(r"\s*[\d〇一二三四五六七八九十]+\s*")
_LONGEST_BOX = 12  # blocks
_FRAGMENT, _BESIDE_EMBED = 1.0, 1.0  # log odds


def with_followers(document: Document, first: int, short_of: int = -1) -> range:
    """A unit with what plainly hangs on it: a caption, an equation's gloss, what a step should print, a boxed note."""
    stop = unit_from(document, first).last_block + 1
    while stop < len(document.blocks) and (end := _follower_end(document, stop)) and short_of not in range(stop, end):
        stop = end
    return range(first, stop)


def _follower_end(document: Document, index: int) -> int | None:
    text, above = _text(document, index), document.blocks[index - 1].kind
    if above is not Kind.PARAGRAPH and (
        _CAPTION.match(text) or _OUTCOME.match(text) or (above is Kind.MATH and _GLOSS.match(text))
    ):
        return unit_from(document, index).last_block + 1
    return _boxes(document).get(index) if document.blocks[index].kind is Kind.EDGE else None


@per_document
def _boxes(document: Document) -> dict[int, int]:
    """Where each short container ends, by the block that opens it."""
    spans = ((each.first_block, each.last_block + 1) for each in enclosures(document))
    return {first: stop for first, stop in spans if stop - first <= _LONGEST_BOX}


def may_cut(document: Document, joints: Sequence[int]) -> bool:
    """Joint `i` lies just before block `i`. What a unit holds is not asked about, since no move of units cuts there."""
    for joint in joints:
        is_before_embed = 0 < joint < len(document.blocks) and document.blocks[joint].kind in _EMBEDS
        if (is_before_embed and _leads_in(document, joint - 1)) or _halves_of_a_sentence(document, joint) == 2:
            return False
    return not _would_dangle(document, joints)


def has_come_between(document: Document, index: int) -> bool | None:
    """Whether this paragraph parts the one before it from the block after it. None if their words do not say."""
    before, own = _leads_in(document, index - 1), _leads_in(document, index)
    return False if own else before or None


def _leads_in(document: Document, index: int) -> bool:
    return bool(pattern("lead_in").search(_text(document, index)[-80:]))


def extra_evidence_needed(document: Document, joints: Sequence[int], paragraphs: Sequence[int]) -> float:
    """How much more than running text a move with no reason needs. The order of captions and labels says less."""
    texts = [_text(document, index) for index in paragraphs]
    if any(_SET_APART.match(text) or pattern("proposal").match(text) for text in texts):
        return math.inf
    if _opens_numbered_chapter(document, joints[0]):
        return math.inf
    extra = 0.0
    if any(_halves_of_a_sentence(document, joint) for joint in joints) or not all(
        _FINISHED.search(text[-2:]) for text in texts
    ):
        extra += _FRAGMENT
    # The model cannot read an embed, so it does not know what the paragraphs around one have to do with it.
    if any(block.kind in _EMBEDS for joint in joints for block in document.blocks[max(joint - 1, 0) : joint + 1]):
        extra += _BESIDE_EMBED
    return extra


def _halves_of_a_sentence(document: Document, joint: int) -> int:
    """2 if one paragraph breaks off and the next goes on. 1 is also what is left when a slip has parted the two."""
    halves = _BREAKS_OFF.search(_text(document, joint - 1)[-4:]), _GOES_ON.match(_text(document, joint))
    return len(halves) - halves.count(None)


def _would_dangle(document: Document, joints: Sequence[int]) -> bool:
    """Whether a paragraph that breaks off would end its section, with nothing left to finish the sentence."""
    _start, middle, stop = joints
    ends_section = all(block.kind is Kind.HEADING for block in document.blocks[stop : stop + 1])
    return ends_section and bool(_BREAKS_OFF.search(_text(document, middle - 1)[-4:]))


def _opens_numbered_chapter(document: Document, first: int) -> bool:
    """A bare number only marks a pause, so what follows it may carry straight on."""
    above = document.blocks[first - 1]
    return first > 0 and above.kind is Kind.HEADING and any(_CHAPTER_NUMBER.fullmatch(run.text) for run in above.prose)


def _text(document: Document, index: int) -> str:
    is_paragraph = 0 <= index < len(document.blocks) and document.blocks[index].kind is Kind.PARAGRAPH
    return document.blocks[index].prose[0].text if is_paragraph else ""
