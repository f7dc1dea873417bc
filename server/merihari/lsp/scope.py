"""Which of an editor's documents are prose, and where they live."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from pygls.uris import to_fs_path

from merihari.files import MARKDOWN_SUFFIXES
from merihari.text.document import Syntax

# Old revisions and logs. A finding there would double the real one, and could not be fixed.
_READ_ONLY_SCHEMES = frozenset(
    {"git", "gitlens", "gitfs", "fugitive", "diffview", "review", "pr", "svn", "hg", "output", "vscode-local-history"}
)
_MARKDOWN_LANGUAGES = frozenset({"markdown", "mdx", "markdown.mdx", "gfm"})
_PLAIN_LANGUAGES = frozenset({"plaintext", "text", "txt", ""})


def syntax_for(uri: str, language: str) -> Syntax | None:
    """None for a document that Merihari leaves alone."""
    parts = urlsplit(uri)
    suffix = PurePosixPath(unquote(parts.path)).suffix.lower()
    if parts.scheme in _READ_ONLY_SCHEMES:
        return None
    if language in _MARKDOWN_LANGUAGES or suffix in MARKDOWN_SUFFIXES:
        return "markdown"
    # Editors call any file that they do not know plain text: a log, subtitles, a table.
    if language == "novel" or (language in _PLAIN_LANGUAGES and suffix in ("", ".txt", ".text")):
        return "plain"
    return None


def path_of(uri: str) -> Path | None:
    """A cell belongs to its notebook's file. An unsaved document has no path."""
    parts = urlsplit(uri)
    if parts.scheme == "vscode-notebook-cell":
        parts = parts._replace(scheme="file", netloc="")
    # pygls would take what follows a semicolon for a parameter.
    name = to_fs_path(parts.geturl().replace(";", "%3B"))
    return Path(name) if name and Path(name).is_absolute() and Path(name).name else None


def folder_of(path: Path | None, folders: Iterable[Path]) -> Path | None:
    """The innermost workspace folder that holds `path`. An unsaved document belongs to the first."""
    if path is None:
        return next(iter(folders), None)
    return max(filter(path.is_relative_to, folders), key=lambda folder: len(folder.parts), default=None)
