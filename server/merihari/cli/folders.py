"""The documents in a folder, without those that git ignores."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from merihari.cli.sources import STDIN
from merihari.syntaxes.unread import is_unread_manuscript
from merihari.workspace.configuration import absolute, composed
from merihari.workspace.manuscripts import is_lock_file, is_manuscript


class _Rules(NamedTuple):
    root: Path
    patterns: GitIgnoreSpec


def expand(names: Sequence[str], unreadable: Callable[[OSError], None]) -> tuple[list[str], int]:
    """Each file as given and each folder's documents, once. Then how many manuscripts no syntax reads."""
    found: dict[str, str] = {}
    unread: set[str] = set()
    for name in names:
        is_folder = name != STDIN and os.path.isdir(name)  # noqa: PTH112 (Path's raises on a name that is too long)
        for each in _documents(Path(name), unreadable) if is_folder else [name]:
            if is_lock_file(Path(each)):  # a shell's *.docx names it too
                continue
            if is_folder and is_unread_manuscript(Path(each)):
                unread.add(os.path.realpath(each))
            else:
                found.setdefault(os.path.realpath(each), each)
    return list(found.values()), len(unread - found.keys())


def repository_of(path: Path) -> Path | None:
    path = absolute(path)
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def _documents(top: Path, unreadable: Callable[[OSError], None]) -> Iterator[str]:
    # git is not asked, since the standalone program runs where there is none.
    inherited = {top: _rules_above(absolute(top))}
    for name, folders, files in os.walk(top, onerror=unreadable):
        folder, here = Path(name), absolute(Path(name))
        rules = [*inherited.pop(folder), _read(here, here / ".gitignore")]
        folders[:] = sorted(each for each in folders if not _skipped(here / each, rules, "/"))
        inherited |= {folder / each: rules for each in folders}
        for file in sorted(files):
            path = folder / file
            is_document = (is_manuscript(path) or is_unread_manuscript(path)) and not _skipped(here / file, rules)
            # A pipe would block. A broken link is listed, so that it is reported.
            if is_document and (os.path.isfile(path) or not os.path.exists(path)):  # noqa: PTH110, PTH113
                yield str(path)


def _rules_above(folder: Path) -> list[_Rules]:
    root = repository_of(folder)
    if root is None:
        return []
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")  # noqa: PTH111
    rules = [_read(root, personal), _read(root, root / ".git/info/exclude")]
    rules += [_read(each, each / ".gitignore") for each in reversed(folder.parents) if each.is_relative_to(root)]
    # Whoever names an ignored folder wants it checked.
    return [] if folder != root and _ignored(folder, rules, "/") else rules


def _read(root: Path, file: Path) -> _Rules:
    lines, sound = [], []
    with suppress(OSError):
        lines = file.read_text("utf-8-sig", "surrogateescape").split("\n")
    for line in lines:
        with suppress(ValueError):  # git passes over a malformed line too
            GitIgnoreSpec.from_lines([line])
            sound.append(composed(line))
    return _Rules(root, GitIgnoreSpec.from_lines(sound))


def _skipped(path: Path, rules: Sequence[_Rules], ending: str = "") -> bool:
    return path.name.startswith(".") or path.name == "node_modules" or _ignored(path, rules, ending)


def _ignored(path: Path, rules: Sequence[_Rules], ending: str) -> bool:
    """The nearest file that speaks of the path decides. A folder's `ending` is a slash."""
    for root, patterns in reversed(rules):
        verdict = patterns.check_file(composed(path.relative_to(root).as_posix()) + ending).include
        if verdict is not None:
            return verdict
    return False
