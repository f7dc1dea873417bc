"""A document named on the command line: a file, or `-` for standard input."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from merihari.analysis import OpenDocument, Setup, Version
from merihari.cli.terminal import complain
from merihari.document.blocks import Document, Syntax
from merihari.document.coverage import unread
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.syntaxes import DEFAULT, SYNTAXES, syntax_for
from merihari.syntaxes.unread import unread_format
from merihari.workspace.configuration import absolute
from merihari.workspace.files import SavedText, from_folder, read_stream
from merihari.workspace.manuscripts import read_manuscript
from merihari.workspace.shelf import Contents, Shelf

STDIN = "-"

_SHELF = Shelf()  # a book is read once, however many of its chapters are checked


@dataclass(frozen=True)
class Source:
    name: str  # as the user gave it
    syntax_name: str | None = None  # from --syntax
    is_named: bool = True  # or else a folder or a book brought it in
    contents: Contents | None = None  # of its book
    path_in_book: Path = Path()

    @property
    def path(self) -> Path:
        """Standard input counts as a file in the current folder, for settings and dismissals."""
        return Path(self.name)

    @property
    def syntax(self) -> Syntax:
        chosen = SYNTAXES[self.syntax_name] if self.syntax_name else None
        return (chosen or DEFAULT) if self.name == STDIN else syntax_for(self.path, chosen)

    def in_book(self, contents: Contents, path: Path) -> "Source":
        return replace(self, contents=contents, path_in_book=path)

    def as_chapter(self, version: Version) -> Version:
        book = _SHELF.book(self.contents) if self.contents else None
        _SHELF.drop_unused()
        return version.within(book, self.path_in_book)

    def name_for(self, path: Path) -> str:
        """Another file of its book, named in the same manner."""
        if not self.path.is_absolute():
            with suppress(ValueError):  # on another drive
                return os.path.relpath(path)
        return str(absolute(path))

    def why_not_read(self) -> str | None:
        """It is checked all the same, as plain text."""
        if self.syntax_name or not self.syntax.is_text or not (name := unread_format(self.path)):
            return None
        refusal = _("{path}: Merihari does not read {format}, so it will not edit this file; --syntax overrides that")
        return refusal.format(path=self.name, format=name)

    def why_not_editable(self) -> str | None:
        if self.syntax.is_text:
            return self.why_not_read()
        refusal = _("{path}: Merihari never changes a Word document; `merihari annotate` writes a reviewed copy")
        return refusal.format(path=self.name)

    def from_here(self) -> Path:
        """The file itself, past any symlink: relative to the current folder if it lies inside, else absolute."""
        return from_folder(Path(os.path.realpath(self.name)), Path.cwd().resolve())

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0  # reading it will say why

    def is_stream(self) -> bool:
        """Only this process can read it: standard input, or a shell's `<(command)`."""
        return self.name == STDIN or self.name.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/fd/"))

    def open(self, setup: Setup | None = None) -> tuple[SavedText, Version]:
        piped = self.name == STDIN
        if piped and sys.stdin is None:
            raise MerihariError(_("-: standard input is closed"))
        saved = read_stream(sys.stdin.buffer, STDIN) if piped else read_manuscript(self.path, self.syntax)
        return saved, self.version_of(saved.text, setup)

    def warn_of_unread_text(self, document: Document) -> None:
        if (found := unread(document)) and found.offset is not None:
            complain(f"{self.name}: {found.reason}")

    def version_of(self, text: str, setup: Setup | None) -> Version:
        version = OpenDocument(text, self.syntax, setup).current
        try:
            if version.document().is_garbled:
                raise MerihariError(
                    _(
                        "the text is garbled, or in ISO-2022-JP or another encoding that is not read; "
                        "open the original in its own encoding and save it as UTF-8"
                    )
                )
        except MerihariError as error:
            raise MerihariError(f"{self.name}: {error}") from error
        return version
