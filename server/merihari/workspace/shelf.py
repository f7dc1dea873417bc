"""The files of books, each read once for as long as it stays the same, and the books that they make."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from merihari.document.blocks import Document, Syntax
from merihari.document.book import Book, Chapter, Stretch
from merihari.document.cache import Caches
from merihari.errors import MerihariError
from merihari.workspace.files import read_file


class Text(Protocol):
    """A file's text, as it was saved or as an editor has it."""

    source: str
    syntax: Syntax

    def document(self) -> Document: ...


class Entry(NamedTuple):
    """One file of a book."""

    path: Path
    real: Path  # past any symlink
    syntax: Syntax | None  # None for a list of chapters, and for a file that is excluded
    children: tuple["Entry", ...] = ()
    offset: int = 0  # where its parent names it
    level_offset: int = 0
    is_page: bool = False
    may_be_hidden: bool = False

    def walk(self) -> Iterator["Entry"]:
        yield self
        for child in self.children:
            yield from child.walk()


class Skipped(NamedTuple):
    """A file that another names, and that is not read."""

    named_in: Path
    span: tuple[int, int]
    line: int
    reason: str


class Contents(NamedTuple):
    """Which files make a book. It holds no text, so it is cheap to send to another process."""

    main: Entry
    skipped: tuple[Skipped, ...]
    lacks_files: bool


class _SavedText:
    def __init__(self, source: str, syntax: Syntax, state: object) -> None:
        self.source, self.syntax, self.state = source, syntax, state
        self._document: Document | None = None

    def document(self) -> Document:
        if self._document is None:
            with Caches().in_use():
                self._document = self.syntax.read(self.source)
        return self._document


class Shelf:
    """`unsaved` are the texts that an editor has open, by their real paths. They stand in for those on disk."""

    def __init__(self) -> None:
        self._texts: dict[Path, _SavedText] = {}
        self._books: dict[Path, Book] = {}
        self._used: set[Path] = set()

    def text(self, real: Path, syntax: Syntax, unsaved: Mapping[Path, Text]) -> Text:
        """Raises MerihariError if it cannot be read."""
        self._used.add(real)
        if real in unsaved:
            return unsaved[real]
        state = None
        with suppress(OSError):  # reading it will say why
            status = os.stat(real)  # noqa: PTH116 (Path's takes twice as long, for each chapter on each edit)
            state = status.st_mtime_ns, status.st_size, status.st_ino
        kept = self._texts.get(real)
        if kept is None or kept.state != state or kept.syntax.name != syntax.name:
            kept = self._texts[real] = _SavedText(read_file(real).text, syntax, state)
        return kept

    def book(self, contents: Contents, unsaved: Mapping[Path, Text] = {}) -> Book | None:
        """The same one until a chapter changes, so that what rules have found in it is kept. None if it is empty."""
        main, chapters, lacks_files = contents.main, {}, contents.lacks_files
        self._used.add(main.real)
        folder = os.path.join(main.path.parent, "")  # noqa: PTH118 (with its last slash)
        for entry in main.walk():
            if entry.syntax:
                name = str(entry.path).removeprefix(folder).replace(os.sep, "/")
                with suppress(MerihariError):  # checking the file itself says why
                    document = self.text(entry.real, entry.syntax, unsaved).document()
                    if not document.is_garbled:
                        chapters[entry.path] = Chapter(entry.path, name, document)
                lacks_files |= entry.path not in chapters
        stretches, kept = list(_stretches(main, chapters, 0)), self._books.get(main.real)
        if not stretches:
            return None
        # What seems to be the main file may be a chapter of one that was not found.
        is_whole = not lacks_files and (main.path not in chapters or chapters[main.path].document.opens_a_work)
        if not kept or (kept.stretches, kept.is_whole) != (stretches, is_whole):
            caches = kept.caches if kept else Caches()
            caches.start_version()
            kept = self._books[main.real] = Book.of(stretches, is_whole, caches)
        return kept

    def drop_unused(self) -> None:
        """Let go of all that has not been asked for since the last call."""
        used, self._used = self._used, set()
        self._texts = {path: text for path, text in self._texts.copy().items() if path in used}
        self._books = {path: book for path, book in self._books.copy().items() if path in used}


def _stretches(entry: Entry, chapters: Mapping[Path, Chapter], level_offset: int) -> Iterable[Stretch]:
    """An included file follows the block that names it."""
    chapter, start, opens_page = chapters.get(entry.path), 0, entry.is_page
    for child in (*entry.children, None):
        if chapter:
            stop = chapter.document.block_at(child.offset) + 1 if child else len(chapter.document.blocks)
            if start < stop:
                yield Stretch(chapter, range(start, stop), level_offset, opens_page)
                start = stop
        if child:
            yield from _stretches(child, chapters, level_offset + child.level_offset)
            opens_page = child.is_page
