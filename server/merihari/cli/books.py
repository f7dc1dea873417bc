"""The documents that the paths of a command line stand for: files, those in folders, and the chapters of books."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from merihari.cli.folders import expand
from merihari.cli.sources import Source
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.settings import Settings
from merihari.syntaxes.chapter_lists import CHAPTER_LISTS
from merihari.workspace.configuration import absolute, find_settings, is_excluded
from merihari.workspace.contents import Finder
from merihari.workspace.manuscripts import is_manuscript
from merihari.workspace.shelf import Contents, Entry, Shelf


class Gathered(NamedTuple):
    sources: list[Source]  # each once, and a book's in reading order
    unread: list[str]  # manuscripts in a folder that no syntax reads
    skipped: list[tuple[Source, str]]  # a file, and what it names that is not read


def gather(
    paths: Sequence[str],
    syntax: str | None,
    overrides: Mapping[str, object],
    unreadable: Callable[[OSError], None],
    is_for_others: bool = False,
) -> Gathered:
    """A named file brings in those that it includes. If the text `is_for_others`, it brings in no hidden one."""
    names, unread = expand(paths, unreadable, also=CHAPTER_LISTS)
    named = set(paths)
    given = {Path(os.path.realpath(name)): Source(name, syntax, is_named=name in named) for name in names}
    finder = Finder(Shelf(), _exclusion(overrides))
    found = {
        real: contents
        for real, source in given.items()
        if not source.is_stream() and (contents := finder.contents_with(source.path, source.syntax))
    }
    # A chapter may not have found the main file that is named beside it, so the largest books take theirs first.
    books = sorted({id(each): each for each in found.values()}.values(), key=lambda each: -len([*each.main.walk()]))
    taken: set[Path] = set()
    by_first: dict[Path, list[Source]] = {}
    gathered, order = Gathered([], unread, []), {real: at for at, real in enumerate(given)}
    for contents in books:
        if own := [entry.real for entry in contents.main.walk() if entry.real in given and entry.real not in taken]:
            book = _Book(contents, given, given[own[0]], is_for_others)
            members = [pair for pair in book.members(contents.main, False) if pair[0].real not in taken]
            taken.update(entry.real for entry, _source in members)
            by_first[min(own, key=order.__getitem__)] = [each for _entry, each in members if _is_checked(each)]
            gathered.skipped.extend(book.skipped({entry.path: source for entry, source in members}))
    for real, source in given.items():
        is_alone = real not in taken and (source.is_named or _is_checked(source))
        gathered.sources.extend(by_first.get(real, [source] if is_alone else []))
    return gathered


class _Book:
    def __init__(self, contents: Contents, given: Mapping[Path, Source], first: Source, is_for_others: bool) -> None:
        self._contents, self._given, self._first, self._is_for_others = contents, given, first, is_for_others
        self._hidden: list[tuple[Source, str]] = []

    def members(self, entry: Entry, is_included: bool) -> Iterator[tuple[Entry, Source]]:
        """The files that were given, and those that they include."""
        source = self._given.get(entry.real)
        if not source and is_included:
            syntax = entry.syntax.name if entry.syntax else None
            source = Source(self._first.name_for(entry.path), syntax, is_named=False)
            if entry.may_be_hidden and self._is_for_others:
                reason = _("It is included where readers may not see it, so it was left out. Name it to have it read.")
                self._hidden.append((source, reason))
                source = None
        if source:
            yield entry, source.in_book(self._contents, entry.path)
        for child in entry.children:
            yield from self.members(child, source is not None)

    def skipped(self, sources: Mapping[Path, Source]) -> Iterator[tuple[Source, str]]:
        yield from self._hidden
        for named_in, _span, line, reason in self._contents.skipped:
            if named_in in sources:
                yield sources[named_in], f"{_('line {line}').format(line=line)}: {reason}"


def _is_checked(source: Source) -> bool:
    return source.path.name not in CHAPTER_LISTS or is_manuscript(source.path)


def _exclusion(overrides: Mapping[str, object]) -> Callable[[Path], bool]:
    @cache
    def settings_in(folder: Path) -> Settings | None:
        try:
            return find_settings(folder, overrides)
        except MerihariError:
            return None  # checking the file says why

    return lambda path: not (settings := settings_in(absolute(path).parent)) or is_excluded(path, settings)
