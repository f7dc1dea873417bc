"""The text promises one number of points and gives another."""

from collections.abc import Iterator

from merihari.discourse.numerals import spelt_like
from merihari.discourse.promises import Promise, counts_in, promises_in
from merihari.document.blocks import Block, Document, Kind, nonempty, per_block
from merihari.document.excerpts import Excerpt
from merihari.messages import _, language, translatable
from merihari.rules.finding import Finding, Fingerprint, Fix, Related
from merihari.rules.points import Points, list_after, ordinals_after, steps_after, subheadings_after
from merihari.rules.rule import Context, Rule

CODE = "promised-count"

_WIDEST_SLIP = 2  # a count that is further off is a count of something else


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for index, (promise,) in nonempty(_promises(document)):
        prose = document.blocks[index].prose[0]
        excerpt = Excerpt(index, prose, *promise.words)
        if (points := _points(document, excerpt, promise)) and not any(map(points.allows, counts_in(prose.text))):
            yield _finding(document, excerpt, promise, points)


@per_block
def _promises(document: Document, block: Block) -> list[Promise]:
    """Only the last promise of a paragraph is about what follows."""
    if block.kind not in (Kind.PARAGRAPH, Kind.HEADING) or not block.prose:
        return []
    return promises_in(block.prose[0].text, block.kind is Kind.HEADING)[-1:]


def _points(document: Document, excerpt: Excerpt, promise: Promise) -> Points | None:
    """Those that break the promise. Any reading that keeps it is taken to be the right one."""
    listed = list_after(document, excerpt.block)
    readings = [ordinals_after(document, excerpt)]
    if promise.is_of_points:
        readings.append(steps_after(document, excerpt))
    if promise.leads_in:
        readings += [
            listed,
            subheadings_after(document, listed.blocks[-1] if listed else excerpt.block, promise.is_plain),
        ]
    found = [points for points in readings if points]
    if not found or any(points.allows(promise.number) for points in found):
        return None
    points, given = found[0], len(found[0].spans)
    is_vague = document.blocks[points.blocks[0]].kind is Kind.HEADING or points.fewest < given
    widest = 1 if is_vague else _WIDEST_SLIP
    is_unfinished = points.is_open and given <= promise.number
    return None if is_unfinished or given < 2 or abs(given - promise.number) > widest else points


def _finding(document: Document, excerpt: Excerpt, promise: Promise, points: Points) -> Finding:
    given, numeral = len(points.spans), Excerpt(excerpt.block, excerpt.prose, *promise.numeral)
    counter = excerpt.prose.text[numeral.end : excerpt.end]
    right = spelt_like(numeral.text, given) + ("個" if counter.endswith("つ") and given > 9 else counter)
    if given < promise.number:
        message = _("The text says “{promised}”, but only {given} follow.")
    else:
        message = _("The text says “{promised}”, but {given} follow.")
    edit = excerpt.replacement(document, right)
    title = _("Change it to “{right}”").format(right=right)
    return Finding(
        CODE,
        excerpt.span(document),
        message.format(promised=excerpt.written, given=right if language() == "ja" else given),
        tuple(sorted({excerpt.block, *points.blocks})),
        (Fingerprint.of(CODE, excerpt.sentence()),),
        tuple(Related(span, _("Number {number}").format(number=n)) for n, span in enumerate(points.spans, 1)),
        (Fix(title, (edit,), on_request=True),) if edit else (),
    )


RULE = Rule(
    CODE,
    translatable("The text promises one number of points and gives another"),
    translatable(
        "The text announces a number of points, such as 三つ, and another number follows. Either may be the slip."
    ),
    _check,
    concerns=("sequence",),
    reads_whole_book=True,
)
