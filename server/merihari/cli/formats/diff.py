"""The swaps as a patch to each file's own bytes, whatever its encoding and line ends."""

import difflib
import io
import os
import re
import sys
from collections.abc import Iterator

from click import style

from merihari.cli.run import Run
from merihari.cli.terminal import emit, say, visible_lines
from merihari.text.edits import apply, swap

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
    # Lines end at LF alone, as they do for git and patch.
    before, after = io.BytesIO(old).readlines(), io.BytesIO(new).readlines()
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, _label(b"a/" + name), _label(b"b/" + name)):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def _label(name: bytes) -> bytes:
    """Quoted as in C if it holds a space or a control, which both git and patch understand."""
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%s"' % escaped if escaped != name or b" " in name else name
