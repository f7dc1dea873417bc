"""A figure or a table is cited but absent, misnumbered, or never cited."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from merihari.discourse.numerals import spelt_like
from merihari.document.blocks import Document, Kind, per_document
from merihari.document.edits import Edit
from merihari.document.hidden import is_in_comment
from merihari.document.prose import Span
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.figures import (
    EXHIBITS,
    Figure,
    Named,
    Typed,
    figures,
    named,
    typed_captions,
    typed_citations,
)
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.outline import parents
from merihari.rules.rule import Context, Rule

CODE = "figure-reference"

_FEWEST_CITED, _LEAST_SHARE_CITED = 3, 0.75
_MOST_SHOWN = 50
_MOST_ABSENT = 10  # with more, the figures are somewhere that is not read

_ONLY_TEXT = frozenset({Kind.PARAGRAPH, Kind.HEADING, Kind.MATTER})  # none can be a figure, in any notation

_PREFIX = lazy_regex(r"[A-Za-z]++[:-](?=.)")
_POINTS_AT_IT = lazy_regex(
    r"(?:[次下上左右]|以下|下記|上記|つぎ|こ)(?:の|に示す|に示した)?[^。、]{0,4}[図表]|(?:以下|次|下)(?:に[^。、]{0,12}(?:示|挙|あげ|まとめ)|の(?:よう|とおり|通り))"
)
_APPENDIX = lazy_regex("付録|附録|補遺|(?i:appendix)")
_CONTINUED = lazy_regex("続き|つづき|再掲|その[2-9２-９]|[(（][a-z2-9２-９][)）]")

_CHANGE = translatable("Change it to “{right}”")


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    misnumbered = list(_misnumbered(document))
    numbers = [] if misnumbered else list(islice(_absent_numbers(document), _MOST_ABSENT + 1))
    absent = [*islice(_absent_labels(document), _MOST_SHOWN), *(numbers if len(numbers) <= _MOST_ABSENT else ())]
    yield from (*misnumbered, *absent)
    # One slip gives one finding, and a wrong number or label leaves its figure uncited.
    explained = {document.block_at(each.span[0]) for finding in absent for each in finding.related}
    if not misnumbered:
        yield from (each for each in _uncited(document) if each.blocks[0] not in explained)


def _absent_labels(document: Document) -> Iterator[Finding]:
    defined, citations = {key for each in named(document, "label") for key in each.keys}, named(document, "cites")
    places = {each.span[0] for each in citations}
    absent = [each for each in citations if each.key not in defined and (each.key[1] or document.is_whole)]
    names = {each.name for each in absent}
    if not names or len(names) > _MOST_ABSENT:
        return
    titles = {_letters(document.shown(index)) for index in document.levels}  # some tools make a label of each
    names = {name for name in names if _letters(name) not in titles and not _is_named_otherwise(document, name, places)}
    for citation in absent:
        if citation.name not in names or is_in_comment(document, citation.span[0]):
            continue
        meant = _meant_label(document, citation)
        yield _finding(
            document,
            citation.block,
            citation.span,
            _("Nothing has the label “{label}”.").format(label=citation.name),
            [Related(meant.span, _("This one is never cited"))] if meant else [],
            [Fix(_(_CHANGE).format(right=meant.name), (Edit(*citation.span, meant.name),), True)] if meant else [],
        )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _is_named_otherwise(document: Document, name: str, besides: set[int]) -> bool:
    """As the argument of the writer's own macro, which may add a prefix such as fig: itself."""
    bare = re.escape(name[prefix.end() :] if (prefix := _PREFIX.match(name)) else name)
    uses = re.finditer(rf"{bare}(?=[}}\]>,\"\r\n ])", document.source)
    for start, end in (use.span() for use in uses):
        start = end - len(name) if document.source.endswith(name, 0, end) else start
        if start not in besides and document.source[start - 1] in '{[<=," ' and not is_in_comment(document, start):
            return True
    return False


def _meant_label(document: Document, citation: Named) -> Named | None:
    """The only figure of its kind and section that nothing cites."""
    prefix, section = _PREFIX.match(citation.name), parents(document)[citation.block]
    spans = {each.span for each in figures(document) if not each.is_cited and parents(document)[each.block] == section}
    alike = [
        each for each in named(document, "label") if each.span in spans and prefix and each.name.startswith(prefix[0])
    ]
    return alike[0] if len(alike) == 1 else None


def _absent_numbers(document: Document) -> Iterator[Finding]:
    captions = typed_captions(document)
    there = {(*each.number.series, each.value) for each in captions}
    series, said = {each.number.series for each in captions}, set[object]()
    for citation in typed_citations(document):
        kind, prefix = citation.number.series
        key = kind, prefix, citation.value
        if citation.number.is_foreign or key in there or key in said or not document.blocks[citation.block].prose:
            continue
        own = [each for each in captions if each.number.kind == kind]
        # A caption may be drawn in its picture, and a chapter cites those of others.
        is_known = (kind, prefix) in series and own[0].value == 1 and len(own) >= _exhibits(document, kind)
        # With no figure at all they may be kept apart, so that is said once.
        if is_known or (
            not (captions or said or prefix) and kind != "図表" and _ONLY_TEXT.issuperset(_kinds(document))
        ):
            said.add(key)
            yield _absent_number(document, citation, own)


def _absent_number(document: Document, citation: Typed, captions: Sequence[Typed]) -> Finding:
    section = parents(document)[citation.block]
    uncited = {each.span for each in figures(document) if not each.is_cited}
    near = [each for each in captions if each.span in uncited and parents(document)[each.block] == section]
    related, fixes = [], []
    if len(near) == 1 and near[0].number.series == citation.number.series:
        related.append(Related(near[0].span, _("This one is never cited")))
        title = _(_CHANGE).format(right=_words(document, near[0].span))
        fixes.append(Fix(title, (_renumbered(document, citation, near[0].value),), on_request=True))
    message = _("The text cites “{number}”, but there is none.").format(number=_words(document, citation.span))
    return _finding(document, citation.block, citation.span, message, related, fixes)._replace(waits_for_writer=True)


def _exhibits(document: Document, kind: str) -> int:
    return sum(_kinds(document)[each] for each, name in EXHIBITS.items() if name in kind)


@per_document
def _kinds(document: Document) -> Counter[Kind]:
    return Counter(block.kind for block in document.blocks)


def _misnumbered(document: Document) -> Iterator[Finding]:
    by_series = defaultdict(list)
    for each in typed_captions(document):
        by_series[each.number.series].append(each)
    for captions in by_series.values():
        values = [each.value for each in captions]
        at = next((at for at, value in enumerate(values) if value != values[0] + at), 0)
        if not at or values[at] == 1 != values[at - 1]:  # it may start again in each section
            continue
        previous, wrong = captions[at - 1 : at + 1]
        label, before = _words(document, wrong.span), _words(document, previous.span)
        between = sum(block.kind in EXHIBITS for block in document.blocks[previous.block + 1 : wrong.block])
        if wrong.value == previous.value:
            is_parted = parents(document)[previous.block] != parents(document)[wrong.block]
            if _CONTINUED.search(document.shown(wrong.block)) or (is_parted and wrong.value == 1 and 2 not in values):
                continue
            message = _("“{label}” is already used at {place}.")
        elif wrong.value == previous.value + 2 and between < 2 and previous.value + 1 not in values:
            message = _("“{label}” follows “{before}”, with no “{missing}”.")
        else:
            continue
        missing = (
            _words(document, (wrong.span[0], wrong.numeral[0])) + _renumbered(document, wrong, values[0] + at).text
        )
        yield _finding(
            document,
            wrong.block,
            wrong.span,
            message.format(
                label=label, before=before, missing=missing, place=document.place(previous.span[0], wrong.block)
            ),
            [Related(previous.span, _("The number before it"))],
            _renumbering(document, captions),
        )


def _renumbering(document: Document, captions: Sequence[Typed]) -> list[Fix]:
    """With the citations, if it is plain which figure each means."""
    old = [each.value for each in captions]
    new = dict(zip(old, range(old[0], old[0] + len(old)), strict=True))
    citations = [each for each in typed_citations(document) if each.number.series == captions[0].number.series]
    cited = {number for each in citations for number in each.number.numbers}
    edits = [_renumbered(document, each, value) for value, each in enumerate(captions, old[0]) if each.value != value]
    if cited != set(range(old[0], old[0] + len(old))):  # or else only the captions are wrong
        changed = [each for each in citations if any(new.get(number) != number for number in each.number.numbers)]
        if any(each.number.is_foreign or old.count(each.value) != 1 for each in changed):
            return []
        edits += [_renumbered(document, each, new[each.value]) for each in changed]
    return [Fix(_("Renumber"), tuple(sorted(edits)), on_request=True)]


def _renumbered(document: Document, typed: Typed, value: int) -> Edit:
    return Edit(*typed.numeral, spelt_like(_words(document, typed.numeral), value))


def _uncited(document: Document) -> Iterator[Finding]:
    every = [each for each in figures(document) if each.is_cited or not _is_in_an_appendix(document, each)]
    totals, cited = Counter(each.kind for each in every), Counter(each.kind for each in every if each.is_cited)
    labels = {each.span: each.name for each in named(document, "label")}
    for figure in every:
        count, total = cited[figure.kind], totals[figure.kind]
        if figure.is_cited or count < _FEWEST_CITED or count < total * _LEAST_SHARE_CITED:
            continue
        name = labels.get(figure.span)
        if not _needs_no_citation(document, figure) and not (
            name and _is_named_otherwise(document, name, {figure.span[0]})
        ):
            if figure.kind == "表":
                message = _("The text never cites this table, though it cites {count} of the {total}.")
            else:
                message = _("The text never cites this figure, though it cites {count} of the {total}.")
            yield _finding(document, figure.block, figure.span, message.format(count=count, total=total), [], [])


def _needs_no_citation(document: Document, figure: Figure) -> bool:
    """The words beside it point at it, or it is in a comment."""
    beside = (
        block for block in document.blocks[max(figure.block - 2, 0) : figure.block + 3] if block.kind is Kind.PARAGRAPH
    )
    if is_in_comment(document, figure.span[0]) or any(_POINTS_AT_IT.search(block.prose[0].text) for block in beside):
        return True
    # A writer who types the numbers of assigned captions may count them otherwise.
    near = (each for each in typed_citations(document) if abs(each.block - figure.block) <= 2)
    return not typed_captions(document) and any(each.number.kind == figure.kind for each in near)


def _is_in_an_appendix(document: Document, figure: Figure) -> bool:
    section = parents(document)[figure.block]
    while section >= 0 and not _APPENDIX.search(document.shown(section)):
        section = parents(document)[section]
    return section >= 0 or figure.block > _appendix_start(document)


@per_document
def _appendix_start(document: Document) -> int:
    edges = (pair for pair in enumerate(document.blocks) if pair[1].kind is Kind.EDGE)
    return next((at for at, edge in edges if _APPENDIX.search(document.source, *edge.span)), len(document.blocks))


def _words(document: Document, span: Span) -> str:
    return document.source[slice(*span)]


def _finding(
    document: Document, block: int, span: Span, message: str, related: Sequence[Related], fixes: Sequence[Fix]
) -> Finding:
    start, end = document.blocks[block].span
    around = document.source[max(span[0] - 20, start) : min(span[1] + 40, end)]
    return Finding(CODE, span, message, (block,), (Fingerprint.of(CODE, around),), tuple(related), tuple(fixes))


RULE = Rule(
    CODE,
    translatable("A figure or table is absent, misnumbered or never cited"),
    translatable(
        "The text cites a number or a label that does not exist, typed captions do not run on, "
        "or one figure is never cited though most of the others are."
    ),
    _check,
    concerns=(),
    reads_whole_book=True,
)
