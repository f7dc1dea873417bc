"""The writer's last word: pairs to keep in their order, and phrases not to suggest."""

import json
import os
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from merihari.errors import MerihariError
from merihari.files import read_file, write_atomically
from merihari.text.document import Document

FILE_NAME = ".merihari-dismissals.json"
VERSION = 1

_OPENING = 200  # characters of a paragraph that are stored and compared
# One paragraph may be half rewritten while the other stands, or both may be touched up.
_EACH_ALIKE, _MEAN_ALIKE = 0.45, 0.7
_LOCK_SECONDS = 10

Pair = tuple[str, str]
Bigrams = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Dismissals:
    pairs: tuple[Pair, ...] = ()
    phrases: frozenset[str] = frozenset()

    def keeps_order(self, document: Document, block: int) -> bool:
        """Whether the writer chose to keep this paragraph before the next, give or take small edits to either."""
        if not self.pairs:
            return False
        first, second = map(_bigrams, _pair(document, block))
        return any(
            (one := _likeness(first, kept_first)) >= _EACH_ALIKE
            and (other := _likeness(second, kept_second)) >= _EACH_ALIKE
            and (one + other) / 2 >= _MEAN_ALIKE
            # Two paragraphs that resemble each other must not pass for the kept pair once they are swapped.
            and one + other >= _likeness(first, kept_second) + _likeness(second, kept_first)
            for kept_first, kept_second in self._kept
        )

    @cached_property
    def _kept(self) -> list[tuple[Bigrams, Bigrams]]:
        return [(_bigrams(first), _bigrams(second)) for first, second in self.pairs]

    def __or__(self, other: "Dismissals") -> "Dismissals":
        return Dismissals(tuple(dict.fromkeys(self.pairs + other.pairs)), self.phrases | other.phrases)


def load_for(path: Path | None, workspace: Path | None = None) -> Dismissals:
    """All that is stored in the folders above a document. An unsaved document has its workspace's."""
    found = Dismissals()
    for store in _stores(path, workspace):
        if os.path.isfile(store):  # noqa: PTH113 (Path's raises in a folder that may not be searched)
            status = store.stat()
            stored = _cached(store, (status.st_ino, status.st_mtime_ns, status.st_size))
            found = found | stored if found.pairs or found.phrases else stored
    return found


def keep_order(path: Path | None, workspace: Path | None, document: Document, block: int) -> None:
    _add(_home(path, workspace), Dismissals(pairs=(_pair(document, block),)))


def mute_phrase(path: Path | None, workspace: Path | None, phrase: str) -> None:
    _add(_home(path, workspace), Dismissals(phrases=frozenset({phrase})))


def _pair(document: Document, block: int) -> Pair:
    first, second = (each.prose[0].shown()[:_OPENING] for each in document.blocks[block : block + 2])
    return first, second


def _bigrams(text: str) -> Bigrams:
    return frozenset(zip(f"\n{text}", f"{text}\n", strict=True))


def _likeness(one: Bigrams, other: Bigrams) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _stores(path: Path | None, workspace: Path | None) -> list[Path]:
    """Where a store may lie, nearest first."""
    folder = path.parent if path else workspace
    if folder is None:
        return []
    folder = Path(os.path.normpath(folder.absolute()))
    return [each / FILE_NAME for each in (folder, *folder.parents)]


def _home(path: Path | None, workspace: Path | None) -> Path:
    """The nearest store inside the workspace, or a new one at its root. `check` finds either from the file alone."""
    stores = _stores(path, workspace)
    if not stores:
        raise MerihariError("save the document or open a folder first: there is nowhere to store this choice")
    root = _stores(None, workspace)[0] if workspace else None
    if root in stores:
        return next((store for store in stores[: stores.index(root)] if store.exists()), root)
    return next((store for store in stores if store.exists()), stores[0])


@lru_cache(maxsize=16)
def _cached(store: Path, _stamp: tuple[int, int, int]) -> Dismissals:
    return _read(store)


def _read(store: Path) -> Dismissals:
    damaged = f"{store}: the list of dismissals is damaged; mend it or delete it"
    try:
        content = json.loads(read_file(store).text)
    except (ValueError, RecursionError) as error:
        raise MerihariError(f"{damaged} ({error})") from error
    match content:
        case {"version": int(version)} if version > VERSION:
            raise MerihariError(f"{store}: version {version} is newer than {VERSION}; upgrade Merihari")
        case {"version": 1, "keep_order": list(pairs), "muted_phrases": list(phrases), **rest} if (
            not rest and _all_text(phrases) and all(_all_text(pair) and len(pair) == 2 for pair in pairs)
        ):
            return Dismissals(tuple(map(tuple, pairs)), frozenset(phrases))
    raise MerihariError(damaged)


def _all_text(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)


def _add(store: Path, new: Dismissals) -> None:
    # Imported here because it takes longer to load than scoring a short document.
    from filelock import SoftFileLock, Timeout

    lock = store.with_suffix(".lock")
    try:
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):
            merged = _read(store) | new if store.exists() else new
            # Sorted, so that two branches seldom add theirs at the same line.
            content = {"version": VERSION, "keep_order": sorted(merged.pairs), "muted_phrases": sorted(merged.phrases)}
            text = json.dumps(content, ensure_ascii=False, indent=2) + "\n"
            write_atomically(store, text.encode("utf-8", "backslashreplace"))
    except Timeout as error:
        raise MerihariError(f"{lock}: another program is saving dismissals; if none is, delete this file") from error
    except OSError as error:
        raise MerihariError(f"{store}: cannot write: {error.strerror}") from error
