"""The swaps as a patch to each file's own bytes, whatever its encoding and line ends."""

import io
import os
import re
import sys
from collections.abc import Iterator
from itertools import groupby, zip_longest

from click import style

from merihari.cli.run import Run
from merihari.cli.terminal import emit, say, visible_lines
from merihari.text.edits import apply, swap

_CONTEXT = 3
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def write_diff(run: Run) -> None:
    for checked in run:
        edits = [edit for finding in checked.findings for edit in swap(checked.document, finding.block)]
        if not edits:
            continue
        path, saved = checked.source.from_here(), checked.saved
        name = os.fsencode(path.relative_to(path.anchor).as_posix())
        if sys.stdout.isatty():
            # A person reads this one, so it is decoded, and nothing in it may act on the terminal.
            patch = b"".join(_patch(name, saved.text.encode(), apply(saved.text, edits).encode()))
            for line in visible_lines(patch.decode(errors="surrogateescape").removesuffix("\n")):
                say(style(line, fg=_COLOURS.get(line[:1])))
        else:
            emit(b"".join(_patch(name, saved.data, saved.edited(edits))))


def _patch(name: bytes, old: bytes, new: bytes) -> Iterator[bytes]:
    """A swap shifts no line around it, so lines are compared in place. difflib's search is quadratic on a book."""
    # Lines end at LF alone, as they do for git and patch.
    rows = list(zip_longest(io.BytesIO(old), io.BytesIO(new), fillvalue=b""))
    changed = (index for index, (before, after) in enumerate(rows) if before != after)
    shown = {near for index in changed for near in range(index - _CONTEXT, index + _CONTEXT + 1)}
    if shown:
        yield b"--- %s\n+++ %s\n" % (_label(b"a/" + name), _label(b"b/" + name))
    for is_hunk, group in groupby(range(len(rows)), shown.__contains__):
        if is_hunk:
            indexes = list(group)
            yield from _hunk(indexes[0] + 1, [rows[index] for index in indexes])


def _hunk(start: int, rows: list[tuple[bytes, bytes]]) -> Iterator[bytes]:
    old_count, new_count = (sum(map(bool, side)) for side in zip(*rows, strict=True))
    yield b"@@ -%d,%d +%d,%d @@\n" % (start, old_count, start, new_count)
    for same, run in groupby(rows, lambda row: row[0] == row[1]):
        old, new = zip(*run, strict=True)
        for sign, lines in [(b" ", old)] if same else [(b"-", old), (b"+", new)]:
            for line in filter(None, lines):
                yield sign + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def _label(name: bytes) -> bytes:
    """Quoted as in C if it holds a space or a control, which both git and patch understand."""
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%s"' % escaped if escaped != name or b" " in name else name
