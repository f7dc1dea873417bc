"""Paragraph order and emphasis for Japanese prose. Only `analyze` and what it returns are public."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from merihari.scores import Analysis

__all__ = ["analyze"]
__version__ = "0.1.0"


def analyze(text: str, *, syntax: str = "markdown") -> "Analysis":
    """What `merihari score` prints for a file that holds `text`, at default settings. `syntax` is as for --syntax."""
    # Imported here so that `merihari --help` does not wait for numpy and Sudachi.
    from merihari.analysis import OpenDocument
    from merihari.syntaxes import SYNTAXES

    if syntax not in SYNTAXES:
        raise ValueError(f"syntax must be one of {', '.join(SYNTAXES)}, not {syntax!r}")
    return OpenDocument(text, SYNTAXES[syntax]).current.score()
