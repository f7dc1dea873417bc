"""An open chapter knows the rest of its book, with the unsaved changes of the other open ones."""

import asyncio
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from merihari.analysis import Version
from merihari.lsp.buffer import Buffer
from merihari.lsp.session import Session
from merihari.workspace.configuration import is_excluded
from merihari.workspace.contents import Finder
from merihari.workspace.shelf import Skipped

InBook = tuple[Version, tuple[Skipped, ...]]  # with what it names that is not read


async def in_their_books(ls: Session, buffers: Sequence[Buffer]) -> list[InBook]:
    """The present version of each, as a chapter of the book that now holds it."""
    versions = {each: each.snapshot.analysis for each in ls.buffers.values() if each.is_file and each.setup}
    asked = [(each.snapshot.analysis, each.path if each in versions else None) for each in buffers]
    folders = [ls.folder_of(path) for _version, path in asked]

    def look() -> list[InBook]:
        unsaved = {Path(os.path.realpath(each.path)): version for each, version in versions.items() if each.path}
        finders, books = {}, {}
        found: list[InBook] = []
        for (version, path), folder in zip(asked, folders, strict=True):
            key = version.setup.settings, folder
            if key not in finders:
                finders[key] = Finder(ls.shelf, partial(is_excluded, settings=key[0]), folder, unsaved)
            if not path or not (contents := finders[key].contents_with(path, version.syntax)):
                found.append((version.within(None, Path()), ()))
                continue
            if id(contents) not in books:
                books[id(contents)] = ls.shelf.book(contents, unsaved)
            real = Path(os.path.realpath(path))
            own = next(entry.path for entry in contents.main.walk() if entry.real == real)
            skipped = tuple(each for each in contents.skipped if each.named_in == own)
            found.append((version.within(books[id(contents)], own), skipped))
        return found

    return await asyncio.to_thread(look)
