"""Reading a folder of manuscripts, and planting swaps in them."""

from pathlib import Path

from merihari.document.blocks import Document
from merihari.document.edits import Edit
from merihari.document.moves import reorder_units
from merihari.document.units import Unit
from merihari.errors import RefusedError
from merihari.syntaxes import FALLBACK, syntax_of
from merihari.workspace.files import read_file


def manuscripts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if syntax_of(path))


def read_manuscript(path: Path) -> Document:
    return (syntax_of(path) or FALLBACK).read(read_file(path).text)


def swap(document: Document, index: int) -> tuple[Edit, ...]:
    """Exchange two blocks. There are no edits if that is unsafe."""
    try:
        return reorder_units(document, [Unit(at, at, document.blocks[at].span) for at in (index, index + 1)], (1, 0))
    except RefusedError:
        return ()
