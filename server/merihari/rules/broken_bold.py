"""Bold that readers will see as asterisks."""

from collections.abc import Iterator

from merihari.messages import Message
from merihari.rules.finding import Finding, Fingerprint, Fix
from merihari.rules.rule import Context, Rule

CODE = "broken-bold"

_MESSAGE = Message(
    "{0} は太字にならず、記号がそのまま表示されます。すぐ内側の括弧や句読点、空白などが原因です。",
    "{0} will not render as bold, so readers will see its markers. Punctuation or a space beside them prevents it.",
)
_SHOWN = 14  # characters at each end
_MEND = Message("太字になるように直す", "Mend the bold")


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for (start, end), mend in document.syntax.broken_emphasis(document):
        yield Finding(
            CODE,
            (start, end),
            Message(*(text.format(_abridged(document.source[start:end])) for text in _MESSAGE)),
            (document.block_at(start),),
            (Fingerprint.of(CODE, document.source[start:end]),),
            fixes=(Fix(_MEND, mend),) if mend else (),
        )


def _abridged(markup: str) -> str:
    line = " ".join(markup.splitlines())
    return line if len(line) <= 2 * _SHOWN else f"{line[:_SHOWN]}…{line[-_SHOWN:]}"


RULE = Rule(
    CODE,
    Message("太字にならず、記号がそのまま表示されます", "Bold that will show as asterisks"),
    Message(
        "すぐ内側の括弧や句読点、空白などのために、太字の記号がそのまま表示されます。修正は記号の位置だけを変えます。",
        "Punctuation or a space beside the markers keeps the bold from rendering. The fix changes only the markers.",
    ),
    _check,
    concerns=("emphasis",),
    fix_all=Message("崩れた太字をすべて直す", "Mend all broken bold"),
)
