"""The numbers that a writer puts on paragraphs, items and headings: 第一に, ②, 手順3."""

import re
from typing import NamedTuple

from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_document
from merihari.document.prose import Prose
from merihari.document.words import Tag, tokenize
from merihari.rules.numerals import CIRCLED, DIGITS, NUMERAL, value
from merihari.rules.places import Place

WORDS = "words"  # the series of 第一に, 二つ目は and their like, which writers mix

_N = rf"(?P<number>{NUMERAL})(?![{DIGITS}])"
_LEAD = "(?:(?:まず|先ず|次に|つぎに|そして|さらに|また|最後に|最後の|続いて)、?|[^、。]{1,12}?(?:の|は、?))??"
_IN_WORDS = (
    re.compile(rf"{_LEAD}(?P<label>第 ?{_N})(?P<tail> ?点?(?:に|は|の[^、。]{{1,12}}?(?:は|が|として)|として|が|、))"),
    re.compile(
        rf"{_LEAD}(?<![{DIGITS}])(?P<label>{_N} ?(?:つ|点|番|個)[目め])"
        "(?P<tail>に|は|の[^、。]{1,12}?(?:は|が|として)|として|が|、|[:：。 　]|$)"
    ),
)
_BULLET = r"[■□◆◇●○▼▽★☆◎・#\s]*+"
_NAMES = (
    "手順|ステップ|その|ポイント|理由|方法|コツ|ルール|原則|問題?|質問|設問|課題|演習|練習|事例"
    "|実験|例題?|案|対策|工程|作業|段階"
    "|ケース|パターン|レッスン|フェーズ|オプション|パート|メリット|デメリット"
    "|注意点?|特徴|原因|議題|提案|条件|要因|論点|秘訣|失敗"
    "|(?i:step|part|case|lesson|chapter|phase|point|tips?|q|no)"
)
_AS_LABEL = tuple(
    re.compile(_BULLET + pattern)
    for pattern in (
        rf"(?P<label>(?:[一-鿿ァ-ー]{{1,6}} ?)?(?P<number>{CIRCLED}))",
        rf"(?P<label>[（(【［\[〈<] ?{_N} ?[）)】］\]〉>])",
        rf"[【［\[（(]?(?P<label>(?:[一-鿿ァ-ー]{{0,6}}?(?:{_NAMES}))(?:その)?[ .．]?{_N})"
        r"(?![-.．][0-9０-９]|[つ個点回年月日人件])",
        rf"[【［\[]?(?P<label>第 ?{_N} ?(?:[章節部話回条項問幕講課]|段階|ステップ|(?=[:：.。])))"
        r"(?=[\s:：、。.（(「】］\]]|$)",
        rf"(?P<label>(?:[0-9０-９]{{1,2}}[-.．]){{0,3}}{_N}[.。、)）:：])(?![{DIGITS}](?<![一-鿿]))",
    )
)
_AS_HEADING = re.compile(rf"{_BULLET}(?P<label>(?:[0-9０-９]{{1,2}}[-.．]){{0,3}}{_N}[章節]?)(?=[ 　]|$)")
_MAY_COUNT = re.compile(f"第 ?{NUMERAL}|{NUMERAL} ?[つ点番個][目め]")
_ONLY_MENTIONS = re.compile(
    rf" ?(?:(?:[〜～~・、,-]|または|および|及び) ?(?:{CIRCLED}|[（(]?[0-9０-９]{{1,2}}[)）の])|{CIRCLED})"
)


class Ordinal(NamedTuple):
    label: Place
    numeral: Place
    number: int
    series: str  # what is left of the label without its number, so that 手順2 is not compared with (1)
    tail: str  # of an ordinal in words: に, は, の理由は

    @property
    def block(self) -> int:
        return self.label.block


class _Found(NamedTuple):
    label: tuple[int, int]
    numeral: tuple[int, int]
    number: int
    series: str
    tail: str


@per_document
def ordinals(document: Document) -> list[Ordinal]:
    """In the order of the text. A number that the renderer assigns is not prose, so it is never among them."""
    return [
        Ordinal(Place(index, prose, *found.label), Place(index, prose, *found.numeral), *found[2:])
        for index, own in nonempty(_in_blocks(document))
        for prose, found in own
    ]


@per_block
def _in_blocks(document: Document, block: Block) -> list[tuple[Prose, _Found]]:
    runs = () if block.kind is Kind.QUOTE else block.prose
    return [(run, found) for run in runs for found in _found_in(run.text, run.atoms, block.kind is Kind.HEADING)]


def _found_in(text: str, atoms: tuple[str, ...], is_heading: bool) -> list[_Found]:
    found = []
    if _MAY_COUNT.search(text):
        words = tokenize(text, atoms)
        for start in words.starts[words.sentences[:-1]].tolist():
            if match := next(filter(None, (pattern.match(text, start) for pattern in _IN_WORDS)), None):
                found.append(_found(match, WORDS, match["tail"]))
    if found and found[0].label[0] == 0:
        return found
    patterns = (*_AS_LABEL, _AS_HEADING) if is_heading else _AS_LABEL
    match = next(filter(None, (pattern.match(text) for pattern in patterns)), None)
    if match and not _is_mention(text, atoms, match.end()):
        before, after = text[match.start("label") : match.start("number")], text[match.end("number") : match.end()]
        style = "①" if re.match(CIRCLED, match["number"]) else "1" if match["number"].isdecimal() else "一"
        series = f"{before}{style}{after}".lower().translate(str.maketrans("（）．：。", "().:.", " "))
        found.insert(0, _found(match, series, ""))
    return found


def _found(match: re.Match[str], series: str, tail: str) -> _Found:
    return _Found(match.span("label"), match.span("number"), value(match["number"]), series, tail)


def _is_mention(text: str, atoms: tuple[str, ...], end: int) -> bool:
    """手順2で and ①と②は speak of a step, and do not begin one."""
    if _ONLY_MENTIONS.match(text, end):
        return True
    words = tokenize(text, atoms)
    following = int(words.starts.searchsorted(end))
    return following < len(words) and words.tags[following] in (Tag.PARTICLE, Tag.AUXILIARY)
