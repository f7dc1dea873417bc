"""Finding the book that a file belongs to, and the files that make it. Nothing outside its project is read."""

import glob
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize

from merihari.document.blocks import MAX_CHARACTERS, Document, Include, Syntax
from merihari.document.includes import includes
from merihari.errors import MerihariError
from merihari.messages import _, translatable
from merihari.syntaxes import FALLBACK, syntax_of
from merihari.syntaxes.chapter_lists import CHAPTER_LISTS
from merihari.workspace.configuration import absolute
from merihari.workspace.git import repository_of
from merihari.workspace.shelf import Contents, Entry, Shelf, Skipped, Text

_MAX_BOOK_CHARACTERS = 2 * MAX_CHARACTERS
_DEEPEST = 20  # files within files

_MISSING = translatable("{name} was not found, so it was skipped.")
_OUTSIDE = translatable("{name} lies outside the project, so it was not read.")
_CYCLE = translatable("{name} includes itself, so it was read once.")
_UNFOLLOWED = translatable("{name} was skipped, since only part of it is included or its name has to be worked out.")
_UNREAD = translatable("{name} was skipped, since Merihari does not read its format.")
_TOO_LONG = translatable("{name} and what follows were skipped, since a book has at most {limit:,} characters.")


class Finder:
    """One look at the disk: it remembers what it saw there, so make another once files may have changed."""

    def __init__(
        self,
        shelf: Shelf,
        is_excluded: Callable[[Path], bool],
        workspace: Path | None = None,
        unsaved: Mapping[Path, Text] = {},
    ) -> None:
        self.shelf, self.is_excluded, self.unsaved = shelf, is_excluded, unsaved
        self._workspace = workspace
        self._books: dict[Path, tuple[Contents, set[Path]] | None] = {}
        self._mains: dict[tuple[Path, Sequence[str]], list[Path]] = {}
        self._projects: dict[Path, Path | None] = {}

    def contents_with(self, path: Path, syntax: Syntax) -> Contents | None:
        """Of the largest book that holds this file, whose main file is beside or above it. It may be the main file."""
        if not syntax.include_words and not syntax.main_files and path.name not in CHAPTER_LISTS:
            return None
        path, real = absolute(path), _real(path)
        books = [self._book(path, syntax)]
        with suppress(MerihariError):
            if syntax.main_files and not syntax.is_never_included(self.shelf.text(real, syntax, self.unsaved).source):
                mains = self._mains_from(path.parent, syntax.main_files)
                books += (self._book(main, _syntax_within(main, path, syntax) or FALLBACK) for main in mains)
        holding = [book for book in books if book and real in book[1]]
        return max(holding, key=lambda book: len(book[1]))[0] if holding else None

    def _project_of(self, folder: Path) -> Path | None:
        if folder not in self._projects:
            workspace = self._workspace if self._workspace and folder.is_relative_to(self._workspace) else None
            self._projects[folder] = repository_of(folder) or workspace
        return self._projects[folder]

    def _mains_from(self, folder: Path, patterns: Sequence[str]) -> list[Path]:
        if (folder, patterns) not in self._mains:
            project = self._project_of(folder) or folder
            names = (name for pattern in patterns for name in sorted(glob.glob(pattern, root_dir=folder)))  # noqa: PTH207
            own = [folder / name for name in names if _real(folder / name).is_relative_to(_real(project))]
            self._mains[folder, patterns] = own + (
                self._mains_from(folder.parent, patterns) if folder != project else []
            )
        return self._mains[folder, patterns]

    def _book(self, main: Path, syntax: Syntax) -> tuple[Contents, set[Path]] | None:
        """With the real path of each of its files. None for a file that names no other."""
        if main not in self._books:
            walk = _Walk(self, main.parent, _real(self._project_of(main.parent) or main.parent))
            entry = walk.entry(main, _real(main), syntax, ())
            contents = Contents(entry, tuple(walk.skipped.values()), walk.lacks_files)
            self._books[main] = (contents, walk.seen) if entry.children or walk.skipped or walk.lacks_files else None
        return self._books[main]


class _Walk:
    """Follows one main file's includes."""

    def __init__(self, finder: Finder, folder: Path, project: Path) -> None:
        self._finder, self._folder, self._project = finder, folder, project
        self._characters = 0
        self.seen: set[Path] = set()
        self.skipped: dict[str, Skipped] = {}
        self.lacks_files = False

    def entry(self, path: Path, real: Path, syntax: Syntax, above: tuple[Path, ...]) -> Entry:
        self.seen.add(real)
        is_list, children = path.name in CHAPTER_LISTS, []
        if self._finder.is_excluded(path):
            self.lacks_files |= bool(above)
            return Entry(path, real, None)
        source, named = self._named_by(path, real, syntax)
        self._characters += len(source)
        lines = Document(source, syntax, (), "")
        for include in named:
            for file, why in self._files(path, include):
                child = None if why else self._child(file, include, path, syntax, (*above, real))
                if isinstance(child, Entry):
                    children.append(child)
                elif reason := why or child:
                    self._skip(path, lines.line_at(include.span[0]), include, reason)
        return Entry(path, real, None if is_list else syntax, tuple(children))

    def _named_by(self, path: Path, real: Path, syntax: Syntax) -> tuple[str, Sequence[Include]]:
        def read_beside(name: str) -> str:
            beside = _real(path.with_name(name))
            return read(beside).source if beside.is_relative_to(self._project) and _is_file(beside) else ""

        def read(file: Path) -> Text:
            return self._finder.shelf.text(file, syntax, self._finder.unsaved)

        if not _is_file(real) and real not in self._finder.unsaved:
            return "", ()
        try:
            text = read(real)
            if path.name in CHAPTER_LISTS:
                return text.source, list(CHAPTER_LISTS[path.name](text.source, read_beside))
            may_include = any(word in text.source for word in syntax.include_words)
            return text.source, includes(text.document()) if may_include else ()
        except MerihariError as error:
            if path.name in CHAPTER_LISTS:  # of any other file, checking it says so
                self.skipped[str(error)] = Skipped(path, (0, 0), 1, str(error))
            return "", ()

    def _files(self, parent: Path, include: Include) -> Iterator[tuple[Path, str | None]]:
        """Each with why it cannot be read, if it cannot."""
        places = [(self._folder, name) for name in include.from_main] + [
            (parent.parent, name) for name in include.from_here
        ]
        # macOS stores が as か and a mark, and finds it either way.
        spellings = (
            (folder, each) for folder, name in places for each in dict.fromkeys((name, normalize("NFD", name)))
        )
        paths = [folder / name for folder, name in spellings if "\0" not in name]
        inside = [path for path in paths if _real(path).is_relative_to(self._project)]
        if include.is_pattern and inside:
            found = (folder / each for folder, name in places for each in glob.glob(name, root_dir=folder))  # noqa: PTH207
            pages = {path for path in found if syntax_of(path) and _is_file(path) and path != parent}
            yield from (
                (path, None if _real(path).is_relative_to(self._project) else _OUTSIDE) for path in sorted(pages)
            )
        elif file := next((path for path in inside if _is_file(path) or _real(path) in self._finder.unsaved), None):
            yield file, None
        else:
            yield parent, _UNFOLLOWED if not paths else _MISSING if paths[0] in inside else _OUTSIDE

    def _child(
        self, file: Path, include: Include, parent: Path, syntax: Syntax, above: tuple[Path, ...]
    ) -> Entry | str | None:
        """Or else why it is skipped. None where that is no news."""
        real, own_syntax = _real(file), _syntax_within(file, parent, syntax)
        if real in above or len(above) > _DEEPEST:
            return None if include.is_pattern else _CYCLE
        if real in self.seen:
            return None
        if self._characters > _MAX_BOOK_CHARACTERS:
            return _TOO_LONG
        if own_syntax is None:  # data, a drawing or a bibliography
            self.lacks_files = True
            return _UNREAD if include.is_page else None
        path = absolute(file) if _real(absolute(file)) == real else real  # `..` may follow a symlink
        return self.entry(path, real, own_syntax, above)._replace(
            offset=include.span[0],
            level_offset=include.level_offset,
            is_page=include.is_page,
            may_be_hidden=include.may_be_hidden,
        )

    def _skip(self, parent: Path, line: int, include: Include, why: str) -> None:
        self.lacks_files |= why != _CYCLE and not (include.is_optional and why == _MISSING)
        if not include.is_optional or why == _OUTSIDE:
            reason = _(why).format(name=include.name, limit=_MAX_BOOK_CHARACTERS)
            self.skipped.setdefault(why if why == _TOO_LONG else reason, Skipped(parent, include.span, line, reason))


def _syntax_within(path: Path, other: Path, syntax: Syntax) -> Syntax | None:
    """How to read a file of the same book as `other`, which is read with `syntax`."""
    own = syntax if path.suffix == other.suffix else syntax_of(path)
    return own if own and own.is_text and own is not FALLBACK else None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path's raises on a name that is too long)
