"""Findings not to report and phrases not to suggest, stored in the writer's folders."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import or_
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from merihari.errors import MerihariError
from merihari.messages import _, os_reason
from merihari.rules import paragraph_order
from merihari.rules.finding import Fingerprint
from merihari.workspace.files import read_file, write_atomically
from merihari.workspace.privacy import is_shared_more_widely

FILE_NAME = ".merihari-dismissals.json"
PRIVATE_FOLDER = ".merihari-private"  # holds a store that only its owner can read, and that git ignores
VERSION = 2

_LOCK_SECONDS = 10

# One paragraph may be half rewritten while the other stands, or both may be touched up.
_EACH_ALIKE, _MEAN_ALIKE = 0.45, 0.7

Bigrams = NDArray[np.int64]


@dataclass(frozen=True)
class Dismissals:
    fingerprints: tuple[Fingerprint, ...] = ()
    phrases: frozenset[str] = frozenset()

    def holds(self, fingerprint: Fingerprint) -> bool:
        """Whether the writer dismissed this, give or take small edits to its texts."""
        return bool(self.fingerprints) and self._index.has(fingerprint)

    @cached_property
    def _index(self) -> "_BigramIndex":
        return _BigramIndex(self.fingerprints)

    def __or__(self, other: "Dismissals") -> "Dismissals":
        return Dismissals(tuple(dict.fromkeys(self.fingerprints + other.fingerprints)), self.phrases | other.phrases)

    def __sub__(self, other: "Dismissals") -> "Dismissals":
        kept = (each for each in self.fingerprints if each not in other.fingerprints)
        return Dismissals(tuple(kept), self.phrases - other.phrases)


def load_for(path: Path | None, workspace: Path | None = None) -> Dismissals:
    """All that is stored in the folders above a document. An unsaved document has its workspace's."""
    return reduce(or_, stored_for(path, workspace).values() or [Dismissals()])


def stored_for(path: Path | None, workspace: Path | None) -> dict[Path, Dismissals]:
    stores = (each for store in _stores(path, workspace) for each in (store, _private(store)))
    # Path's `is_file` raises in a folder that may not be searched.
    statuses = {store: store.stat() for store in stores if os.path.isfile(store)}  # noqa: PTH113
    return {store: _cached(store, (each.st_ino, each.st_mtime_ns, each.st_size)) for store, each in statuses.items()}


def dismiss(path: Path | None, workspace: Path | None, fingerprints: Iterable[Fingerprint]) -> Path:
    """Gives the file that now holds them."""
    return _add(path, workspace, Dismissals(tuple(fingerprints)))


def mute_phrase(path: Path | None, workspace: Path | None, phrase: str) -> None:
    _add(path, workspace, Dismissals(phrases=frozenset({phrase})))


def restore(folder: Path, restored: Dismissals) -> None:
    _change(folder / FILE_NAME, lambda stored: stored - restored)


def _add(path: Path | None, workspace: Path | None, added: Dismissals) -> Path:
    store = _home(path, workspace)
    if is_shared_more_widely(store, path):
        store = _private(store)
    _change(store, lambda stored: stored | added)
    return store


def _private(store: Path) -> Path:
    return store.parent / PRIVATE_FOLDER / FILE_NAME


def _make_private(folder: Path) -> None:
    """The folder ignores itself, so the writer's own .gitignore is never edited."""
    folder.mkdir(mode=0o700, exist_ok=True)
    folder.chmod(0o700)
    write_atomically(folder / ".gitignore", b"*\n")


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
        raise MerihariError(_("save the document or open a folder first: there is nowhere to store this choice"))
    root = _stores(None, workspace)[0] if workspace else None
    if root in stores:
        return next((store for store in stores[: stores.index(root)] if store.exists()), root)
    return next((store for store in stores if store.exists()), stores[0])


@lru_cache(maxsize=16)
def _cached(store: Path, _stamp: tuple[int, int, int]) -> Dismissals:
    return _read(store)


def _read(store: Path) -> Dismissals:
    damaged = _("{path}: the list of dismissals is damaged; mend it or delete it").format(path=store)
    try:
        content = json.loads(read_file(store).text)
    except (ValueError, RecursionError) as error:
        raise MerihariError(f"{damaged} ({error})") from error
    match content:
        case {"version": int(version)} if version > VERSION:
            newer = _("{path}: version {found} is newer than {known}; upgrade Merihari")
            raise MerihariError(newer.format(path=store, found=version, known=VERSION))
        case {"version": 1 | 2} if "findings" not in content:  # version 1 never has them
            content = {**content, "version": 2, "findings": []}
    match content:
        case {"version": 2, "keep_order": pairs, "findings": others, "muted_phrases": phrases, **rest} if not rest:
            if _all_text(phrases) and _all_rows(pairs, range(2, 3)) and _all_rows(others, range(2, 10)):
                rows = [*([paragraph_order.CODE, *pair] for pair in pairs), *others]
                return Dismissals(tuple(Fingerprint(code, tuple(texts)) for code, *texts in rows), frozenset(phrases))
    raise MerihariError(damaged)


def _content(dismissed: Dismissals) -> dict[str, object]:
    # Sorted, so that two branches seldom add theirs at the same line.
    ordered = sorted(dismissed.fingerprints)
    pairs = [texts for code, texts in ordered if code == paragraph_order.CODE]
    others = [(code, *texts) for code, texts in ordered if code != paragraph_order.CODE]
    return {"version": VERSION, "keep_order": pairs, "muted_phrases": sorted(dismissed.phrases), "findings": others}


def _all_rows(rows: object, lengths: range) -> bool:
    return isinstance(rows, list) and all(_all_text(row) and len(row) in lengths for row in rows)


def _all_text(items: object) -> bool:
    return isinstance(items, list) and all(isinstance(item, str) for item in items)


def _change(store: Path, change: Callable[[Dismissals], Dismissals]) -> None:
    # Imported here because it takes longer to load than scoring a short document.
    from filelock import SoftFileLock, Timeout

    lock = store.with_suffix(".lock")
    try:
        if is_private := store.parent.name == PRIVATE_FOLDER:
            _make_private(store.parent)
        with SoftFileLock(lock, timeout=_LOCK_SECONDS):
            changed = change(_read(store) if store.exists() else Dismissals())
            text = json.dumps(_content(changed), ensure_ascii=False, indent=2) + "\n"
            write_atomically(store, text.encode("utf-8", "backslashreplace"))
            if is_private:
                store.chmod(0o600)
    except Timeout as error:
        busy = _("{path}: another program is saving dismissals; if none is, delete this file")
        raise MerihariError(busy.format(path=lock)) from error
    except OSError as error:
        raise MerihariError(_("{path}: cannot write: {reason}").format(path=store, reason=os_reason(error))) from error


class _BigramIndex:
    """The bigrams of every first text in one sorted array, so that a question touches only those that it shares."""

    def __init__(self, stored: Sequence[Fingerprint]) -> None:
        self._stored, self._exact = stored, frozenset(stored)
        bigrams = [_bigrams(texts[0]) for _, texts in stored]
        self._sizes = np.array(list(map(len, bigrams)))
        every = np.concatenate(bigrams)
        order = every.argsort()
        self._bigrams, self._owners = (
            every[order],
            np.repeat(np.arange(len(stored), dtype=np.int32), self._sizes)[order],
        )

    def has(self, fingerprint: Fingerprint) -> bool:
        if fingerprint in self._exact:
            return True
        own = [_bigrams(text) for text in fingerprint.texts]
        starts, ends = (self._bigrams.searchsorted(own[0], side) for side in ("left", "right"))
        sharers = np.concatenate([self._owners[start:end] for start, end in zip(starts, ends, strict=True)])
        similarity = 2 * np.bincount(sharers, minlength=len(self._sizes)) / (self._sizes + len(own[0]))
        candidates = (self._stored[index] for index in np.flatnonzero(similarity >= _EACH_ALIKE).tolist())
        return any(
            _are_alike(own, list(map(_bigrams, texts)))
            for code, texts in candidates
            if code == fingerprint.code and len(texts) == len(own)
        )


def _are_alike(own: Sequence[Bigrams], stored: Sequence[Bigrams]) -> bool:
    straight, crossed = list(map(_similarity, own, stored)), map(_similarity, own, stored[::-1])
    # Two paragraphs that resemble each other must not pass for the kept pair once they are swapped.
    return min(straight) >= _EACH_ALIKE and sum(straight) >= max(_MEAN_ALIKE * len(own), sum(crossed))


def _bigrams(text: str) -> Bigrams:
    codes = np.frombuffer(f"\n{text}\n".encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
    return np.unique(codes[:-1] << 21 | codes[1:])


def _similarity(one: Bigrams, other: Bigrams) -> float:
    return 2 * len(np.intersect1d(one, other, assume_unique=True)) / (len(one) + len(other))
