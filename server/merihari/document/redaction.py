"""A document as its readers get it. A report or a question to a language model shows nothing else."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from merihari.document.blocks import Document, Kind, per_document
from merihari.document.hidden import hidden_spans
from merihari.document.prose import ATOM, Prose, Span

_QUOTED = 3  # characters in a row that show a message to quote a text
_WORDS = re.compile(r"\w+")
# They show nothing, and a Word document's transcript is marked up with them.
_INVISIBLE = re.compile("[\u2060-\u2064\u206a-\u206f]")
_BLANK = "\u2060"  # one of them


class Redaction:
    """Its `document` has the same blocks and offsets, with every hidden character blanked."""

    def __init__(self, document: Document) -> None:
        self._is_hidden = np.zeros(len(document.source) + 1, bool)
        for start, end in hidden_spans(document):
            self._is_hidden[start:end] = True
        letters = np.frombuffer(document.source.encode("utf-32-le", "surrogatepass"), np.uint32)
        blanked = np.where(self._is_hidden[:-1] & (letters != ord("\n")), np.uint32(ord(_BLANK)), letters)
        self._source = blanked.tobytes().decode("utf-32-le", "surrogatepass")
        blocks = tuple(
            block._replace(prose=tuple(self._prose(prose, block.start) for prose in block.prose))
            for block in document.blocks
        )
        self.document = replace(document, source=self._source, blocks=blocks)
        self._original = document
        self._hidden_fragments = {
            index: _fragments_in(document, index) - _fragments_in(self.document, index)
            for index, block in enumerate(blocks)
            if block.prose != document.blocks[index].prose
        }

    def title(self) -> str:
        blocks, title = self._original.blocks, self._original.title
        for index, block in enumerate(blocks):
            if block.kind is Kind.HEADING and index in self._hidden_fragments and title in self._original.shown(index):
                return without_invisible(self.document.shown(index))
        return title

    def is_hidden(self, span: Span) -> bool:
        return bool(self._is_hidden[span[0] : max(span[1], span[0] + 1)].all())

    def is_revealed_by(self, message: str, blocks: Iterable[int]) -> bool:
        """A message's own words may match hidden ones by chance, which errs on the side of hiding."""
        quoted = _fragments(message)
        return any(quoted & self._hidden_fragments.get(index, set()) for index in blocks)

    def _prose(self, prose: Prose, base: int) -> Prose:
        if not prose.text or not self._is_hidden[slice(*prose.source_span(0, len(prose.text), base))].any():
            return prose
        letters, atoms, kept = list(prose.text), iter(prose.atoms), []
        for at, letter in enumerate(prose.text):
            span, atom = slice(*prose.source_span(at, at + 1, base)), next(atoms) if letter == ATOM else None
            if self._is_hidden[span].all():
                letters[at] = _BLANK
            elif atom is not None:
                kept.append(without_invisible(self._source[span]) if self._is_hidden[span].any() else atom)
        ends = dict(zip(prose.starts.tolist(), prose.ends.tolist(), strict=True))
        typed = tuple(
            (at, text)
            for at, text in prose.typed
            if at in ends and not self._is_hidden[base + at : base + ends[at]].any()
        )
        return replace(prose, text="".join(letters), atoms=tuple(kept), typed=typed)


@per_document
def redaction_of(document: Document) -> Redaction:
    """Kept, since a book's report looks into a chapter for each finding that links to it."""
    return Redaction(document)


def without_invisible(text: str) -> str:
    return _INVISIBLE.sub("", text)


def _fragments_in(document: Document, index: int) -> set[str]:
    return _fragments(f"{document.shown(index)} {document.written(index)}")


def _fragments(text: str) -> set[str]:
    return {word[at : at + _QUOTED] for word in _WORDS.findall(text) for at in range(max(len(word) - _QUOTED + 1, 1))}
