"""A paragraph repeats an earlier one, exactly or lightly reworded."""

import re
from collections import Counter
from collections.abc import Iterator

from merihari.discourse.ordinals import ordinals
from merihari.document.blocks import Block, Document, Kind, nonempty, per_block, per_chapter
from merihari.document.deletions import delete_copy
from merihari.document.units import unit_from
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.near_copies import Sketched, likeness, near_copies
from merihari.rules.outline import parents
from merihari.rules.rewording import is_rewording
from merihari.rules.rule import Context, Rule

CODE = "repeated-paragraph"

_SHORTEST = 35  # characters
_SHORTEST_IN_ANOTHER_SECTION = 55
_SHORTEST_FAR_OFF = 100
_LONGEST_LEAD_IN = 80
_FARTHEST_SECTIONS = 20  # blocks
_ALIKE, _PASTED = 0.62, 0.95
_ALIKE_NEIGHBOURS = 0.4

_EXHIBITS = frozenset({Kind.CODE, Kind.IMAGE, Kind.TABLE, Kind.MATH, Kind.EDGE, Kind.MARKUP})

_QUOTATION = lazy_regex("[「『“（(〈].*[」』”）)〉]。?", re.DOTALL)
_SUMS_UP = lazy_regex(
    "このように|まとめると|つまり|要するに|以上|すなわち|改めて|あらためて|もう一度|繰り返し|くり返し"
)
_REFERS_BACK = lazy_regex("同じく|同様に|(?:すでに|既に|先に)述べた|前述の(?:とおり|通り|ように)")
_IS_PAST = lazy_regex("ました。$")
_SUMMARY = lazy_regex("まとめ|おわりに|終わりに|結論|結び|むすび|要約|要旨|振り返|おさらい")
_NOTICE = lazy_regex(r"[※【]|(?:注意?|補足|備考|警告|重要|[A-Z][A-Za-z]+)[:：]")
_SENTENCE_END = lazy_regex(r"[。！？!?.][」』）)]?\Z")

_DELETE = translatable("Delete this paragraph")
_ORIGINAL = translatable("The earlier paragraph")


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    statements = dict(nonempty(_statements(document)))
    indices, texts = list(statements), list(statements.values())
    copies = [(indices[one], indices[other], alike) for one, other, alike in near_copies(texts, _ALIKE)]
    copies = [copy for copy in copies if _say_the_same(document, *copy[:2])]
    times = Counter(index for copy in copies for index in copy[:2])
    for earlier, later, alike in copies:
        # What comes three times is a refrain, or a formula.
        if times[earlier] == times[later] == 1 and not _is_on_purpose(document, earlier, later, alike):
            yield _finding(document, earlier, later)
    yield from _repeated_points(document)


def _repeated_points(document: Document) -> Iterator[Finding]:
    """However short, a numbered point is not made twice in one section."""
    first_made: dict[tuple[int, str], int] = {}
    for index in dict.fromkeys(ordinal.block for ordinal in ordinals(document) if ordinal.tail):
        text = document.shown(index)
        if document.blocks[index].kind is Kind.PARAGRAPH and len(text) < _SHORTEST and _SENTENCE_END.search(text):
            earlier = first_made.setdefault((parents(document)[index], text), index)
            if earlier != index and unit_from(document, index).last_block == index:
                yield _finding(document, earlier, index)


@per_chapter
def _statements(document: Document) -> list[Sketched | None]:
    sketches = enumerate(_sketches(document))
    return [each if each and not _leads_in(document, at, each.text) else None for at, each in sketches]


@per_block
def _sketches(document: Document, block: Block) -> Sketched | None:
    """The text of a paragraph that is whole, long enough and no quotation."""
    if block.kind is not Kind.PARAGRAPH or len(text := block.prose[0].text) < _SHORTEST:
        return None
    return Sketched.of(text) if _SENTENCE_END.search(text, len(text) - 2) and not _QUOTATION.fullmatch(text) else None


def _leads_in(document: Document, index: int, text: str) -> bool:
    return len(text) <= _LONGEST_LEAD_IN and unit_from(document, index).last_block > index


def _say_the_same(document: Document, earlier: int, later: int) -> bool:
    one, other = (document.blocks[index].prose[0] for index in (earlier, later))
    return is_rewording(one.text, one.atoms, other.text, other.atoms)


def _is_on_purpose(document: Document, earlier: int, later: int, alike: float) -> bool:
    text, section = document.blocks[later].prose[0].text, parents(document)[later]
    in_two_sections = parents(document)[earlier] != section
    recaps = in_two_sections and _IS_PAST.search(text) and not _IS_PAST.search(document.blocks[earlier].prose[0].text)
    if recaps or _REFERS_BACK.match(text) or (in_two_sections and len(text) < _SHORTEST_IN_ANOTHER_SECTION):
        return True
    # Far apart, each is written to be read without the other, unless it was pasted into another chapter.
    is_pasted = document.origin(earlier)[0] is not document.origin(later)[0] and len(text) >= _SHORTEST_FAR_OFF
    if later - earlier > _FARTHEST_SECTIONS and (alike < _PASTED or (in_two_sections and not is_pasted)):
        return True
    if section == later - 1 and alike < _PASTED:  # a section may open by taking up what was said
        return True
    sums_up = _SUMS_UP.match(text) or (in_two_sections and _SUMMARY.search(document.shown(section)))
    explains_its_own = all(_is_beside_an_exhibit(document, index) for index in (earlier, later))
    if (sums_up or explains_its_own) and alike < _PASTED:
        return True
    follow_code = all(document.blocks[index - 1].kind is Kind.CODE for index in (earlier, later))
    if in_two_sections and (_NOTICE.match(text) or follow_code):
        return True
    return (in_two_sections or later - earlier > 2) and _are_in_parallel(document, earlier, later, in_two_sections)


def _is_beside_an_exhibit(document: Document, index: int) -> bool:
    return any(block.kind in _EXHIBITS for block in document.blocks[max(index - 1, 0) : index + 2])


def _are_in_parallel(document: Document, earlier: int, later: int, in_two_sections: bool) -> bool:
    """Whether their surroundings are alike too. Within a section, the very same paragraph was pasted along."""
    blocks = document.blocks
    for step in (-1, 1):
        if earlier + step >= 0 and later + step < len(blocks):
            one, other = blocks[earlier + step], blocks[later + step]
            alike = likeness(*(document.source[each.start : each.end][:500] for each in (one, other)))
            is_pasted = alike == 1 and one.kind is Kind.PARAGRAPH and not in_two_sections
            if one.kind is other.kind and alike >= _ALIKE_NEIGHBOURS and not is_pasted:
                return True
    return False


def _finding(document: Document, earlier: int, later: int) -> Finding:
    original, copy = document.blocks[earlier], document.blocks[later]
    place = document.place(original.start, later)
    is_exact = document.shown(earlier) == document.shown(later)
    message = _("This repeats {place}.") if is_exact else _("This nearly repeats {place}.")
    return Finding(
        CODE,
        copy.span,
        message.format(place=place),
        (later,),
        (Fingerprint.of(CODE, document.shown(later)),),
        (Related(original.span, _(_ORIGINAL)),),
        (Fix(_(_DELETE), (edit,), on_request=True),) if (edit := delete_copy(document, later, earlier)) else (),
    )


RULE = Rule(
    CODE,
    translatable("A paragraph nearly repeats an earlier one"),
    translatable(
        "A paragraph says again, in nearly the same words, what an earlier one said. A revision may have left it."
    ),
    _check,
    concerns=("sequence", "reference", "length"),
    reads_whole_book=True,
)
