"""Listing what the writer has dismissed, and taking one back."""

import asyncio
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from merihari.errors import MerihariError
from merihari.lsp import configuration, scope
from merihari.lsp.session import Session, excerpt
from merihari.messages import _
from merihari.rules import RULES
from merihari.rules.finding import Fingerprint
from merihari.workspace import dismissals
from merihari.workspace.dismissals import Dismissals

_PHRASE = ""  # in an entry, where a rule's code would be
_LABEL_LENGTH = 30


def register(ls: Session) -> None:
    ls.feature("merihari/dismissals")(_list)
    ls.feature("merihari/restore")(_restore)


async def _list(ls: Session, params: Any) -> list[dict[str, object]]:
    uri = getattr(params, "uri", None)
    path = scope.path_of(uri) if uri else None
    try:
        stored = await asyncio.to_thread(dismissals.stored_for, path, ls.folder_of(path))
    except MerihariError as error:
        ls.tell(str(error))
        return []
    return [
        {
            "label": " → ".join(excerpt(text, _LABEL_LENGTH) for text in texts),
            "detail": about,
            "entry": [str(store), code, *texts],
        }
        for store, dismissed in stored.items()
        for code, texts, about in _entries(dismissed)
    ]


def _entries(dismissed: Dismissals) -> Iterator[tuple[str, tuple[str, ...], str]]:
    for code, texts in dismissed.fingerprints:
        yield code, texts, _(RULES[code].summary) if code in RULES else code
    yield from ((_PHRASE, (phrase,), _("A phrase that is not suggested")) for phrase in sorted(dismissed.phrases))


async def _restore(ls: Session, params: Any) -> None:
    store, code, *texts = params.entry
    restored = (
        Dismissals(phrases=frozenset(texts)) if code == _PHRASE else Dismissals((Fingerprint(code, tuple(texts)),))
    )
    try:
        await asyncio.to_thread(dismissals.restore, Path(store).parent, restored)
    except MerihariError as error:
        ls.tell(str(error))
    await configuration.refresh(ls, ls.buffers.values())
