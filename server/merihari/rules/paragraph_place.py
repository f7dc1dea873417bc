"""A unit belongs further away."""

from collections.abc import Iterator

from merihari.messages import Message
from merihari.rules.finding import Finding, Fix, Related
from merihari.rules.paragraph_order import kept_order
from merihari.rules.rule import Context, Rule

CODE = "paragraph-place"

_MOVE = Message("段落をふさわしい位置へ移動する", "Move the paragraph to where it belongs")
_COUNTERPART = Message("根拠となる箇所です", "The words that show it")
_ABOVE = Message("この段落の前に移します", "It belongs before this paragraph")
_BELOW = Message("この段落の後に移します", "It belongs after this paragraph")
_PREVIEWED = 5  # of the paragraphs that it passes, those nearest to its new place


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for slip in context.order().misplaced:
        moved, step = slip.unit.first_block, -1 if slip.goes_up else 1
        # Nearest first: keeping that pair's order silences every move in this direction.
        passed = [unit.first_block for unit in slip.passed[::step]]
        new_order = [*passed[-_PREVIEWED:], moved][::step]
        related = [Related(slip.destination, _ABOVE if slip.goes_up else _BELOW)]
        if (other := document.block_at(slip.counterpart[0])) != passed[-1]:
            related.append(Related(slip.counterpart, _COUNTERPART))
        yield Finding(
            CODE,
            slip.underline,
            slip.message,
            tuple(sorted({moved, other, passed[-1]})),
            tuple(kept_order(document, *sorted((moved, each))) for each in passed),
            tuple(related),
            (Fix(_MOVE, slip.edits, new_order=tuple(new_order)),) if slip.edits else (),
            statistical=slip.cue is None,
        )


RULE = Rule(
    CODE,
    Message("離れた位置へ移すと読みやすくなる段落があります", "A paragraph belongs further away"),
    Message(
        "語句や統計から見て、この段落は隣よりも離れた位置に属するようです。修正は、続くコードや図と一緒に移します。",
        "Its words or the statistics suggest a place beyond its neighbours. The fix moves it with its code.",
    ),
    _check,
    dismiss=Message("この位置のままにする", "Keep it here"),
)
