"""The one registry of rules. Where one slip trips several, the earlier in this list explains it best."""

from merihari.rules import (
    broken_bold,
    crowded_bold,
    editor_remark,
    numbering,
    paragraph_break,
    paragraph_order,
    paragraph_place,
    promised_count,
    repeated_paragraph,
    stray_reference,
)
from merihari.rules.rule import Rule

_REGISTERED: tuple[Rule, ...] = (
    repeated_paragraph.RULE,
    numbering.RULE,
    paragraph_order.RULE,
    stray_reference.RULE,
    paragraph_place.RULE,
    promised_count.RULE,
    paragraph_break.RULE,
    broken_bold.RULE,
    crowded_bold.RULE,
    editor_remark.RULE,
)

RULES = {rule.code: rule for rule in _REGISTERED}
