"""The numbers that a writer types for figures and tables: in captions, as in 表1　件数, and in citations."""

import re
import unicodedata
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, per_block, readable
from merihari.document.prose import Span
from merihari.patterns import lazy_regex

_DIGITS = "[0-9０-９]{1,3}+"
_NUMBERED = lazy_regex(
    rf"(?P<kind>図表|[図表])[ 　~]?(?P<number>(?P<prefix>(?:(?:{_DIGITS}|[A-ZＡ-Ｚ])[-.．－‐−])*)(?P<last>{_DIGITS}))"
    r"(?![つ枚個面回行列件人名種本点年月日%％]|[-.．－‐−][0-9０-９])"
)
_ENDS_A_WORD = lazy_regex("(?<![記掲示照際時合果量在後次回下上左右])[一-鿿ァ-ー]\\Z")  # as 発表 and 地図 do
_ONLY_MARKUP = lazy_regex(r"(?:[\s!-~■□▲△▼●○◆◇【［＜〈《\u2060-\u206f])*+")
_IN_A_SENTENCE = lazy_regex(
    r"[\s*_}\u2060-\u206f]*+(?:[(（][a-zａ-ｚ][)）])?\s*+(?:[にのはをがでともやへ、，,〜～・)）]|--|から|より|参照|および|及び)"
)
_TITLE_FOLLOWS = lazy_regex(r"[\s*_}:：.．】］\]＞〉》<「\u2060-\u206f]|\Z")
_SENTENCE_END = lazy_regex(r"[ぁ-ゖ][。．]")
_MORE = lazy_regex(
    rf"(?:[(（][a-z][)）])?[ ]?(?:(?P<range>[〜～~]|から|\$\\sim\$|--)|[、，,・と]|および|及び)[ ]?[図表]{{0,2}}[ ~]?"
    rf"(?:{_DIGITS}[-.．－])*(?P<last>{_DIGITS})"
)
_OF_ANOTHER_WORK = lazy_regex(
    r"(?:文献|論文|同書|本書|原著|原文|教科書|規格|仕様書?|報告書?|白書|資料|記事|前回|別[紙添]"
    r"|ページ|[章節巻]|[0-9]頁|pp?\. ?[0-9]+|[\]}』」)）]|[A-Za-z0-9])"
    r"[ ]?(?:の|中の|内の|における|にある|より|、|，|,)[ ]?\Z|[\]』][ ]?\Z"
)
_LONGEST_RANGE = 30  # figures
_LONGEST_SERIES = 40  # characters


class TypedNumber(NamedTuple):
    kind: str  # 図, 表 or 図表
    prefix: str  # 2- in 図2-1
    numbers: range  # more than one in 図1〜3
    is_caption: bool
    is_foreign: bool  # it may be another work's, or no figure's at all
    span: Span  # from the block's start
    numeral: Span

    @property
    def series(self) -> tuple[str, str]:
        return self.kind, self.prefix


@per_block
def typed_numbers(document: Document, block: Block) -> list[TypedNumber]:
    source = document.source[block.start : block.end]
    if block.kind in (Kind.CODE, Kind.MATTER) or not _NUMBERED.search(source):
        return []
    text, found = document.syntax.without_verbatim(readable(source)), []
    for match in _NUMBERED.finditer(text):
        prefix = re.sub("[.‐−]", "-", unicodedata.normalize("NFKC", match["prefix"]))
        is_foreign = any(
            each.search(text, max(match.start() - 12, 0), match.start()) for each in (_OF_ANOTHER_WORK, _ENDS_A_WORD)
        )
        last = int(match["last"])
        typed = TypedNumber(
            match["kind"],
            prefix,
            range(last, last + 1),
            _is_caption(match),
            is_foreign,
            match.span(),
            match.span("last"),
        )
        found.append(typed)
        position = match.end()
        while not typed.is_caption and (more := _MORE.match(text, position, match.end() + _LONGEST_SERIES)):
            first, last, position = last + 1 if more["range"] else int(more["last"]), int(more["last"]), more.end()
            if last - first < _LONGEST_RANGE:
                # A number in a series may count something else, so it only ever shows a figure to be cited.
                found.append(typed._replace(numbers=range(first, last + 1), is_foreign=True, numeral=more.span("last")))
    return found


def _is_caption(match: re.Match[str]) -> bool:
    """It opens its line, or a picture's text, and no sentence goes on from it."""
    text, (start, end) = match.string, match.span()
    line = text.rfind("\n", max(start - 300, 0), start) + 1
    opens = _ONLY_MARKUP.fullmatch(text, line, start) and text[start - 1 : start] != "("
    if not opens or not _TITLE_FOLLOWS.match(text, end):
        return False
    return not _IN_A_SENTENCE.match(text, end) or (text[end] == "　" and not _SENTENCE_END.search(text, end, end + 200))
