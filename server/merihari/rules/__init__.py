"""The one registry of rules. Where one slip trips several, the earlier in this list explains it best."""

from merihari.rules import (
    broken_bold,
    crowded_bold,
    editor_remark,
    figure_reference,
    late_definition,
    numbering,
    paragraph_break,
    paragraph_order,
    paragraph_place,
    promised_count,
    repeated_paragraph,
    section_shape,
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
    figure_reference.RULE,
    late_definition.RULE,
    section_shape.RULE,
    paragraph_break.RULE,
    broken_bold.RULE,
    crowded_bold.RULE,
    editor_remark.RULE,
)

RULES = {rule.code: rule for rule in _REGISTERED}
