"""A term is used well before it is explained, or is defined twice."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from merihari.discourse.definitions import Definition, definitions
from merihari.discourse.phrases import compound_around
from merihari.document.blocks import Document, Kind, nonempty
from merihari.document.excerpts import Excerpt
from merihari.document.words import words_of
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.outline import parents
from merihari.rules.rule import Context, Rule
from merihari.rules.running_text import running_text

CODE = "late-definition"

_PARAGRAPHS_APART, _WITH_A_HEADING = 5, 2
_MOST_USES = 30  # blocks. A reader who has got through so many knows the term
_NEAR = 12  # blocks between two definitions

_ANNOUNCES = lazy_regex(
    "(?:本|この|次|今)(?:稿|論文|研究|書|本|記事|章|節|項|講義|報告|回|ページ|ガイド|シリーズ)|以下|以降|後述|後で|あとで|後ほど|詳[し細]|参照"
    "|[章節]\\b|[章節][でにのを）)]|述べ|説明|解説|紹介|取り上げ|学[びぶん]|見てい[きく]|みてい[きく]|提案|前提"
)
_IS_EXPLAINED = lazy_regex(r" ?[（(「」』:：=＝]|と(?:いう|は|呼|よ[ばびぶ]|言|い[いわ])|は、|\Z")
_FOLLOWS_ITS_GLOSS = lazy_regex(r"(?:[（(「『:：;；]|である|いわゆる|すなわち|つまり|[（(][^（()）]*[、,]) ?\Z")
_IN_A_SERIES = lazy_regex(" ?[、・/／や]|など|等")
_ONLY_SUMS_UP = lazy_regex(r"[\W\d]*+(?:概要|要旨|要約|あらまし|目次|(?i:abstract|summary|tl;?dr))\W*+")
_OPENS = lazy_regex(r"はじめに|始めに|まえがき|序[論章文]|緒[論言]|導入|目的|イントロ|(?i:introduction)")
_LOOKS_BACK = lazy_regex("まとめ|おわりに|終わりに|結論|結び|むすび|あとがき|付録|補足|用語|参考|コラム")


class _Defined(NamedTuple):
    words: Excerpt
    how: Definition


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    earlier: dict[str, _Defined] = {}
    for index, own in nonempty(definitions(document)):
        for prose, definition in own:
            defined = _Defined(Excerpt(index, prose, *definition.span), definition)
            if (last := earlier.get(definition.term)) is None:
                if use := _early_use(document, defined):
                    yield _late(document, use, defined)
            elif _is_defined_again(document, last, defined):
                yield _twice(document, last.words, defined.words)
            earlier[definition.term] = defined


def _early_use(document: Document, defined: _Defined) -> Excerpt | None:
    """The first that leans on the term, unless the reader has been told of it or of where it is explained."""
    term, is_gloss = defined.how.term, defined.how.form == "gloss"
    if term in document.origin(defined.words.block)[0].title or term in document.title:
        return None
    if not is_gloss and _LOOKS_BACK.search(_heading_above(document, defined.words.block)):
        return None
    uses = []
    for count, index in enumerate(_blocks_with(document, term, defined.words.block)):
        block = document.blocks[index]
        if count > _MOST_USES or (block.kind is Kind.HEADING and not is_gloss):
            return None
        for use in _uses_in(document, index, term):
            if _is_introduced(use):
                return None
            if block.kind is Kind.PARAGRAPH and not _only_announces(document, use, is_gloss):
                uses.append(use)
        if not block.prose and re.search(rf"{re.escape(term)} ?[（(）)]", document.shown(index)):
            return None  # in an abstract, a table or a note
    if len(uses) < (1 if is_gloss else 2) or (len(uses) == 1 and _is_in_passing(uses[0])):
        return None
    between = [block.kind for block in document.blocks[uses[0].block : defined.words.block + 1]]
    apart = _WITH_A_HEADING if Kind.HEADING in between else _PARAGRAPHS_APART
    return uses[0] if between.count(Kind.PARAGRAPH) > apart else None


def _blocks_with(document: Document, term: str, stop: int) -> Iterator[int]:
    text, position = running_text(document), 0
    while (found := text.whole.find(term, position, text.starts[stop])) >= 0:
        yield (index := text.block_at(found))
        position = text.starts[index + 1]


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
    """As one example among others."""
    text = use.prose.text
    return bool(_IN_A_SERIES.match(text, use.end)) or text[max(use.start - 1, 0) : use.start] in tuple("・/／や")


def _heading_above(document: Document, index: int) -> str:
    return document.shown(section) if (section := parents(document)[index]) >= 0 else ""


def _is_defined_again(document: Document, first: _Defined, second: _Defined) -> bool:
    """Within one section. A later one may remind the reader, and a list may give each of a word's senses."""
    blocks = first.words.block, second.words.block
    are_paragraphs = all(document.blocks[index].kind is Kind.PARAGRAPH for index in blocks)
    is_near = 0 < blocks[1] - blocks[0] <= _NEAR and parents(document)[blocks[0]] == parents(document)[blocks[1]] >= 0
    return are_paragraphs and is_near and first.how.form == second.how.form


def _late(document: Document, use: Excerpt, defined: _Defined) -> Finding:
    span = defined.words.span(document)
    message = _("“{term}” is used here, but only explained later, at {place}.")
    return Finding(
        CODE,
        use.span(document),
        message.format(term=use.written, place=document.place(span[0], use.block)),
        (use.block,),
        (Fingerprint.of(CODE, defined.how.term),),
        (Related(span, _("It is explained here")),),
        tuple(_moved_gloss(document, use, defined)),
    )


def _moved_gloss(document: Document, use: Excerpt, defined: _Defined) -> Sequence[Fix]:
    """Brackets cannot stand in the middle of a compound."""
    if not defined.how.whole or compound_around(words_of(use.prose), use.start, use.end) != (use.start, use.end):
        return []
    gloss = Excerpt(defined.words.block, defined.words.prose, *defined.how.whole)
    here, there = use.replacement(document, gloss.text), gloss.replacement(document, use.text)
    title = _("Move “{gloss}” here").format(gloss=gloss.written)
    return [Fix(title, (here, there), on_request=True)] if here and there else []


def _twice(document: Document, first: Excerpt, second: Excerpt) -> Finding:
    span = first.span(document)
    message = _("“{term}” is already explained at {place}.")
    return Finding(
        CODE,
        second.span(document),
        message.format(term=second.written, place=document.place(span[0], second.block)),
        (second.block,),
        (Fingerprint.of(CODE, second.sentence()),),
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
