"""Folders of documents, read and tokenised once."""

import pickle
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import joblib

from merihari.document.blocks import Document
from merihari.document.prose import Prose
from merihari.document.words import Words, words_of
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.syntaxes import syntax_for
from merihari.training.progress import parallel
from merihari.workspace.manuscripts import is_manuscript, read_manuscript

# Hugo's `fig-quote` holds other people's text, which the document's licence does not cover.
_QUOTED = re.compile(r"(\{\{[<%] *fig-quote\b[^\n]*?[>%]\}\})(.+?)(\{\{[<%] */fig-quote *[>%]\}\})", re.DOTALL)
_BATCH = 100


@dataclass(frozen=True, eq=False)
class Sample:
    source: str  # the subfolder that it came from: one author or one project
    name: str
    document: Document
    words: tuple[tuple[Words, ...], ...]  # for each block, for each of its runs of prose


def load(folders: Iterable[Path], cache: Path | None = None, limit: int | None = None, seed: int = 0) -> list[Sample]:
    """The documents under `folders`, or `limit` of them, in a fixed order. `cache` keeps the tokenised text."""
    entries = [
        (path.relative_to(folder).parts[0] if path.parent != folder else folder.name, path)
        for folder in folders
        for path in _documents(folder)
    ]
    if limit is not None and len(entries) > limit:
        entries = sorted(random.Random(seed).sample(entries, limit))
    batches = [entries[start : start + _BATCH] for start in range(0, len(entries), _BATCH)]
    samples, missing = [], []
    for batch in batches:
        store = cache / f"{_fingerprint(batch)}.pickle" if cache else None
        if store and store.exists():
            samples += pickle.loads(store.read_bytes())
        else:
            missing.append((batch, store))
    samples += [sample for batch in parallel(_read_batch, missing, _("Reading")) for sample in batch]
    return sorted(samples, key=lambda sample: (sample.source, sample.name))


def _documents(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise MerihariError(_("{path}: no such folder").format(path=folder))
    return sorted(path for path in folder.rglob("*") if is_manuscript(path) and path.is_file())


def _fingerprint(batch: Sequence[tuple[str, Path]]) -> str:
    """With the fields of what is pickled, so that another version's cache is never taken up."""
    files = [(source, str(path), path.stat().st_mtime_ns) for source, path in batch]
    return str(joblib.hash((files, [field.name for kind in (Prose, Words, Document) for field in fields(kind)])))


def _read_batch(batch: Sequence[tuple[str, Path]], store: Path | None) -> list[Sample]:
    samples = []
    for source, path in batch:
        syntax = syntax_for(path)
        document = syntax.read(_QUOTED.sub(_blanked, read_manuscript(path, syntax).text))
        words = tuple(tuple(words_of(prose) for prose in block.prose) for block in document.blocks)
        samples.append(Sample(source, str(path), document, words))
    if store:
        store.parent.mkdir(parents=True, exist_ok=True)
        with store.open("wb") as file:
            pickle.dump(samples, file, pickle.HIGHEST_PROTOCOL)
    return samples


def _blanked(quotation: re.Match[str]) -> str:
    """Just as long, so that offsets into the file still hold."""
    return quotation[1] + "\n".rjust(len(quotation[2])) + quotation[3]
