"""`--help` and click's own messages in the user's language. Commands give their help in plain English."""

import gettext
import inspect
import os
import re
from collections.abc import Iterable
from copy import copy

import click

from merihari.cli.terminal import columns
from merihari.messages import DOMAIN, LOCALES, _, language

# A line may break after a space or a Japanese character, but never before closing punctuation.
_UNBREAKABLE = re.compile(r"[（「]*(?:[!-~]+|.)[、。）」ー]* *")


def translate_click() -> None:
    """click calls the standard `gettext`, which looks in the default domain for the language in LANGUAGE."""
    os.environ["LANGUAGE"] = language()
    gettext.bindtextdomain(DOMAIN, LOCALES)
    gettext.textdomain(DOMAIN)


def message_of(text: str) -> str:
    """A docstring as the catalogue has it: one line to a paragraph."""
    return re.sub(r"(?<!\n)\n(?!\n)", " ", inspect.cleandoc(text))


def translated(command: click.Command) -> click.Command:
    if language() == "en":
        return command
    command = copy(command)
    command.context_class, command.params = _Context, [copy(parameter) for parameter in command.params]
    for each in (command, *command.params):
        if isinstance(each, click.Command | click.Option) and each.help:
            each.help = _(message_of(each.help))
    if isinstance(command, click.Group):
        command.commands = {name: translated(each) for name, each in command.commands.items()}
        for each in command.commands.values():
            each.short_help = (each.help or "").partition("\n")[0]
    return command


class _Formatter(click.HelpFormatter):
    """click breaks lines at spaces and counts characters, so its Japanese would be twice as wide as the terminal."""

    def write_text(self, text: str) -> None:
        super().write_text(_folded(text, self.width - self.current_indent))

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        rows = list(rows)
        taken = self.current_indent + min(max(len(row[0]) for row in rows), col_max) + col_spacing
        super().write_dl([(term, _folded(text, self.width - taken)) for term, text in rows], col_max, col_spacing)


class _Context(click.Context):
    formatter_class = _Formatter


def _folded(text: str, width: int) -> str:
    paragraphs = []
    for paragraph in filter(None, text.split("\n\n")):
        lines = [""]
        for piece in _UNBREAKABLE.findall(paragraph):
            if lines[-1] and columns(lines[-1] + piece.rstrip()) > width:
                lines.append("")
            lines[-1] += piece
        paragraphs.append("\n".join(["\b", *map(str.rstrip, lines)]))  # click leaves a paragraph after \b as it is
    return "\n\n".join(paragraphs)
