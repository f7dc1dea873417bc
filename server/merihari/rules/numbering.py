"""An ordinal is skipped or repeated."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from merihari.discourse.lexicon import any_of
from merihari.discourse.numerals import DIGITS, LETTERS, spelt_like
from merihari.discourse.ordinals import WORDS, Ordinal, ordinals
from merihari.document.blocks import Document, Kind
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.outline import parents
from merihari.rules.rule import Context, Rule

CODE = "numbering"

_FARTHEST = 12  # blocks between two numbered paragraphs of one sequence
_NEAR = 3  # and between two that both claim to be first
_LONGEST_LEAD = 4  # characters before an ordinal that opens its paragraph, such as そして、
_WIDEST_INDENT = 80
_DEEPEST = 3  # sequences of one style that are open at once

_UNNUMBERED_POINT = lazy_regex(rf"(?:^|[。\n])[\s*]*+{any_of('step.next', 'step.other')}")
_CONTINUED = lazy_regex("続き|つづき|再掲|改訂|補足|別解|解答|回答|答え|欠番|後半|後編")

_RENUMBER = translatable("Renumber")
_PREVIOUS = translatable("The number before it")


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for sequence in _sequences(document):
        first = sequence[0].number
        at = next((at for at, each in enumerate(sequence) if each.number != first + at), None)
        if first <= 1 and at and (message := _slip(document, sequence, at)):
            previous, wrong = sequence[at - 1 : at + 1]
            edits = [
                each.numeral.replacement(document, spelt_like(each.numeral.text, number))
                for number, each in enumerate(sequence[at:], first + at)
                if each.number != number
            ]
            yield Finding(
                CODE,
                wrong.label.span(document),
                message,
                tuple(sorted({previous.block, wrong.block})),
                (Fingerprint.of(CODE, wrong.label.prose.shown(wrong.label.start)),),
                (Related(previous.label.span(document), _(_PREVIOUS)),),
                (Fix(_(_RENUMBER), tuple(filter(None, edits)), on_request=True),) if all(edits) else (),
            )


def _sequences(document: Document) -> list[list[Ordinal]]:
    """One goes on until it restarts, and takes up again after one that was nested in it."""
    sequences: list[list[Ordinal]] = []
    still_open: dict[object, list[list[Ordinal]]] = defaultdict(list)
    for each in ordinals(document):
        level = document.levels.get(each.block)
        nest = still_open[each.series, level]
        nest[:] = [sequence for sequence in nest[-_DEEPEST:] if level or each.block - sequence[-1].block <= _FARTHEST]
        continued = [depth for depth, sequence in enumerate(nest) if sequence[-1].number + 1 == each.number]
        if continued:
            del nest[continued[-1] + 1 :]
        elif not nest or _restarts(document, nest[-1][-1], each):
            nest.append([])
            sequences.append(nest[-1])
        nest[-1].append(each)
    return sequences


def _restarts(document: Document, previous: Ordinal, each: Ordinal) -> bool:
    is_heading = document.blocks[each.block].kind is Kind.HEADING
    if parents(document)[previous.block] != parents(document)[each.block]:
        return True
    if each.number == previous.number == 1:
        if is_heading:  # a heading between them may be their parent in all but its level
            level = document.levels[each.block]
            return any(document.levels.get(at) == level for at in range(previous.block + 1, each.block))
        return each.block - previous.block > _NEAR
    return each.number <= 1


def _slip(document: Document, sequence: Sequence[Ordinal], at: int) -> str | None:
    previous, wrong = sequence[at - 1 : at + 1]
    later = [each.number for each in sequence[at + 1 :]]
    due, label, before = previous.number + 1, wrong.label.written, previous.label.written
    if wrong.number == previous.number:
        if not _is_a_second_point(document, previous, wrong, later):
            return None
        place = document.place(previous.label.span(document)[0], wrong.block)
        return _("“{label}” is already used at {place}.").format(label=label, place=place)
    # A number that comes later is out of order, and not missing.
    if due in later or not (wrong.number == due + 1 or later[:1] == [due + 1]) or _is_there(document, previous, wrong):
        return None
    missing = _label_for(wrong, due)
    return _("“{label}” follows “{before}”, with no “{missing}”.").format(label=label, before=before, missing=missing)


def _is_a_second_point(document: Document, previous: Ordinal, each: Ordinal, later: Sequence[int]) -> bool:
    """And not more about the same one, as a nested item or a continued section is."""
    goes_on = bool(later) and later[0] > each.number
    # Old articles and rules all open with 一、.
    if each.number == 1 and not goes_on and (later or each.series == "一、" or each.label.start > _LONGEST_LEAD):
        return False
    is_nested = previous.block == each.block and _column(document, previous) != _column(document, each)
    if len(document.blocks[each.block].prose) > 1 and (is_nested or not goes_on):
        return False
    if each.series == WORDS:
        between = _between(document, previous, each)
        # この2つ目 speaks of the same point, and so does a passage that goes through them again.
        if between.endswith(("この", "その")) or any(_is_named(between, each.number + step) for step in (-1, 1)):
            return False
        # 一つ目の方法 may have a first drawback of its own.
        naming = each.tail + previous.tail * (each.number == 1)
        return each.tail == previous.tail or "の" not in naming
    texts = [one.label.prose.text for one in (previous, each)]
    is_heading_like = len(texts[1]) < 60 and _CONTINUED.search(texts[1])
    return not (is_heading_like or texts[1].startswith(texts[0]) or texts[0].startswith(texts[1]))


def _column(document: Document, ordinal: Ordinal) -> int:
    start = ordinal.label.span(document)[0]
    return start - max(document.source.rfind(end, max(start - _WIDEST_INDENT, 0), start) for end in "\r\n")


def _label_for(model: Ordinal, number: int) -> str:
    written, label, numeral = model.label.prose.written, model.label, model.numeral
    return written(label.start, numeral.start) + spelt_like(numeral.text, number) + written(numeral.end, label.end)


def _between(document: Document, previous: Ordinal, each: Ordinal) -> str:
    return document.source[previous.label.span(document)[1] : each.label.span(document)[0]]


def _is_named(text: str, number: int) -> bool:
    numerals = "|".join(spelt_like(style, number) for style in ("1", "１", "一", "ひと"))
    return bool(re.search(f"第 ?(?:{numerals})|(?:{numerals}) ?[つ点番個][目め]", text))


def _is_there(document: Document, previous: Ordinal, wrong: Ordinal) -> bool:
    """Whether the missing point stands between them after all: in mid-sentence, in a table, or without a number."""
    between, due = _between(document, previous, wrong), previous.number + 1
    if wrong.series == WORDS:
        return _is_named(between, due) or bool(_UNNUMBERED_POINT.search(between))
    label = re.escape(_label_for(wrong, due).rstrip(".。、:："))
    if wrong.label.text[0] in LETTERS:  # and not in brackets or in a word
        label = f"(?<![ァ-ー（(]){label}(?![ァ-ー])"
    if not wrong.numeral.text.isdecimal() or wrong.label.start < wrong.numeral.start:
        is_heading = document.blocks[wrong.block].kind is Kind.HEADING
        return bool(re.search(rf"{'^.{0,12}' * is_heading}{label}(?![{DIGITS}])", between, re.MULTILINE))
    opening = r"^[^\w\n]{1,8}" if document.blocks[wrong.block].kind is Kind.HEADING else r"(?:^|。)[^\w\n]{0,8}"
    return bool(re.search(rf"{opening}{label}(?:(?<=[)）])|(?![0-9０-９]))", between, re.MULTILINE))


RULE = Rule(
    CODE,
    translatable("An ordinal is skipped or repeated"),
    translatable(
        "Typed ordinals do not run on, as when 第三に follows 第一に. Either a number is wrong or a point is missing."
    ),
    _check,
    concerns=("sequence",),
    reads_whole_book=True,
)
