"""Reading a folder of manuscripts, as Merihari does."""

from pathlib import Path

from merihari.analysis import OpenDocument, Setup, Version
from merihari.document.blocks import Document
from merihari.syntaxes import FALLBACK, syntax_of
from merihari.workspace.files import read_file


def manuscripts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if (syntax := syntax_of(path)) and syntax.is_text)


def read_manuscript(path: Path) -> Document:
    return (syntax_of(path) or FALLBACK).read(read_file(path).text)


def opened(path: Path, text: str | None = None, setup: Setup | None = None) -> Version:
    """The file, or `text` in its place."""
    source = read_file(path).text if text is None else text
    return OpenDocument(source, syntax_of(path) or FALLBACK, setup).current
