"""A term is used well before it is explained, or is defined twice."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from merihari.discourse.definitions import Definition, definitions
from merihari.discourse.phrases import compound_around
from merihari.document.blocks import Document, Kind, nonempty
from merihari.document.excerpts import Excerpt
from merihari.document.words import words_of
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.near_copies import likeness
from merihari.rules.outline import parents
from merihari.rules.rule import Context, Rule
from merihari.rules.running_text import running_text

CODE = "late-definition"

_PARAGRAPHS_APART, _WITH_A_HEADING = 5, 2
_MOST_DEFINITIONS = 3  # with more, the gloss is part of how this writer spells the term
_SECTIONS_FOR_ONE_USE = 4
_MOST_USES = 30  # blocks. A reader who has got through so many knows the term
_NEAR, _ALIKE = 2, 0.7  # blocks between two definitions, and their likeness

_ANNOUNCES = lazy_regex(
    "(?:本|この|次|今)(?:稿|論文|研究|書|本|記事|章|節|項|講義|報告|回|ページ|ガイド|シリーズ)|以下|以降|後述|後で|あとで|後ほど|詳[し細]|参照"
    "|[章節]\\b|[章節][でにのを）)]|述べ|説明|解説|紹介|取り上げ|学[びぶん]|見てい[きく]|みてい[きく]|提案|前提"
)
_IS_EXPLAINED = lazy_regex(r"[一-鿿ァ-ー]{0,6} ?[（(]|[「」』:：=＝]|と(?:いう|は|呼|よ[ばびぶ]|言|い[いわ])|は、|\Z")
_FOLLOWS_ITS_GLOSS = lazy_regex(
    r"(?:[（(「『:：;；]|[一-鿿ァ-ー]{3}(?=\Z)|である|いわゆる|すなわち|つまり|[（(][^（()）]*[、,]) ?\Z"
)
_IN_A_SERIES = lazy_regex(" ?[、・/／や]|など|等")
_IN_A_QUOTATION = lazy_regex("[^「『｢]*[」』｣]")
_ONLY_SUMS_UP = lazy_regex(r"[\W\d]*+(?:概要|要旨|要約|あらまし|目次|(?i:abstract|summary|tl;?dr))\W*+")
_OPENS = lazy_regex(r"はじめに|始めに|まえがき|序[論章文]|緒[論言]|導入|目的|イントロ|(?i:introduction)")
_LOOKS_BACK = lazy_regex("まとめ|おわりに|終わりに|結論|結び|むすび|あとがき|付録|補足|用語|参考|コラム")


class _Defined(NamedTuple):
    words: Excerpt
    how: Definition


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    by_term = defaultdict(list)
    for index, own in nonempty(definitions(document)):
        for prose, how in own:
            if how.is_technical:
                by_term[how.term].append(_Defined(Excerpt(index, prose, *how.span), how))
    for every in by_term.values():
        if use := _early_use(document, every[0]):
            yield _late(document, use, every[0])
        pairs = pairwise(every if len(every) <= _MOST_DEFINITIONS else ())
        if again := next((pair for pair in pairs if _is_defined_again(document, *pair)), None):
            yield _twice(document, again[0].words, again[1].words)


def _early_use(document: Document, defined: _Defined) -> Excerpt | None:
    """The first that leans on the term, unless the reader has been told of it or of where it is explained."""
    term, is_gloss = defined.how.term, defined.how.form == "gloss"
    if term in document.origin(defined.words.block)[0].title or term in document.title:
        return None
    # A term that has a section of its own, or an entry in a glossary, is explained there by design.
    heading = _heading_above(document, defined.words.block)
    is_listed = document.blocks[defined.words.block].kind is Kind.LIST
    if not is_gloss and (is_listed or term in heading or _LOOKS_BACK.search(heading)):
        return None
    uses = []
    for count, index in enumerate(_blocks_with(document, term, defined.words.block)):
        block = document.blocks[index]
        if count > _MOST_USES or (block.kind is Kind.HEADING and not is_gloss):
            return None
        for use in _uses_in(document, index, term):
            if _is_introduced(use):
                return None
            if block.kind is Kind.PARAGRAPH and not (_is_in_passing(use) or _only_announces(document, use, is_gloss)):
                uses.append(use)
        if not block.prose and re.search(rf"{re.escape(term)} ?[（(）)]", document.shown(index)):
            return None  # in an abstract, a table or a note
    return uses[0] if uses and _comes_too_late(document, uses, defined) else None


def _comes_too_late(document: Document, uses: Sequence[Excerpt], defined: _Defined) -> bool:
    """Letters tell the reader nothing. A word tells them something, and one mention may only look ahead."""
    between = [block.kind for block in document.blocks[uses[0].block : defined.words.block + 1]]
    if between.count(Kind.PARAGRAPH) <= (_WITH_A_HEADING if Kind.HEADING in between else _PARAGRAPHS_APART):
        return False
    is_once = len({use.block for use in uses}) == 1
    return defined.how.form == "gloss" or between.count(Kind.HEADING) >= (_SECTIONS_FOR_ONE_USE if is_once else 1)


def _blocks_with(document: Document, term: str, stop: int) -> Iterator[int]:
    text = running_text(document)
    return (index for index, _own in groupby(map(text.block_at, text.positions_of(term, 0, text.starts[stop]))))


def _uses_in(document: Document, index: int, term: str) -> Iterator[Excerpt]:
    """An abbreviation is as opaque in a compound, but any other term becomes a different one."""
    for prose in document.blocks[index].prose:
        for found in re.finditer(rf"(?<![A-Za-z0-9]){re.escape(term)}(?![A-Za-z0-9])", prose.text):
            if term.isupper() or compound_around(words_of(prose), *found.span()) == found.span():
                yield Excerpt(index, prose, *found.span())


def _is_introduced(use: Excerpt) -> bool:
    text = use.prose.text
    is_marked = use.prose.marks[use.start : use.end].any()
    is_glossed = _IS_EXPLAINED.match(text, use.end) or _FOLLOWS_ITS_GLOSS.search(
        text[max(use.start - 80, 0) : use.start]
    )
    return bool(is_marked or is_glossed)


def _only_announces(document: Document, use: Excerpt, is_gloss: bool) -> bool:
    """An introduction names what is to come, though even there an abbreviation needs spelling out."""
    section = parents(document)[use.block]
    heading = _heading_above(document, use.block)
    is_opening = section < 0 or _OPENS.search(heading) or heading == document.origin(use.block)[0].title
    is_abstract = _ONLY_SUMS_UP.fullmatch(heading) or (section < 0 and document.blocks[use.block - 1].kind is Kind.EDGE)
    return bool(is_abstract or _ANNOUNCES.search(use.sentence()) or (is_opening and not is_gloss))


def _is_in_passing(use: Excerpt) -> bool:
    """As one example among others, or in a quotation."""
    text = use.prose.text
    follows_another = text.endswith(tuple("・/／や"), 0, use.start)
    return follows_another or bool(_IN_A_SERIES.match(text, use.end) or _IN_A_QUOTATION.match(text, use.end))


def _heading_above(document: Document, index: int) -> str:
    return document.shown(section) if (section := parents(document)[index]) >= 0 else ""


def _is_defined_again(document: Document, first: _Defined, second: _Defined) -> bool:
    """In the same words, within one section. A gloss further on reminds the reader, and one in a title is quoted."""
    one, other = first.words.block, second.words.block
    if one == other or first.how.form != second.how.form or parents(document)[one] != parents(document)[other]:
        return False
    if any(document.blocks[index].kind is not Kind.PARAGRAPH for index in (one, other)):
        return False
    if not (first.how.whole and second.how.whole):
        return likeness(first.words.sentence(), second.words.sentence()) >= _ALIKE
    glosses = {each.words.prose.shown(*whole) for each in (first, second) if (whole := each.how.whole)}
    is_quoted = any(_IN_A_QUOTATION.match(each.words.prose.text, each.words.end) for each in (first, second))
    return other - one <= _NEAR and len(glosses) == 1 and not is_quoted


def _late(document: Document, use: Excerpt, defined: _Defined) -> Finding:
    message = _("“{term}” is used here, but only explained later, at {place}.")
    finding = _finding(document, use, defined.words, message, defined.how.term)
    return finding._replace(fixes=_moved_gloss(document, use, defined))


def _moved_gloss(document: Document, use: Excerpt, defined: _Defined) -> tuple[Fix, ...]:
    """Brackets cannot stand in the middle of a compound."""
    if not defined.how.whole or compound_around(words_of(use.prose), use.start, use.end) != (use.start, use.end):
        return ()
    gloss = Excerpt(defined.words.block, defined.words.prose, *defined.how.whole)
    here, there = use.replacement(document, gloss.text), gloss.replacement(document, use.text)
    title = _("Move “{gloss}” here").format(gloss=gloss.written)
    return (Fix(title, (here, there), on_request=True),) if here and there else ()


def _twice(document: Document, first: Excerpt, second: Excerpt) -> Finding:
    return _finding(document, second, first, _("“{term}” is already explained at {place}."), second.sentence())


def _finding(document: Document, term: Excerpt, explained: Excerpt, message: str, known_by: str) -> Finding:
    span = explained.span(document)
    return Finding(
        CODE,
        term.span(document),
        message.format(term=term.written, place=document.place(span[0], term.block)),
        (term.block,),
        (Fingerprint.of(CODE, known_by),),
        (Related(span, _("It is explained here")),),
    )


RULE = Rule(
    CODE,
    translatable("A term is used before it is explained"),
    translatable(
        "A term or an abbreviation is used sections or several paragraphs before its gloss or its とは, "
        "or is defined twice."
    ),
    _check,
    concerns=("reference",),
    reads_whole_book=True,
)
