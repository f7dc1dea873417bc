"""What in a block of LaTeX is not known to reach its readers."""

from collections.abc import Iterator

from merihari.document.blocks import Kind
from merihari.document.prose import Span
from merihari.patterns import lazy_regex
from merihari.syntaxes.latex.commands import KNOWN_COMMANDS, KNOWN_ENVIRONMENTS, Command, commands
from merihari.syntaxes.latex.inline import arguments_end
from merihari.syntaxes.latex.nesting import DEFINERS, conditional_end, definition_end, reach
from merihari.syntaxes.scanner.inline import RunBuilder

_NOT_PRINTED = ("comment", "filecontents")
_NOTES = lazy_regex(r"(?i:.*(?:todo|memo|comment|phantom|hide|marginpar).*|note|メモ|コメント)")


def hidden(text: str, kind: Kind) -> Iterator[Span]:
    hidden_to = 0
    for command in commands(text):
        if command.start >= hidden_to and (span := _hidden_by(text, kind, command)):
            yield span
            hidden_to = span[1]


def _hidden_by(text: str, kind: Kind, command: Command) -> Span | None:
    start, end, name, environment, _, is_math = command
    if environment:
        is_unknown = environment not in KNOWN_ENVIRONMENTS and not is_math and kind is not Kind.MARKUP
        return (start, reach(text, start) or len(text)) if is_unknown or environment in _NOT_PRINTED else None
    if not name:
        return start, end
    if name in ("color", "textcolor") and text.startswith("{white}", end):
        return start, arguments_end(RunBuilder(text, 0), end, len(text)) if name == "textcolor" else len(text)
    if name in DEFINERS:
        return start, definition_end(text, name, end, len(text)) or len(text)
    if name.startswith("if") and name not in ("iff", "ifthenelse"):
        return start, conditional_end(text, start, at_else=name in ("if", "iffalse")) or len(text)
    if _NOTES.fullmatch(name) or not (is_math or kind is Kind.MARKUP or _shows_its_arguments(name)):
        return end, arguments_end(RunBuilder(text, 0), end, len(text))
    return None


def _shows_its_arguments(name: str) -> bool:
    """Many a writer's own macro drops them, once the draft is final."""
    return name in KNOWN_COMMANDS or "cite" in name or name.endswith("ref")
