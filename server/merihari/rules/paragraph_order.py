"""Two neighbouring units read better swapped."""

from collections.abc import Iterator

from merihari.document.blocks import Document
from merihari.messages import _, translatable
from merihari.rules.finding import Finding, Fingerprint, Fix, Related, Swap
from merihari.rules.rule import Context, Rule

CODE = "paragraph-order"

_SWAP = translatable("Swap the two paragraphs")
_COUNTERPART = translatable("The other paragraph of the pair")


def kept_order(document: Document, first: int, second: int) -> Fingerprint:
    """The writer's choice to keep one paragraph before another."""
    return Fingerprint.of(CODE, document.shown(first), document.shown(second))


def _check(context: Context) -> Iterator[Finding]:
    for slip in context.order().swaps:
        blocks = slip.first.first_block, slip.second.first_block
        yield Finding(
            CODE,
            slip.underline,
            slip.message,
            blocks,
            (kept_order(context.document, *blocks),),
            (Related(slip.counterpart, _(_COUNTERPART)),),
            (Fix(_(_SWAP), slip.edits, new_order=blocks[::-1]),),
            statistical=slip.cue is None,
            swap=Swap(slip.first.span, slip.second.span, slip.margin),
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
