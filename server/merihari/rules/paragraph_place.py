"""A unit belongs further away."""

from collections.abc import Iterator

from merihari.messages import _, translatable
from merihari.order.explain import explain
from merihari.rules.finding import Finding, Fix, Related
from merihari.rules.paragraph_order import kept_order
from merihari.rules.rule import Context, Rule

CODE = "paragraph-place"

_MOVE = translatable("Move the paragraph to where it belongs")
_COUNTERPART = translatable("The words that show it")
_ABOVE = translatable("It belongs before this paragraph")
_BELOW = translatable("It belongs after this paragraph")
_PREVIEWED = 5  # of the paragraphs that it passes, those nearest to its new place


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for slip in (slip for slip in context.order().slips if not slip.is_swap):
        told = explain(document, slip)
        moved, step = slip.unit.first_block, -1 if slip.goes_up else 1
        # Nearest first: keeping that pair's order silences every move in this direction.
        passed = [unit.first_block for unit in slip.passed[::step]]
        new_order = [*passed[-_PREVIEWED:], moved][::step]
        related = [Related(told.destination, _(_ABOVE) if slip.goes_up else _(_BELOW))]
        if (other := document.block_at(told.counterpart[0])) != passed[-1]:
            related.append(Related(told.counterpart, _(_COUNTERPART)))
        yield Finding(
            CODE,
            told.span,
            told.message,
            tuple(sorted({moved, other, document.block_at(told.span[0]), passed[-1]})),
            tuple(kept_order(document, *sorted((moved, each))) for each in passed),
            tuple(related),
            (Fix(_(_MOVE), slip.edits, new_order=tuple(new_order)),) if slip.edits else (),
            statistical=slip.violation.is_statistical,
            model=slip.violation.model,
        )


RULE = Rule(
    CODE,
    translatable("A paragraph belongs further away"),
    translatable("Its words or the statistics suggest a place beyond its neighbours. The fix moves it with its code."),
    _check,
    dismiss=translatable("Keep it here"),
)
