"""A manuscript on disk as the source that its syntax reads: its own text, or else a transcript."""

from pathlib import Path, PurePath

from merihari.document.blocks import Syntax
from merihari.syntaxes import syntax_of
from merihari.workspace.files import SavedText, read_file


def is_manuscript(path: PurePath) -> bool:
    return bool(syntax_of(path)) and not is_lock_file(path)


def is_lock_file(path: PurePath) -> bool:
    """A word processor keeps one beside each document that it has open."""
    return path.name.startswith("~$")


def read_manuscript(path: Path, syntax: Syntax) -> SavedText:
    if transcribed := syntax.transcribe(path):
        # Without the file's bytes, `save_edits` can never take it for the file.
        return SavedText(str(path), b"", "utf_8", transcribed.text)
    return read_file(path)
