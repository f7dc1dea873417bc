"""Repositories, and what git ignores in them. Its files are read here, since the standalone program needs no git."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from merihari.workspace.configuration import absolute, composed, ignore_patterns
from merihari.workspace.files import from_folder

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class IgnoreFile(NamedTuple):
    root: Path  # where its patterns start from
    patterns: "GitIgnoreSpec"

    @classmethod
    def read(cls, root: Path, file: Path) -> "IgnoreFile":
        lines, sound = [], []
        with suppress(OSError):
            lines = file.read_text("utf-8-sig", "surrogateescape").split("\n")
        for line in lines:
            with suppress(ValueError):  # git passes over a malformed line too
                ignore_patterns((line,))
                sound.append(line)
        return cls(root, ignore_patterns(tuple(sound)))


def repository_of(path: Path) -> Path | None:
    path = absolute(path)
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def from_repository(path: Path) -> Path:
    """As code hosts name the file, whichever folder this runs in. Outside any repository, from the current folder."""
    real = Path(os.path.realpath(path))
    return from_folder(real, repository_of(real) or Path.cwd().resolve())


def ignore_files_above(path: Path) -> list[IgnoreFile]:
    """Those that may speak of this absolute path, the nearest last."""
    root = repository_of(path)
    if root is None:
        return []
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")  # noqa: PTH111
    folders = (each for each in reversed(path.parents) if each.is_relative_to(root))
    files = [IgnoreFile.read(root, personal), IgnoreFile.read(root, root / ".git/info/exclude")]
    return files + [IgnoreFile.read(folder, folder / ".gitignore") for folder in folders]


def is_matched(path: Path, files: Sequence[IgnoreFile], ending: str = "") -> bool:
    """The nearest file that speaks of the path decides. A folder's `ending` is a slash."""
    for root, patterns in reversed(files):
        if path != root and path.is_relative_to(root):
            verdict = patterns.check_file(composed(path.relative_to(root).as_posix()) + ending).include
            if verdict is not None:
                return verdict
    return False


def is_ignored(file: Path) -> bool:
    """By its absolute path. Where there is a git it is asked too, since its configuration may name further patterns."""
    import subprocess  # not needed at start-up

    files = ignore_files_above(file)
    if is_matched(file, files) or any(is_matched(folder, files, "/") for folder in file.parents):
        return True
    command = ["git", "-C", str(file.parent), "check-ignore", "--no-index", "--quiet", str(file)]
    with suppress(OSError, subprocess.TimeoutExpired):
        asked = subprocess.run(command, input=b"", capture_output=True, timeout=10, check=False)
        return asked.returncode == 0
    return False
