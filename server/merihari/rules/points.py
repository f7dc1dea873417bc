"""The points that follow a promise: list items, numbered sentences or paragraphs, or subheadings."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from merihari.discourse.lexicon import any_of
from merihari.discourse.ordinals import WORDS, Ordinal, ordinals, steps_in
from merihari.discourse.promises import counts_in
from merihari.document.blocks import Document, Kind, per_document
from merihari.document.excerpts import Excerpt
from merihari.document.prose import Span
from merihari.document.words import words_of
from merihari.patterns import lazy_regex
from merihari.rules.outline import parents

_FARTHEST = 12  # blocks from one point to the next
_LONGEST_ASIDE = 80  # characters between a promise and its first point
_MOST_BLOCKS = 80  # of one enumeration
_ILLUSTRATIONS = frozenset({Kind.CODE, Kind.IMAGE, Kind.MATH, Kind.TABLE, Kind.QUOTE, Kind.LINK, Kind.MARKUP})
_SHOWS_NOTHING = frozenset({Kind.MARKUP, Kind.NOTE, Kind.EDGE, Kind.MATTER})

_ITEM_TEXT = lazy_regex(r"[^\r\n]*")
_NOTE = lazy_regex(
    r"[\s*_]*+(?:[※＊†]|[（(]?(?:注意?|補足|備考|参考|例|(?i:note))\d?[\s*]*[:：)）]|なお、|ただし、|(?:など|(?i:etc)\.?|…+)\s*$)"
)
_OPEN_ENDED = lazy_regex(r"[\s*_]*+(?:[そこ]の(?:他|ほか)|[（(].*[）)]\s*$|.*(?:予定|任意|参考)[）)])")
_ASIDE = lazy_regex(
    "まとめ|おわりに|終わりに|最後に|さいごに|はじめに|概要|結論|結び|むすび|参考|補足|おまけ|番外|余談|付録|コラム|追記|関連|注意|比較|練習|演習|図表|応用|違い|使い分け|選び方|ブックマーク|[0-9０-９二三四五]つの"
)
_SEVERAL = lazy_regex("[^ぁ-ゖ]+と[^ぁ-ゖ]+")
# Several items may be about one thing, and one item may name several.
_SUBJECT = lazy_regex("(?<=[^ぁ-ゖ])は|[：:](?![/0-9０-９])")
_AND = lazy_regex("(?<=[^ぁ-ゖ])[、，]")
_COUNTS_ITSELF = lazy_regex("(?:もう)?(?:[0-9０-９一二三四五]|ひと|ふた)[つ点]")
_CLOSES = lazy_regex("以上|ぜひ|是非|幸いです|いかが|参考に|よろしく|みてください")
_POINTS_AHEAD = lazy_regex("(?:次|以下)の点")
_IN_ORDER = lazy_regex("first(?: next| other)*(?: next| other| last)")
_ADDS_A_POINT = lazy_regex(
    f"(?<=。)(?:{any_of('connective.addition')}|そして|それから|その[後あ]|最終的に)|、(?:次に|最後に|続いて|さらに|そして)"
)
_CLOSES_POINTS = lazy_regex("以上|この[よ二三四2-4]|これら|いずれ|どれも|どちらも|ご[意不質]")
_UNNUMBERED_POINT = lazy_regex(
    f"(?:^|。)(?:そして、?)?(?:{any_of('step.last', 'step.next', 'step.other')}|最後の|残る|第[三四五3-5]"
    f"|(?P<weak>{any_of('connective.addition')}|そして))"
)


class Points(NamedTuple):
    """Some may be asides, and others may lack a number, so the count is a range."""

    spans: tuple[Span, ...]
    fewest: int
    most: int
    blocks: tuple[int, ...]
    is_open: bool  # nothing follows, so the writer may be about to add one
    other_counts: frozenset[int] = frozenset()

    def allows(self, number: int) -> bool:
        return self.fewest <= number <= self.most or number in self.other_counts


def list_after(document: Document, index: int) -> Points | None:
    """The outermost items of the list that directly follows this block."""
    blocks, lists = document.blocks, []
    for at in range(index + 1, min(index + _MOST_BLOCKS, len(blocks))):
        if blocks[at].kind is Kind.LIST:
            lists.append(at)
        elif not lists or blocks[at].kind not in _ILLUSTRATIONS:
            break
    items = [(at, item) for at in lists for item in document.syntax.list_items(document, blocks[at])]
    if not items or (_goes_on_after_prose(document, lists[-1]) and len(items) <= len(lists)):
        return None
    lines = [
        line
        for at, item in items
        if item.level == items[0][1].level
        if (line := _ITEM_TEXT.match(document.source, item.start, blocks[at].end))
    ]
    spans = tuple((line.end() - len(line[0].lstrip()), line.end()) for line in lines if not _NOTE.match(line[0]))
    asides = sum(bool(_OPEN_ENDED.match(line[0])) for line in lines)
    is_open = not lines[-1][0].strip() or _ends_the_text(document, lists[-1])
    texts = [document.source[slice(*span)] for span in spans]
    subjects = {_SUBJECT.split(text, 1)[0] for text in texts}
    extras = sum(len(_AND.findall(_SUBJECT.split(text, 1)[0])) for text in texts if "。" not in text)
    # What is counted may be the parts into which the items are divided.
    levels = [item.level == items[0][1].level for _at, item in items]
    leaves = sum(not is_outer or following for is_outer, following in pairwise([*levels, True]))
    counts = counts_in(" ".join(prose.text for at in lists for prose in blocks[at].prose))
    others = frozenset({leaves, *(len(spans) + count - 1 for count in counts)}) if len(spans) > 1 else frozenset()
    return Points(spans, min(len(spans) - asides, len(subjects)), len(spans) + extras, tuple(lists), is_open, others)


def _goes_on_after_prose(document: Document, last: int) -> bool:
    """Whether each item is a list of its own, with its explanation below it."""
    for block in document.blocks[last + 1 : last + _FARTHEST]:
        if block.kind in (Kind.HEADING, Kind.LIST):
            return block.kind is Kind.LIST
    return False


def ordinals_after(document: Document, promise: Excerpt) -> Points | None:
    """第一に, 第二に and so on, if they start in the same paragraph or close after it."""
    every = ordinals(document)
    first = bisect_left(every, (promise.block, promise.end), key=lambda each: (each.block, each.label.start))
    if first == len(every) or every[first].number != 1 or every[first].block > promise.block + 2:
        return None
    found = [every[first]]
    if len(_said_between(document, promise, found[0].label)) > _LONGEST_ASIDE:
        return None
    is_heading = document.blocks[found[0].block].kind is Kind.HEADING
    if is_heading or parents(document)[found[0].block] not in (parents(document)[promise.block], promise.block):
        return None
    for each in every[first + 1 : first + _MOST_BLOCKS]:
        if each.series == found[0].series:
            if each.number == 1 or _POINTS_AHEAD.search(
                document.source, found[-1].label.span(document)[1], each.label.span(document)[0]
            ):
                break
            if (
                each.block > found[-1].block + _FARTHEST
                and parents(document)[each.block] != parents(document)[found[0].block]
            ):
                break
            found.append(each)
    if len(found) < 2:
        return None
    count = len({each.number for each in found})
    unnumbered = _unnumbered_after(document, found[-1]) if found[0].series == WORDS else 0
    spans, blocks = tuple(each.label.span(document) for each in found), tuple(each.block for each in found)
    is_open = _ends_the_text(document, blocks[-1]) and not found[-1].label.prose.text.startswith("最後")
    return Points(spans, count, max(len(found), found[-1].number) + unnumbered, blocks, is_open)


def _said_between(document: Document, earlier: Excerpt, later: Excerpt) -> str:
    """From the end of one's sentence to the other."""
    if earlier.prose is later.prose:
        return earlier.prose.text[earlier.end : later.start].partition("。")[2]
    runs = (prose.text for block in document.blocks[earlier.block + 1 : later.block] for prose in block.prose)
    return earlier.prose.text[earlier.end :].partition("。")[2] + "".join(runs) + later.prose.text[: later.start]


def steps_after(document: Document, promise: Excerpt) -> Points | None:
    """まず, 次に and 最後に, if they start with the very next sentence."""
    steps, unmarked = [], 0
    for index in range(promise.block, min(promise.block + _FARTHEST * 2, len(document.blocks))):
        block = document.blocks[index]
        if block.kind is Kind.HEADING:
            break
        if block.kind is not Kind.PARAGRAPH:
            continue
        prose, words = block.prose[0], words_of(block.prose[0])
        start = promise.end if index == promise.block else 0
        sentences = words.starts[words.sentences[:-1]].tolist()
        own = [each for each in steps_in(words, prose.atoms, sentences) if each.phrase.start >= start]
        steps += [(Excerpt(index, prose, each.phrase.start, each.phrase.end), each) for each in own]
        # A point may also open with また, or open a paragraph with no word at all.
        unmarked += len(_ADDS_A_POINT.findall(prose.text, start)) + (
            index > promise.block and not own and not _CLOSES_POINTS.match(prose.text)
        )
        is_over = any(each.phrase.kind == "last" for each in own)
        if is_over or (index == promise.block and len(own) > 1) or not (steps or index == promise.block):
            break
    kinds = " ".join(step.phrase.kind for _words, step in steps)
    if not _IN_ORDER.fullmatch(kinds) or _said_between(document, promise, steps[0][0]):
        return None
    spans, blocks = tuple(each.span(document) for each, _step in steps), tuple(each.block for each, _step in steps)
    is_open = not kinds.endswith("last") and _ends_the_text(document, blocks[-1])
    return Points(spans, len(steps), len(steps) + unmarked, blocks, is_open)


def _unnumbered_after(document: Document, last: Ordinal) -> int:
    """How many more points may follow with 最後に or もう一つ in place of a number."""
    count = 0
    for index, block in enumerate(document.blocks[last.block : last.block + _FARTHEST // 2], last.block):
        if block.kind is Kind.HEADING:
            break
        for prose in block.prose:
            words = _UNNUMBERED_POINT.finditer(prose.text, last.label.end if index == last.block else 0)
            count += sum(not word["weak"] or word.start() == 0 for word in words)
    return count


def subheadings_after(document: Document, index: int, may_lack_numbers: bool) -> Points | None:
    """The headings that divide the rest of this block's section, if they start directly after it."""
    blocks, above = document.blocks, parents(document)
    if index + 1 == len(blocks) or blocks[index + 1].kind is not Kind.HEADING:
        return None
    section = index if blocks[index].kind is Kind.HEADING else above[index]
    numbered = _numbered_headings(document)
    is_numbered = index + 1 in numbered and numbered[index + 1].number == 1
    if not is_numbered and not (may_lack_numbers and above[index + 1] == section):
        return None
    siblings = list(_siblings(document, index + 1))
    if is_numbered:
        series = numbered[index + 1].series
        points = [at for at in siblings if at in numbered and numbered[at].series == series]
        points = points[: next((n for n, at in enumerate(points) if n and numbered[at].number == 1), None)]
    else:
        points = siblings
    sure = [at for at in points if not _ASIDE.search(document.shown(at))]
    if len(sure) < 2:
        return None
    # The first or last of them may be about something else, but one in the middle is a point.
    counted = [at for at in points if sure[0] <= at <= sure[-1] or (is_numbered and at < sure[0])]
    file = document.origin(counted[-1])[0]
    is_open = _is_last_heading(document, counted[-1]) and not _CLOSES.search(file.shown(len(file.blocks) - 1))
    most = (
        len(points)
        if is_numbered
        else len(counted) + sum("注意" in document.shown(at) for at in points if at not in counted)
    )
    fewest = len(sure) if is_numbered else _fewest_unnumbered(document, sure)
    return Points(tuple(blocks[at].span for at in counted), fewest, most, tuple(counted), is_open) if fewest else None


def _fewest_unnumbered(document: Document, points: list[int]) -> int:
    """Where some headings share a pattern, only those are surely points. Zero if a heading covers several."""
    texts = [document.shown(at) for at in points]
    if any(one != other and one in other for one in texts for other in texts) or _SEVERAL.fullmatch(texts[0]):
        return 0
    if (alike := max(Counter(text[:3] for text in texts).values())) > 1:
        return alike
    openings = [document.shown(at + 1) for at in points if at + 1 < len(document.blocks)]
    counted = sum(bool(_COUNTS_ITSELF.match(opening)) for opening in openings)
    return counted if counted > 1 else len(texts)


def _siblings(document: Document, first: int) -> Iterator[int]:
    above = parents(document)
    for at in range(first, min(first + _MOST_BLOCKS * 10, len(document.blocks))):
        if document.blocks[at].kind is Kind.HEADING:
            if above[at] < above[first]:
                return
            if above[at] == above[first]:
                yield at


@per_document
def _numbered_headings(document: Document) -> dict[int, Ordinal]:
    return {each.block: each for each in ordinals(document) if document.blocks[each.block].kind is Kind.HEADING}


def _is_last_heading(document: Document, index: int) -> bool:
    document, index = document.origin(index)
    return index == max(document.levels)


def _ends_the_text(document: Document, index: int) -> bool:
    """Or its chapter, where the writer may as well be typing."""
    document, index = document.origin(index)
    rest = document.blocks[index + 1 : index + _FARTHEST]
    return all(block.kind in _SHOWS_NOTHING or block.end - block.start < 3 for block in rest)
