"""Two neighbouring units read better swapped."""

from collections.abc import Iterator

from merihari.document.blocks import Document
from merihari.messages import _, translatable
from merihari.order.explain import explain
from merihari.rules.finding import Finding, Fingerprint, Fix, Related, Swap
from merihari.rules.rule import Context, Rule

CODE = "paragraph-order"

_SWAP = translatable("Swap the two paragraphs")
_COUNTERPART = translatable("The other paragraph of the pair")


def kept_order(document: Document, first: int, second: int) -> Fingerprint:
    """The writer's choice to keep one paragraph before another."""
    return Fingerprint.of(CODE, document.shown(first), document.shown(second))


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for slip in (slip for slip in context.order().slips if slip.is_swap):
        first, second = sorted((slip.unit, *slip.passed))
        blocks = first.first_block, second.first_block
        told = explain(document, slip)
        yield Finding(
            CODE,
            told.span,
            told.message,
            blocks,
            (kept_order(document, *blocks),),
            (Related(told.counterpart, _(_COUNTERPART)),),
            (Fix(_(_SWAP), slip.edits, new_order=blocks[::-1]),),
            statistical=slip.violation.is_statistical,
            model=slip.violation.model,
            swap=Swap(first.span, second.span, slip.margin),
        )


RULE = Rule(
    CODE,
    translatable("Two paragraphs read better the other way round"),
    translatable(
        "Words such as 次に before まず, or the statistics, show two neighbours to be reversed. The fix swaps them."
    ),
    _check,
    dismiss=translatable("Keep this order"),
)
