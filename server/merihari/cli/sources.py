"""A document named on the command line: a file, or `-` for standard input."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from merihari.errors import MerihariError
from merihari.files import SavedText, read_file, read_stream, syntax_of
from merihari.text.document import Document, Syntax
from merihari.text.reader import read

STDIN = "-"


@dataclass(frozen=True)
class Source:
    name: str  # as the user gave it
    syntax: Syntax | None = None

    @property
    def path(self) -> Path:
        """Standard input counts as a file in the current folder, for settings and dismissals."""
        return Path(self.name)

    def from_here(self) -> Path:
        """The file itself, past any symlink: relative to the current folder if it lies inside, else absolute."""
        real, here = Path(os.path.realpath(self.name)), Path.cwd().resolve()
        return real.relative_to(here) if real.is_relative_to(here) else real

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0  # reading it will say why

    def is_stream(self) -> bool:
        """Only this process can read it: standard input, or a shell's `<(command)`."""
        return self.name == STDIN or self.name.startswith(("/dev/stdin", "/dev/fd/", "/proc/self/fd/"))

    def read(self) -> tuple[SavedText, Document]:
        piped = self.name == STDIN
        if piped and sys.stdin is None:
            raise MerihariError("-: standard input is closed")
        saved = read_stream(sys.stdin.buffer, STDIN) if piped else read_file(self.path)
        try:
            return saved, read(saved.text, self.syntax or ("markdown" if piped else syntax_of(self.path)))
        except MerihariError as error:
            raise MerihariError(f"{self.name}: {error}") from error
