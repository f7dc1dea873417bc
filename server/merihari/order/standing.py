"""Which pairs statistics alone may doubt."""

import math
import re

from merihari.text.document import Document, Kind

# A colon ends a lead-in, which is as whole as any sentence.
_FINISHED = re.compile(r"[。！？!?」』][）)]?$|[：:]$")
# A note or an exercise belongs to whatever it stands beside, and speech to whoever has the floor.
_SET_APART = re.compile(
    r"[※＊*⚠]|[（(【\[]?(?:注意?|補足|参考|備考|メモ|余談|ヒント|追記|サンプル|(?:問題?|例題?|演習)\d*)[）)】\]:：](?=.)"
    r"|【(?:追記|\d{4}\D)|「.*」$",
    re.DOTALL,
)
_CHAPTER_NUMBER = re.compile(r"\s*[\d〇一二三四五六七八九十]+\s*")
_FRAGMENT = 1.0


def handicap(document: Document, first: int) -> float:
    """How much more evidence the pair needs than running text does. The order of captions and labels says less."""
    texts = [block.prose[0].text for block in document.blocks[first : first + 2]]
    if any(map(_SET_APART.match, texts)) or _opens_numbered_chapter(document, first):
        return math.inf
    return 0.0 if all(_FINISHED.search(text[-2:]) for text in texts) else _FRAGMENT


def _opens_numbered_chapter(document: Document, first: int) -> bool:
    """A bare number only marks a pause, so what follows it may carry straight on."""
    above = document.blocks[first - 1]
    return first > 0 and above.kind is Kind.HEADING and any(_CHAPTER_NUMBER.fullmatch(run.text) for run in above.prose)
