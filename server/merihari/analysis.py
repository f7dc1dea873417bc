"""One document in, plain data out: the one door for `lsp` and `cli`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from merihari import storage
from merihari.dismissals import Dismissals
from merihari.emphasis.highlight import Highlight
from merihari.emphasis.model import EmphasisModel
from merihari.errors import Checkpoint, never_cancelled
from merihari.order.finding import OrderReport, Reordering
from merihari.order.model import OrderModel
from merihari.order.passage import reorder
from merihari.order.review import review
from merihari.scores import Analysis, Pair
from merihari.settings import Settings
from merihari.text.document import Document
from merihari.text.prose import Span
from merihari.text.silence import silenced_blocks

Model = TypeVar("Model")


@dataclass(frozen=True)
class Analyzer:
    """Cheap to make, and safe to share between threads. Models and paragraphs are cached behind it."""

    settings: Settings = field(default_factory=Settings)
    dismissals: Dismissals = field(default_factory=Dismissals)

    def load(self) -> None:
        """Read the models now, so that a bad one is reported once and before any document."""
        if self.settings.order.enabled:
            self._order_model()
        if self.settings.emphasis.enabled:
            self._emphasis_model()

    def order(self, document: Document, checkpoint: Checkpoint = never_cancelled) -> OrderReport:
        if not self.settings.order.enabled:
            return OrderReport((), ())
        verdicts, findings = review(self._order_model(), document, self.settings.order.sensitivity, checkpoint)
        silenced = silenced_blocks(document)
        wanted = (
            finding
            for finding in findings
            if silenced.isdisjoint((finding.block, finding.block + 1))
            and not self.dismissals.keeps_order(document, finding.block)
        )
        return OrderReport(verdicts, tuple(wanted))

    def reorder(self, document: Document, selection: Span) -> Reordering | None:
        """None unless the selection is a passage of 3 to 8 paragraphs."""
        return reorder(self._order_model(), document, selection)

    def highlights(self, document: Document, checkpoint: Checkpoint = never_cancelled) -> tuple[Highlight, ...]:
        if not self.settings.emphasis.enabled:
            return ()
        amount, silenced = self.settings.emphasis.amount, silenced_blocks(document)
        return self._emphasis_model().highlights(document, amount, self.dismissals.phrases, silenced, checkpoint)

    def score(self, document: Document) -> Analysis:
        verdicts, findings = self.order(document)
        flagged = {finding.block for finding in findings}
        return Analysis(
            tuple(Pair(pair.first, pair.second, pair.margin, pair.block in flagged) for pair in verdicts),
            self._emphasis_model().word_scores(document) if self.settings.emphasis.enabled else (),
            tuple((highlight.start, highlight.end) for highlight in self.highlights(document)),
        )

    def _order_model(self) -> OrderModel:
        return _model(storage.locate("order", self.settings.models), OrderModel)

    def _emphasis_model(self) -> EmphasisModel:
        return _model(storage.locate("emphasis", self.settings.models), EmphasisModel)


def _model(path: Path, build: Callable[[storage.Arrays], Model]) -> Model:
    # The time is in the key, so that a model learnt again takes effect without a restart.
    model: Model = _cached_model(path, path.stat().st_mtime_ns if path.exists() else 0, build)
    return model


@lru_cache(maxsize=6)
def _cached_model(path: Path, _modified: int, build: Callable[[storage.Arrays], Any]) -> Any:
    return storage.load(path, build)
