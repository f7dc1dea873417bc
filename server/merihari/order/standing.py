"""Which pairs statistics alone may doubt."""

import re

from merihari.text.document import Document, Kind

_FINISHED = re.compile(r"[。！？!?」』][）)]?$")
# A note or an exercise belongs to whatever it stands beside, and speech to whoever has the floor.
_SET_APART = re.compile(
    r"[※＊*⚠]|[（(【\[]?(?:注意?|補足|参考|備考|メモ|余談|ヒント|(?:問題?|例題|演習)\d*)[）)】\]:：]|「.*」$", re.DOTALL
)
_CHAPTER_NUMBER = re.compile(r"\s*[\d〇一二三四五六七八九十]+\s*")


def stands_alone(document: Document, first: int) -> bool:
    """Both paragraphs are running text in whole sentences. The order of captions, labels and fragments says little."""
    texts = [block.prose[0].text for block in document.blocks[first : first + 2]]
    is_running = all(_FINISHED.search(text[-2:]) and not _SET_APART.match(text) for text in texts)
    return is_running and not _opens_numbered_chapter(document, first)


def _opens_numbered_chapter(document: Document, first: int) -> bool:
    """A bare number only marks a pause, so what follows it may carry straight on."""
    above = document.blocks[first - 1]
    return first > 0 and above.kind is Kind.HEADING and any(_CHAPTER_NUMBER.fullmatch(run.text) for run in above.prose)
