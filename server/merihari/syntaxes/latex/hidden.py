"""What in a block of LaTeX is not known to reach its readers."""

import re
from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.prose import Span
from merihari.syntaxes.latex.commands import KNOWN_COMMANDS, KNOWN_ENVIRONMENTS, commands
from merihari.syntaxes.latex.inline import arguments_end
from merihari.syntaxes.latex.nesting import DEFINERS, conditional_end, definition_end, reach
from merihari.syntaxes.scanner.inline import Run

_NOTES = re.compile(r"(?i:.*(?:todo|memo|comment|phantom|hide|marginpar).*|note|メモ|コメント)")


def hidden(text: str, kind: Kind) -> Iterator[Span]:
    for start, end, name, environment, _, is_math in commands(text):
        if environment:
            is_unknown = environment not in KNOWN_ENVIRONMENTS and not is_math and kind is not Kind.MARKUP
            if is_unknown or environment in ("comment", "filecontents"):
                yield start, reach(text, start) or len(text)
        elif not name:
            yield start, end
        elif name in DEFINERS:
            yield start, definition_end(text, name, end, len(text)) or len(text)
        elif name.startswith("if") and name not in ("iff", "ifthenelse"):
            yield start, conditional_end(text, start, at_else=name in ("if", "iffalse")) or len(text)
        elif _NOTES.fullmatch(name) or not (is_math or kind is Kind.MARKUP or _shows_its_arguments(name)):
            yield end, arguments_end(Run(text, 0), end, len(text))


def _shows_its_arguments(name: str) -> bool:
    """Many a writer's own macro drops them, once the draft is final."""
    return name in KNOWN_COMMANDS or "cite" in name or name.endswith("ref")
