"""What the words around a likely phrase show: that it is only part of a term, or no point of the author's at all."""

from merihari.document.prose import Span
from merihari.emphasis import expressions
from merihari.patterns import lazy_regex

_REACH = 40  # characters each way

_OPEN_QUOTATION = lazy_regex(r"[「『][^「」『』、。]{0,12}\Z")
_REST_OF_QUOTATION = lazy_regex("[^「」『』、。]{0,12}(?=[」』])")
_OPEN_PARENTHESIS = lazy_regex(r"[（(][^（()）。]*\Z")
_ITEM_BEFORE = lazy_regex(
    r"(?:[^ぁ-ゖ\s、。][」』]? ?[とや]、?|、[^ぁ-ゖ、。]{1,16}、|および|及び|または|/|／) ?[「『]?\Z"
)
_ITEM_AFTER = lazy_regex(
    r"[」』]?(?:[（(][^（()）]{1,30}[）)])? ?"
    r"(?:[、,/／]|や|と(?![いしはもの言呼同似異違比名表書入定])|および|及び|または)、? ?[「『]?[^ぁ-ゖ\s、。]"
)
_WRONG = (
    "(?:間違|まちが)(?!いな|いあり)|誤り|誤っ|誤解|勘違い|思い込み|幻想|神話|迷信|嘘|ウソ|錯覚|早計"
    "|正しく(?:ない|ありま)|成り立(?:たな|ちません)|違います|疑問"
)
_REFUTED = lazy_regex(
    "[^、。「]{0,8}?(?:"
    f"(?:とい[うっ]|と(?:考え|思|信じ|決めつけ))[^、。]{{0,10}}?(?:[はがも]、?[^、。]{{0,8}}?)?(?:{_WRONG})"
    "|(?:わけ|訳|ということ|というもの)で[はも](?:な[いくかけ]|ありませ)|とは(?:限|かぎ|[言い]えな|[言い]えま|[言い]い切れ)"
    "|と(?:思|考え|言わ|され)[^、。]{0,3}(?:がち|やすい|かもしれ|て(?:いま[すし]た?|い[るた])が))"
)


def whole_term(text: str, start: int, end: int) -> Span:
    """A short quotation is one term, as 「動く骨格」 is."""
    before, after = _OPEN_QUOTATION.search(text, max(start - _REACH, 0), start), _REST_OF_QUOTATION.match(text, end)
    return (before.start() + 1, after.end()) if before and after else (start, end)


def is_incidental(text: str, start: int, end: int) -> bool:
    """Of a term: it is a gloss or an aside, or one of several items, of which to stress one would slight the rest."""
    reach = max(start - _REACH, 0)
    is_item = _ITEM_BEFORE.search(text, reach, start) or _ITEM_AFTER.match(text, end)
    return bool(is_item or _OPEN_PARENTHESIS.search(text, reach, start))


def is_defined(text: str, end: int) -> bool:
    return bool(expressions.DEFINING.match(text, end))


def is_refuted(text: str, end: int) -> bool:
    """Of a claim: the next words deny it, as in 「…だ」という前提が間違いです."""
    return bool(_REFUTED.match(text, end))
