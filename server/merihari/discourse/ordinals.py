"""The numbers that a writer puts on paragraphs, items and headings, such as 第一に, ② or 手順3, and まず and 次に."""

import re
from typing import NamedTuple

from merihari.discourse.lexicon import Phrase, pattern
from merihari.discourse.numerals import CIRCLED, DIGITS, LETTERS, NUMERAL, value
from merihari.discourse.phrases import is_whole, word_at
from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_document
from merihari.document.excerpts import Excerpt
from merihari.document.prose import Prose
from merihari.document.words import Tag, Words, tokenize
from merihari.patterns import lazy_regex

WORDS = "words"  # the series of 第一に, 二つ目は and their like, which writers mix

_N = rf"(?P<number>{NUMERAL})(?![{DIGITS}])"
_LEAD = "(?:(?:まず|先ず|次に|つぎに|そして|さらに|また|最後に|最後の|続いて)、?|[^、。]{1,12}?(?:の|は、?))??"
_IN_WORDS = (
    lazy_regex(rf"{_LEAD}(?P<label>第 ?{_N})(?P<tail> ?点?(?:に|は|の[^、。]{{1,12}}?(?:は|が|として)|として|が|、))"),
    lazy_regex(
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
    lazy_regex(_BULLET + label)
    for label in (
        rf"(?P<label>(?:[一-鿿ァ-ー]{{1,6}} ?)?(?P<number>{CIRCLED}))",
        rf"(?P<label>[（(【［\[〈<] ?{_N} ?[）)】］\]〉>])",
        rf"[【［\[（(]?(?P<label>(?:[一-鿿ァ-ー]{{0,6}}?(?:{_NAMES}))(?:その)?[ .．]?{_N})"
        r"(?![-.．][0-9０-９]|[つ個点回年月日人件])",
        rf"[【［\[]?(?P<label>第 ?{_N} ?(?:[章節部話回条項問幕講課]|段階|ステップ|(?=[:：.。])))"
        r"(?=[\s:：、。.（(「】］\]]|$)",
        rf"(?P<label>(?:[0-9０-９]{{1,2}}[-.．]){{0,3}}{_N}[.。、)）:：])(?![{DIGITS}](?<![一-鿿]))",
    )
)
_AS_HEADING = lazy_regex(rf"{_BULLET}(?P<label>(?:[0-9０-９]{{1,2}}[-.．]){{0,3}}{_N}[章節]?)(?=[ 　]|$)")
_AS_LETTER = lazy_regex(rf"(?P<label>[（(](?P<number>[{LETTERS}])[）)])")
_AS_BARE_LETTER = lazy_regex(rf"(?P<label>(?P<number>[{LETTERS}]))(?=[ 　.．])")
_MAY_COUNT = lazy_regex(f"第 ?{NUMERAL}|{NUMERAL} ?[つ点番個][目め]")
# These have an order, but a gap among them is no slip: 二人目, 手順2では.
_COUNTED = lazy_regex(
    rf"{_LEAD}(?<![{DIGITS}])(?P<label>(?P<name>手順|ステップ|工程|議題|第)?{_N}"
    "(?(name)(?:段階|[章節])?(?=では|で、|は|として)|[人件軒冊本品問案社曲枚台回度][目め](?!から|以[降後]|まで)))"
)
_MAY_COUNT_THINGS = lazy_regex("[目め第]|手順|ステップ|工程|議題")
_ONLY_MENTIONS = lazy_regex(
    rf" ?(?:(?:[〜～~・、,-]|または|および|及び) ?(?:{CIRCLED}|[（(]?[0-9０-９]{{1,2}}[)）の])|{CIRCLED})"
)


class Ordinal(NamedTuple):
    label: Excerpt
    numeral: Excerpt
    number: int
    series: str  # what is left of the label without its number, so that 手順2 is not compared with (1)
    tail: str  # of an ordinal in words: に, は, の理由は

    @property
    def block(self) -> int:
        return self.label.block


class Step(NamedTuple):
    phrase: Phrase  # of the kind `ordinal`, or one of the lexicon's kinds of step
    number: int | None  # None for 次に and 最後に
    series: str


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
        Ordinal(Excerpt(index, prose, *found.label), Excerpt(index, prose, *found.numeral), *found[2:])
        for index, own in nonempty(_in_blocks(document))
        for prose, found in own
    ]


def steps_in(words: Words, atoms: tuple[str, ...], sentences: list[int]) -> tuple[Step, ...]:
    """A paragraph's ordinals and words such as 次に, one at most for each sentence. `sentences` are their starts."""
    text = words.text
    steps: dict[int, Step] = {}
    for found in _found_in(text, atoms, is_heading=False):
        start, end = found.label
        if text.startswith("第", start) and found.tail in ("に", "は"):
            end += 1
        sentence = max(sentence for sentence in sentences if sentence <= start)
        steps.setdefault(sentence, Step(Phrase("ordinal", start, end), found.number, found.series))
    for start in set(sentences) - set(steps):
        if step := _step_at(words, start):
            steps[start] = step
    return tuple(steps[start] for start in sorted(steps))


def _step_at(words: Words, start: int) -> Step | None:
    text = words.text
    if _MAY_COUNT_THINGS.search(text, start, start + 20) and (counted := _COUNTED.match(text, start)):
        return Step(Phrase("ordinal", *counted.span("label")), value(counted["number"]), _series(counted))
    match = pattern("step").match(text, start)
    if not match and start == 0 and (lead := pattern("before_step").match(text)):
        match = pattern("step").match(text, lead.end())
    if not match or not is_whole(words, *match.span()) or _describes_a_noun(words, match.end()):
        return None
    return Step(Phrase.of(match), 1 if match.lastgroup in ("first", "one") else None, WORDS)


def _describes_a_noun(words: Words, end: int) -> bool:
    """次に読む本 is no step."""
    following = word_at(words, end)
    return words.text[end - 1] == "に" and words.tags[following : following + 2].tolist() == [Tag.VERB, Tag.NOUN]


@per_block
def _in_blocks(document: Document, block: Block) -> list[tuple[Prose, _Found]]:
    runs = () if block.kind is Kind.QUOTE else block.prose
    return [(run, found) for run in runs for found in _found_in(run.text, run.atoms, block.kind is Kind.HEADING)]


def _found_in(text: str, atoms: tuple[str, ...], is_heading: bool) -> list[_Found]:
    found = []
    if _MAY_COUNT.search(text):
        words = tokenize(text, atoms)
        for start in words.starts[words.sentences[:-1]].tolist():
            if match := next(filter(None, (each.match(text, start) for each in _IN_WORDS)), None):
                found.append(_found(match, WORDS, match["tail"]))
    if found and found[0].label[0] == 0:
        return found
    patterns = (*_AS_LABEL, _AS_HEADING, _AS_LETTER, _AS_BARE_LETTER) if is_heading else _AS_LABEL
    match = next(filter(None, (each.match(text) for each in patterns)), None)
    if match and not _is_mention(text, atoms, match.end()):
        found.insert(0, _found(match, _series(match), ""))
    return found


def _series(match: re.Match[str]) -> str:
    text, numeral = match.string, match["number"]
    before, after = text[match.start("label") : match.start("number")], text[match.end("number") : match.end()]
    style = "①" if re.match(CIRCLED, numeral) else "1" if numeral.isdecimal() else "ア" if numeral in LETTERS else "一"
    return f"{before}{style}{after}".lower().translate(str.maketrans("（）．：。", "().:.", " "))


def _found(match: re.Match[str], series: str, tail: str) -> _Found:
    return _Found(match.span("label"), match.span("number"), value(match["number"]), series, tail)


def _is_mention(text: str, atoms: tuple[str, ...], end: int) -> bool:
    """手順2で and ①と②は speak of a step, and do not begin one."""
    if _ONLY_MENTIONS.match(text, end):
        return True
    words = tokenize(text, atoms)
    following = int(words.starts.searchsorted(end))
    return following < len(words) and words.tags[following] in (Tag.PARTICLE, Tag.AUXILIARY)
