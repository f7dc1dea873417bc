"""Documents on disk."""

from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from merihari.errors import MerihariError
from merihari.text.document import Syntax

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdx"})
DOCUMENT_SUFFIXES = MARKDOWN_SUFFIXES | {".txt"}


@dataclass(frozen=True)
class SavedText:
    data: bytes
    encoding: str
    text: str  # line ends untouched, without a BOM


def syntax_of(path: Path) -> Syntax:
    return "markdown" if path.suffix.lower() in MARKDOWN_SUFFIXES else "plain"


def decode(data: bytes, name: str) -> SavedText:
    # `chunk_size=0` switches off the heuristics, which refuse good Shift_JIS and garble short UTF-8.
    encodings = ["utf_8", "cp932", "euc_jp", "utf_16"]
    match = from_bytes(data, cp_isolation=encodings, steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None:
        raise MerihariError(f"{name}: not text in UTF-8, Shift_JIS, EUC-JP or UTF-16")
    return SavedText(data, match.encoding, str(match))


def read_file(path: Path) -> SavedText:
    try:
        return decode(path.read_bytes(), str(path))
    except OSError as error:
        raise MerihariError(f"{path}: {error.strerror}") from error
