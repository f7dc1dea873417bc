"""A language model's remark on structure. Only a close reading makes one."""

from collections.abc import Iterator

from merihari.llm.questions import REMARK_KINDS
from merihari.messages import _, translatable
from merihari.rules.finding import Finding, Fingerprint
from merihari.rules.rule import Context, Rule

CODE = "editor-remark"


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    for anchor, (start, end), quote, kind, advice in context.reading.remarks:
        if (index := anchor.block_in(document)) is not None:
            base = document.blocks[index].start
            message = _("{kind} (“{quote}”): {reason}")
            yield Finding(
                CODE,
                (base + start, base + end),
                advice.signed(message.format(kind=_(REMARK_KINDS[kind].label), quote=quote, reason=advice.reason)),
                (index,),
                (Fingerprint.of(CODE, document.shown(index)),),
                model=advice.model,
            )


RULE = Rule(
    CODE,
    translatable("A language model remarks on the structure"),
    translatable(
        "In a close reading: a buried conclusion, a digression, a heading that does not fit, a promise not kept, "
        "a summary with new matter, or a term never explained. It has no fix."
    ),
    _check,
    concerns=(),
)
