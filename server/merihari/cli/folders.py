"""The documents in a folder, without those that git ignores."""

import os
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path

from merihari.cli.sources import STDIN
from merihari.syntaxes.unread import is_unread_manuscript
from merihari.workspace.configuration import absolute
from merihari.workspace.git import IgnoreFile, ignore_files_above, is_matched
from merihari.workspace.manuscripts import is_lock_file, is_manuscript


def expand(
    names: Sequence[str], unreadable: Callable[[OSError], None], also: Container[str] = ()
) -> tuple[list[str], list[str]]:
    """Each file as given and each folder's documents, once. Then the manuscripts that no syntax reads.

    A file with a name in `also` counts as a document.
    """
    found: dict[str, str] = {}
    unread: dict[str, str] = {}
    for name in names:
        is_folder = name != STDIN and os.path.isdir(name)  # noqa: PTH112 (Path's raises on a name that is too long)
        for each in _documents(Path(name), unreadable, also) if is_folder else [name]:
            if is_lock_file(Path(each)):  # a shell's *.docx names it too
                continue
            kept = unread if is_folder and is_unread_manuscript(Path(each)) else found
            kept.setdefault(os.path.realpath(each), each)
    return list(found.values()), [name for real, name in unread.items() if real not in found]


def _documents(top: Path, unreadable: Callable[[OSError], None], also: Container[str]) -> Iterator[str]:
    above = ignore_files_above(absolute(top))
    # Whoever names an ignored folder wants it checked.
    inherited = {top: [] if is_matched(absolute(top), above, "/") else above}
    for name, folders, files in os.walk(top, onerror=unreadable):
        folder, here = Path(name), absolute(Path(name))
        rules = [*inherited.pop(folder), IgnoreFile.read(here, here / ".gitignore")]
        folders[:] = sorted(each for each in folders if not _skipped(here / each, rules, "/"))
        inherited |= {folder / each: rules for each in folders}
        for file in sorted(files):
            path = folder / file
            is_known = is_manuscript(path) or is_unread_manuscript(path) or file in also
            is_document = is_known and not _skipped(here / file, rules)
            # A pipe would block. A broken link is listed, so that it is reported.
            if is_document and (os.path.isfile(path) or not os.path.exists(path)):  # noqa: PTH110, PTH113
                yield str(path)


def _skipped(path: Path, rules: Sequence[IgnoreFile], ending: str = "") -> bool:
    return path.name.startswith(".") or path.name == "node_modules" or is_matched(path, rules, ending)
