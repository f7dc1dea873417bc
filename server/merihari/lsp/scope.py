"""Which of an editor's documents are prose, and where they live."""

from collections.abc import Iterable
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from pygls.uris import to_fs_path

from merihari.document.blocks import Syntax
from merihari.syntaxes import syntax_in_editor

# Old revisions and logs. A finding there would double the real one, and could not be fixed.
_READ_ONLY_SCHEMES = frozenset(
    {"git", "gitlens", "gitfs", "fugitive", "diffview", "review", "pr", "svn", "hg", "output", "vscode-local-history"}
)


def syntax_for(uri: str, language_id: str) -> Syntax | None:
    """None for a document that Merihari leaves alone."""
    parts = urlsplit(uri)
    return (
        None
        if parts.scheme in _READ_ONLY_SCHEMES
        else syntax_in_editor(PurePosixPath(unquote(parts.path)), language_id)
    )


def path_of(uri: str) -> Path | None:
    """A cell belongs to its notebook's file. An unsaved document has no path."""
    return path if (path := folder_at(uri)) and path.name else None


def folder_at(uri: str) -> Path | None:
    """It may be the root of a drive or a share, which has no name."""
    parts = urlsplit(uri)
    if parts.scheme == "vscode-notebook-cell":
        parts = parts._replace(scheme="file", netloc="")
    # pygls would take what follows a semicolon for a parameter.
    name = to_fs_path(parts.geturl().replace(";", "%3B"))
    if name and name.endswith(":"):  # C: alone would mean that drive's current folder
        name += "/"
    return Path(name) if name and Path(name).is_absolute() else None


def folder_of(path: Path | None, folders: Iterable[Path]) -> Path | None:
    """The innermost workspace folder that holds `path`. An unsaved document belongs to the first."""
    if path is None:
        return next(iter(folders), None)
    return max(filter(path.is_relative_to, folders), key=lambda folder: len(folder.parts), default=None)
