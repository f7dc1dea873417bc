"""Paragraph order and emphasis for Japanese prose. Only `analyze` and what it returns are public."""

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from merihari.scores import Analysis

__all__ = ["analyze"]
__version__ = "0.1.0"


def analyze(text: str, *, syntax: Literal["markdown", "plain"] = "markdown") -> "Analysis":
    """What `merihari score` prints for a file that holds `text`, at default settings."""
    # Imported here so that `merihari --help` does not wait for numpy and Sudachi.
    from merihari.analysis import Analyzer
    from merihari.text.reader import read

    if syntax not in ("markdown", "plain"):
        raise ValueError(f"syntax must be 'markdown' or 'plain', not {syntax!r}")
    return Analyzer().score(read(text, syntax))
