"""A document named on the command line: a file, or `-` for standard input."""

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

    def size(self) -> int:
        try:
            return self.path.stat().st_size
        except OSError:
            return 0  # reading it will say why

    def is_stream(self) -> bool:
        """Only this process can read it: standard input, or a shell's `<(command)`."""
        return self.name == STDIN or self.name.startswith(("/dev/", "/proc/"))

    def read(self) -> tuple[SavedText, Document]:
        piped = self.name == STDIN
        saved = read_stream(sys.stdin.buffer, STDIN) if piped else read_file(self.path)
        try:
            return saved, read(saved.text, self.syntax or ("markdown" if piped else syntax_of(self.path)))
        except MerihariError as error:
            raise MerihariError(f"{self.name}: {error}") from error
