"""A manuscript on disk as the source that its syntax reads: its own text, or the transcript of a Word document."""

from pathlib import Path, PurePath

from merihari.document.blocks import Syntax
from merihari.syntaxes import FALLBACK, syntax_of
from merihari.syntaxes.word import WORD
from merihari.workspace.files import SavedText, read_file


def is_manuscript(path: PurePath) -> bool:
    return bool(syntax_of(path) or path.suffix.lower() in WORD.suffixes) and not is_lock_file(path)


def is_lock_file(path: PurePath) -> bool:
    """Word keeps one beside each document that it has open."""
    return path.name.startswith("~$")


def syntax_for(path: PurePath, chosen: Syntax | None = None) -> Syntax:
    """No choice makes text of a .docx."""
    suffix = path.suffix.lower()
    if suffix in WORD.suffixes:
        return WORD
    return chosen or syntax_of(path) or (WORD if suffix in WORD.other_suffixes else FALLBACK)


def read_manuscript(path: Path, syntax: Syntax) -> SavedText:
    if syntax.is_text:
        return read_file(path)
    # Imported here to keep python-docx out of every other run's start-up.
    from merihari.syntaxes.word.package import open_word_file
    from merihari.syntaxes.word.transcript import transcribe

    # Without the file's bytes, `save_edits` can never take it for the file.
    return SavedText(str(path), b"", "utf_8", transcribe(open_word_file(path)).text)
