"""Bold that readers will see as asterisks."""

from collections.abc import Iterator

from merihari.messages import _, translatable
from merihari.rules.finding import Finding, Fingerprint, Fix
from merihari.rules.rule import Context, Rule

CODE = "broken-bold"

_MESSAGE = translatable(
    "{markup} will not render as bold, so readers will see its markers. Punctuation or a space beside them prevents it."
)
_SHOWN = 14  # characters at each end
_MEND = translatable("Mend the bold")


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for (start, end), mend in document.syntax.broken_emphasis(document):
        yield Finding(
            CODE,
            (start, end),
            _(_MESSAGE).format(markup=_abridged(document.source[start:end])),
            (document.block_at(start),),
            (Fingerprint.of(CODE, document.source[start:end]),),
            fixes=(Fix(_(_MEND), mend),) if mend else (),
        )


def _abridged(markup: str) -> str:
    line = " ".join(markup.splitlines())
    return line if len(line) <= 2 * _SHOWN else f"{line[:_SHOWN]}…{line[-_SHOWN:]}"


RULE = Rule(
    CODE,
    translatable("Bold that will show as asterisks"),
    translatable(
        "Punctuation or a space beside the markers keeps the bold from rendering. The fix changes only the markers."
    ),
    _check,
    concerns=("emphasis",),
    fix_all=translatable("Mend all broken bold"),
)
