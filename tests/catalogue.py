"""The messages that need Japanese.

`python tests/catalogue.py [ENGLISH JAPANESE]...` adds those translations to the .po file, drops the messages that are
no longer used, compiles it, and lists what is still to translate. It also settles a merge conflict in either file.
Name a message of `ngettext` by its singular.
"""

import io
import os
import re
import sys
from pathlib import Path

import click
from babel.messages.extract import extract_from_dir
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from merihari.cli import main
from merihari.cli.help import message_of
from merihari.messages import DOMAIN, LOCALES

PACKAGE = LOCALES.parent
SOURCE = LOCALES / "ja/LC_MESSAGES" / f"{DOMAIN}.po"
COMPILED = SOURCE.with_suffix(".mo")
_CONFLICT = re.compile(r"^<{7} .*?\n(.*?)(?:^\|{7} .*?)?^={7}\n(.*?)^>{7} .*?\n", re.MULTILINE | re.DOTALL)


def commands(command=main, words=()):
    """Every command, with the words that run it."""
    yield words, command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


def used_messages():
    """Each with the place that uses it. One of `ngettext` is a pair.

    The language must be English, so that commands come as they were written.
    """
    found = extract_from_dir(PACKAGE, keywords={"_": None, "translatable": None, "ngettext": (1, 2)})
    used = {message: Path(name).as_posix() for name, _, message, *_ in found}
    for words, command in commands():
        for each in (command, *command.params):
            if getattr(each, "help", None):
                used.setdefault(message_of(each.help), " ".join(["merihari", *words, "--help"]))
    return used


def stored():
    """After a merge conflict, the translations of both sides."""
    text = SOURCE.read_text("utf-8")
    ours, theirs = (read_po(io.StringIO(_CONFLICT.sub(side, text)), abort_invalid=True) for side in (r"\1", r"\2"))
    for entry in theirs:
        if entry.id and japanese_of(entry) and not japanese_of(ours.get(entry.id)):
            ours.delete(entry.id)
            ours[entry.id] = entry
    return ours


def japanese_of(entry):
    """It has no plural."""
    return (entry.string[0] if entry.pluralizable else entry.string) if entry else ""


def is_borrowed(entry):
    """A comment names whose message it is: click's, or the C library's."""
    return bool(entry.user_comments)


def compiled(catalogue):
    write_mo(data := io.BytesIO(), catalogue)
    return data.getvalue()


def update(translations):
    os.environ["LC_ALL"] = "C"
    catalogue, used = stored(), used_messages()
    for entry in list(catalogue):
        if entry.id and entry.id not in used and not is_borrowed(entry):
            catalogue.delete(entry.id)
    for message, place in used.items():
        entry = catalogue.get(message) or catalogue.add(message, ("",) if isinstance(message, tuple) else "")
        entry.auto_comments = [place]
    for english, japanese in translations:
        entry = catalogue.get(english) or sys.exit(f"No code uses {english!r}")
        entry.string = (japanese,) if entry.pluralizable else japanese
    with SOURCE.open("wb") as file:
        write_po(file, catalogue, width=120, sort_output=True)
    COMPILED.write_bytes(compiled(catalogue))
    for entry in catalogue:
        if not japanese_of(entry):
            print(f"To translate: {entry.id!r}")


if __name__ == "__main__":
    update(zip(sys.argv[1::2], sys.argv[2::2], strict=True))
