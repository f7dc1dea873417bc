"""Words that say which of two paragraphs comes first, near or far. Each module holds one phenomenon."""

from collections.abc import Iterable, Iterator

from merihari.order.cues import answers, code, connectives, endings, names, openings, references, steps, times
from merihari.order.cues.text import Cue, Text
from merihari.order.violation import Violation

# Where several weigh the same, the earlier here explains it best.
_MODULES = (steps, openings, endings, names, answers, times, references, connectives, code)

CUES = {value.name: value for module in _MODULES for value in vars(module).values() if isinstance(value, Cue)}


def violations(text: Text, blocks: Iterable[int]) -> Iterator[Violation]:
    """Those that the words of these blocks show, with any paragraph in reach."""
    for at, paragraph in text.paragraphs(blocks):
        for module in _MODULES:
            yield from (found for found in module.violations(text, at, paragraph) if found.weight)
