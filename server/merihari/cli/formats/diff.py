"""The preferred fixes as a patch to each file's own bytes, whatever its encoding and line ends."""

import io
import os
import re
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from click import style

from merihari.cli.results import CheckRun
from merihari.cli.terminal import emit, say, visible_lines
from merihari.rules.overlaps import FixSet
from merihari.workspace.files import SavedText, Splice

_CONTEXT = 3
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def write_diff(run: CheckRun) -> None:
    for result in run:
        fixes = (finding.preferred_fix for finding in result.findings)
        edits = FixSet(filter(None, fixes)).edits
        if not edits:
            continue
        path, saved = result.source.from_here(), result.saved
        name = os.fsencode(path.relative_to(path.anchor).as_posix())
        if sys.stdout.isatty():
            # A person reads this one, so it is decoded, and nothing in it may act on the terminal.
            shown = SavedText(saved.name, saved.text.encode(), "utf_8", saved.text)
            patch = b"".join(_patch(name, shown.data, shown.splices(edits)))
            for line in visible_lines(patch.decode(errors="surrogateescape").removesuffix("\n")):
                say(style(line, fg=_COLOURS.get(line[:1])))
        else:
            emit(b"".join(_patch(name, saved.data, saved.splices(edits))))


def _patch(name: bytes, old: bytes, splices: Sequence[Splice]) -> Iterator[bytes]:
    rows = list(_rows(old, splices))
    changed = (index for index, (sign, _) in enumerate(rows) if sign != b" ")
    shown = {near for index in changed for near in range(index - _CONTEXT, index + _CONTEXT + 1)}
    if shown:
        yield b"--- %s\n+++ %s\n" % (_label(b"a/" + name), _label(b"b/" + name))
    old_line = new_line = 1
    for is_hunk, group in groupby(range(len(rows)), shown.__contains__):
        hunk = [rows[index] for index in group]
        old_count, new_count = (sum(sign != other for sign, _ in hunk) for other in (b"+", b"-"))
        if is_hunk:
            yield b"@@ -%d,%d +%d,%d @@\n" % (old_line, old_count, new_line, new_count)
            for sign, line in hunk:
                yield sign + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")
        old_line, new_line = old_line + old_count, new_line + new_count


def _rows(old: bytes, splices: Sequence[Splice]) -> Iterator[tuple[bytes, bytes]]:
    """Every line with its sign. The edits say which lines change, where difflib's search is quadratic on a book."""
    # Lines end at LF alone, as they do for git and patch.
    lines = io.BytesIO(old).readlines()
    starts = list(accumulate(map(len, lines[:-1]), initial=0))
    changes: list[tuple[int, int, list[Splice]]] = []
    for splice in splices:
        first, stop = bisect_right(starts, splice[0]) - 1, bisect_right(starts, splice[1])
        first, _, earlier = changes.pop() if changes and first < changes[-1][1] else (first, stop, [])
        earlier.append(splice)
        changes.append((first, stop, earlier))
    done = 0
    for first, stop, own in changes:
        pieces, position = [], starts[first]
        for start, end, text in own:
            pieces += [old[position:start], text]
            position = end
        new = b"".join([*pieces, old[position : starts[stop - 1] + len(lines[stop - 1])]])
        yield from ((b" ", line) for line in lines[done:first])
        yield from ((b"-", line) for line in lines[first:stop])
        yield from ((b"+", line) for line in io.BytesIO(new))
        done = stop
    yield from ((b" ", line) for line in lines[done:])


def _label(name: bytes) -> bytes:
    """Quoted as in C if it holds a space or a control, which both git and patch understand."""
    escaped = re.sub(rb'[\x00-\x1f\x7f"\\]', lambda match: b"\\%03o" % match[0][0], name)
    return b'"%s"' % escaped if escaped != name or b" " in name else name
