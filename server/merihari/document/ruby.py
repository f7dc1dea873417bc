"""The readings of a run's ruby. Prose holds only the bases, so they are looked up in the source when wanted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from merihari.document.prose import Mark, Prose
from merihari.patterns import lazy_regex

# In every dialect the reading is the first text after its base.
_READING = lazy_regex(r"(?><rp>.{0,3}?</rp>|<[^<>]{1,20}>|[^\w・]){0,8}+([^《》（）(){}\[\]<>\n]{1,60})")


class Ruby(NamedTuple):
    start: int  # of its base, in the run's text
    end: int
    reading: str


def rubies(prose: Prose, source: str, base: int) -> Iterator[Ruby]:
    """`base` is where the run's block starts in `source`."""
    is_base = np.append(prose.marks & Mark.RUBY.value, 0) > 0
    start = None
    for index in np.flatnonzero(is_base).tolist():
        start = index if start is None else start
        if not is_base[index + 1] or prose.ends[index] < prose.starts[index + 1]:
            stop = base + int(prose.starts[index + 1]) if index + 1 < len(prose.text) else len(source)
            if reading := _READING.match(source, base + int(prose.ends[index]), stop):
                yield Ruby(start, index + 1, reading[1].replace("|", "").strip())
            start = None
