"""Where a text holds together, so that no move may cut it: a lead-in and what it shows, or a sentence in two parts."""

import re
from collections.abc import Iterable

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.enclosures import enclosures
from merihari.document.units import unit_from

_EMBEDS = frozenset({Kind.MARKUP, Kind.EDGE, Kind.FOREIGN})
_LEADS_IN = re.compile(
    r"(?:(?:以下|下記|次|つぎ)(?:の(?!章|節|回|記事|ステップ|ページ|セクション|日|朝|年)|[にをがはで](?=[^、。]{0,12}(?:示|載|挙|です|実行|記述|入力|なり)))"
    r"|以下[にをがはで]|[下次][図表式]|下の|こちら|こんな(?:感じ|ふう|風))[^。]{0,60}[。！]?$|[：:↓]$"
)
# It stops at a particle or in a form that needs a main clause.
_BREAKS_OFF = re.compile(r"(?:[、，]|[たな]ら|れば|けど|ので|[すただ]が|[しっいん][てで]|[はをにとがも])$")
_GOES_ON = re.compile(
    r"(?:を|の(?:よう|部分|場合|形)|と(?:な[りるっ]|い[うっ]|し[てまた]|す[るれ]|書|表|入力|思|言|かで)|が(?:表示|得ら|出|あり|成り)|で(?:す|あ[るり])|になり)"
)
_CAPTION = re.compile(r"(?:[▲△↑]|(?:図|表|写真|リスト|(?i:fig(?:ure)?\.?|table)) ?\d)[^。]*$")
_GLOSS = re.compile(r"(?:ここで|ここに|ただし|但し)、?[^。]{0,20}は|と(?:な[りるっ]|書|表|お[くけ]|す[るれ])")
_OUTCOME = re.compile(r"[^。]{0,30}(?:表示|出力)され(?:れば|たら|ていれば)|(?:実行)?すると、")
_LONGEST_BOX = 12  # blocks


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


def may_cut(document: Document, joints: Iterable[int]) -> bool:
    """Joint `i` lies just before block `i`. What a unit holds is not asked about, since no move of units cuts there."""
    blocks = document.blocks
    return not any(
        0 < joint < len(blocks) and blocks[joint].kind in _EMBEDS and leads_in(document, joint - 1) for joint in joints
    )


def has_come_between(document: Document, index: int) -> bool | None:
    """Whether this paragraph parts the one before it from the block after it. None if their words do not say."""
    before, own = leads_in(document, index - 1), leads_in(document, index)
    return False if own else before or None


def leads_in(document: Document, index: int) -> bool:
    return bool(_LEADS_IN.search(_text(document, index)[-80:]))


def signs_of_one_sentence(document: Document, joint: int) -> int:
    """2 if one paragraph breaks off and the next goes on. 1 is also what is left when a slip has parted the two."""
    return bool(_BREAKS_OFF.search(_text(document, joint - 1)[-4:])) + bool(_GOES_ON.match(_text(document, joint)))


def would_dangle(document: Document, index: int) -> bool:
    """Whether this paragraph breaks off, and only the next one is left in its section to finish the sentence."""
    is_last_pair = all(block.kind is Kind.HEADING for block in document.blocks[index + 2 : index + 3])
    return is_last_pair and bool(_BREAKS_OFF.search(_text(document, index)[-4:]))


def is_beside_embed(document: Document, joint: int) -> bool:
    """The model cannot read an embed, so it does not know what the paragraphs around one have to do with it."""
    return any(block.kind in _EMBEDS for block in document.blocks[max(joint - 1, 0) : joint + 1])


def _text(document: Document, index: int) -> str:
    is_paragraph = 0 <= index < len(document.blocks) and document.blocks[index].kind is Kind.PARAGRAPH
    return document.blocks[index].prose[0].text if is_paragraph else ""
