"""An open document: edits in, findings, highlights and outline out. It is the one door for `lsp` and `cli`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

from merihari.document.blocks import Document, Kind, Markers, Syntax
from merihari.document.book import Book
from merihari.document.cache import Caches, caches_in_use
from merihari.document.coverage import Unread, passed_over, unread
from merihari.document.edits import Edit, apply
from merihari.document.moves import move_blocks
from merihari.document.prose import Span
from merihari.document.rereading import Earlier, reread
from merihari.document.silence import EMPHASIS, silenced_blocks
from merihari.document.units import Unit
from merihari.emphasis.model import EmphasisModel, Highlight, HighlightOptions
from merihari.emphasis.points import Point, Points, in_book
from merihari.errors import Checkpoint, RefusedError, never_cancelled
from merihari.llm.reading import Reading
from merihari.order.cues.text import is_short
from merihari.order.detect import cue_violations
from merihari.order.model import OrderModel
from merihari.order.passage import Reordering, reorder
from merihari.order.placement import Place, best_places
from merihari.order.review import OrderReport, review
from merihari.order.search import pair_margins
from merihari.rules import RULES, paragraph_break, paragraph_order
from merihari.rules.chapters import findings_in_chapter
from merihari.rules.finding import Finding
from merihari.rules.overlaps import best_explanations
from merihari.rules.rule import Context, Rule
from merihari.scores import Analysis, Pair
from merihari.settings import Settings
from merihari.workspace import model_files
from merihari.workspace.dismissals import Dismissals

if TYPE_CHECKING:
    from merihari.llm.reader import Progress, Reader

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_TITLE_PAGE = 200  # characters
_WORTH_READING_FIRST = 20_000  # characters outside the screen; with more, its first highlights are provisional


@dataclass(frozen=True)
class Setup:
    """All that results depend on besides the text. Cheap to make: the models are cached behind it."""

    settings: Settings = field(default_factory=Settings)
    dismissals: Dismissals = field(default_factory=Dismissals)

    def load(self) -> None:
        """Read the models now, so that a bad one is reported once and before any document."""
        if self.settings.order.enabled:
            self.order_model()
        if self.settings.emphasis.enabled:
            self.emphasis_model()

    def order_model(self) -> OrderModel:
        return model_files.load_cached("order", self.settings.models, OrderModel)

    def emphasis_model(self) -> EmphasisModel:
        return model_files.load_cached("emphasis", self.settings.models, EmphasisModel)


class OpenDocument:
    """Its versions share its caches, which go when it does. An old version may still be at work on another thread."""

    def __init__(self, source: str, syntax: Syntax, setup: Setup | None = None) -> None:
        self.current = Version(source, syntax, setup or Setup(), Caches())

    def edit(self, edits: Iterable[Edit]) -> None:
        self.current = self.current.after(list(edits), self.current.setup)

    def configure(self, setup: Setup) -> None:
        self.current = self.current.after([], setup)

    def take_reading(self, reading: Reading) -> None:
        self.current = self.current.with_reading(reading)


def _with_caches(
    method: Callable[Concatenate["Version", Arguments], Result],
) -> Callable[Concatenate["Version", Arguments], Result]:
    @wraps(method)
    def run(version: "Version", /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with version.caches.in_use():
            return method(version, *arguments, **options)

    return run


class Version:
    """One text under one setup, with any close reading of it and any book that it is a chapter of.

    Its results depend on nothing else, and each is worked out when first asked for.
    """

    def __init__(self, source: str, syntax: Syntax, setup: Setup, caches: Caches) -> None:
        self.source, self.syntax, self.setup, self.caches = source, syntax, setup, caches
        self.reading = Reading()
        self.book: Book | None = None
        self.path_in_book = Path()
        self._document: Document | None = None
        self._earlier: Earlier | None = None
        self._order: OrderReport | None = None
        self._own: Sequence[Finding] | None = None
        self._found: Sequence[Finding] = ()  # dismissed or not
        self._findings: tuple[Finding, ...] | None = None

    @classmethod
    def of(cls, document: Document, setup: Setup | None = None) -> "Version":
        """For a document that was read outside any open one, as a corpus is."""
        version = cls(document.source, document.syntax, setup or Setup(), caches_in_use())
        version._document = document
        return version

    def after(self, edits: Sequence[Edit], setup: Setup) -> "Version":
        version = Version(apply(self.source, edits), self.syntax, setup, self.caches)
        version.reading = self.reading
        self.caches.start_version()
        earlier = self._earlier or (Earlier.of(self._document) if self._document else None)
        version._earlier = earlier.after(self.source, edits) if earlier else None
        return version

    def with_reading(self, reading: Reading) -> "Version":
        version = copy(self)
        version.reading, version._found, version._findings = reading, (), None
        return version

    def within(self, book: Book | None, path: Path) -> "Version":
        """As that book's chapter, if it has this very text."""
        chapter = book.chapters.get(path) if book else None
        is_same = chapter and (chapter.document.source, chapter.document.syntax.name) == (self.source, self.syntax.name)
        book = book if is_same else None
        if book is self.book:
            return self
        version = self.with_reading(self.reading)
        version.book, version.path_in_book = book, path
        return version

    def with_own_findings(self, found: Sequence[Finding]) -> "Version":
        """As `own_findings` gave them for the same text and setup, perhaps in another process."""
        version = self.with_reading(self.reading)
        version._own = found
        return version

    async def read_closely(self, reader: "Reader", selection: Span | None, progress: "Progress") -> Reading:
        """The one thing here that sends text anywhere."""
        from asyncio import to_thread  # a plain check is quicker without it

        doubts = [slip.violation for slip in (await to_thread(self.order)).slips]
        with self.caches.in_use():
            return await reader.read(await to_thread(self.document), doubts, selection or self._as_excerpt(), progress)

    def _as_excerpt(self) -> Span | None:
        """What a chapter promises or leans on may stand in another."""
        return (0, len(self.source)) if self._has_prose_elsewhere() else None

    def _has_prose_elsewhere(self) -> bool:
        others = (each for path, each in self.book.chapters.items() if path != self.path_in_book) if self.book else ()
        return any(block.prose for each in others for block in each.document.blocks)

    @_with_caches
    def unread(self) -> Unread | None:
        """A main file may hold only a title page, and a file that it includes only macros."""
        found = unread(self.document())
        is_slight = found and self._has_prose_elsewhere() and sum(passed_over(self.document())) < _TITLE_PAGE
        return None if is_slight else found

    @_with_caches
    def document(self) -> Document:
        earlier = self._earlier  # which another thread may let go of
        if self._document is None:
            self._document = reread(earlier, self.source) if earlier else self.syntax.read(self.source)
            self._earlier = None
        return self._document

    @_with_caches
    def findings(self, checkpoint: Checkpoint = never_cancelled) -> tuple[Finding, ...]:
        """In the order of the text. Overlaps are settled first, so that dismissing one never calls up another."""
        if self._findings is None:
            self._found = self._find(partial(self._revised_order, checkpoint), checkpoint)
            self._findings = _undismissed(self._found, self.setup)
        return self._findings

    @_with_caches
    def findings_so_far(self, offset: int, checkpoint: Checkpoint) -> tuple[Finding, ...]:
        """With order checked only in the sections before `offset`, since it takes far longer than the other rules."""
        document, settings = self.document(), self.setup.settings.order
        earlier = range(document.block_at(offset), 0, -1) if settings.enabled else ()
        stop = next((index for index in earlier if document.blocks[index].kind is Kind.HEADING), 0)
        opening = replace(document, blocks=document.blocks[:stop])
        order = OrderReport()
        if not is_short(opening):  # or it would be judged as a whole short text
            order = review(self.setup.order_model(), opening, settings.sensitivity, checkpoint)
        return _undismissed(self._find(lambda: order, checkpoint), self.setup)

    def _find(self, order: Callable[[], OrderReport], checkpoint: Checkpoint) -> list[Finding]:
        document, settings, context = self.document(), self.setup.settings, self._context(order, checkpoint)
        silenced = {code: silenced_blocks(document, code) for code in RULES if code not in settings.rules_off}
        every = (each for code in silenced for each in self._check(RULES[code], context))
        found = best_explanations(each for each in every if _is_in_one_flow(document, each))
        return [finding for finding in found if silenced[finding.code].isdisjoint(finding.blocks)]

    def _check(self, rule: Rule, context: Context) -> Iterable[Finding]:
        context.checkpoint()
        if self.book and rule.reads_whole_book:
            return findings_in_chapter(self.book, self.path_in_book, rule, context)
        if self._own is not None and not rule.reads_whole_book:
            return (each for each in self._own if each.code == rule.code)
        return rule.check(context)

    @_with_caches
    def own_findings(self) -> tuple[Finding, ...]:
        """Those of the rules that never look beyond a file, before any is silenced, dismissed or explained away."""
        context = self._context(partial(self._revised_order, never_cancelled), never_cancelled)
        rules = (rule for rule in RULES.values() if rule.code not in self.setup.settings.rules_off)
        return tuple(each for rule in rules if not rule.reads_whole_book for each in rule.check(context))

    def _context(self, order: Callable[[], OrderReport], checkpoint: Checkpoint) -> Context:
        return Context(self.document(), self.setup.settings, checkpoint, self.reading, order, self.setup.emphasis_model)

    def is_unaffected_by(self, setup: Setup) -> bool:
        """Whether its results are known, and would be the same under `setup`."""
        old, new = self.setup.dismissals.phrases, setup.dismissals.phrases
        return (
            setup.settings == self.setup.settings
            and self._findings == _undismissed(self._found, setup)
            and old <= new
            and (old == new or new.isdisjoint(each.key for each in self.highlights()))
        )

    @_with_caches
    def order(self, checkpoint: Checkpoint = never_cancelled) -> OrderReport:
        settings = self.setup.settings.order
        if not settings.enabled:
            return OrderReport()
        self._order = self._order or review(self.setup.order_model(), self.document(), settings.sensitivity, checkpoint)
        return self._order

    def _revised_order(self, checkpoint: Checkpoint) -> OrderReport:
        report = self.order(checkpoint)
        return self.reading.revise_order(self.document(), report) if self.setup.settings.order.enabled else report

    def order_parts(self) -> list[Callable[[], object]]:
        """Most of the work of `order`, longest first, for threads to do ahead of it."""
        if not self.setup.settings.order.enabled:
            return []
        model, document = self.setup.order_model(), self.document()
        parts = (partial(pair_margins, model), cue_violations)
        return [partial(self.caches.in_use()(part), document, never_cancelled) for part in parts]

    @_with_caches
    def highlights(self, checkpoint: Checkpoint = never_cancelled) -> tuple[Highlight, ...]:
        """If it is cancelled, the next call goes on from where it stopped, for this version or a later one."""
        document = self.document()
        if not self.setup.settings.emphasis.enabled:
            return ()
        built_in = self.setup.emphasis_model().highlights(document, self._wanted(), checkpoint)
        return self._revised_highlights(built_in, (0, len(self.source)))

    @_with_caches
    def highlights_in(self, span: Span, checkpoint: Checkpoint = never_cancelled) -> tuple[tuple[Highlight, ...], bool]:
        """Those that touch `span`, without waiting for much of the rest, and whether they are final."""
        if not self.setup.settings.emphasis.enabled:
            return (), True
        if not (self._document or self._earlier) and len(self.source) > span[1] - span[0] + _WORTH_READING_FIRST:
            return self._highlights_in_excerpt(span, checkpoint), False
        found, is_final = self.setup.emphasis_model().highlights_in(self.document(), span, self._wanted(), checkpoint)
        return self._revised_highlights(found, span), is_final

    @_with_caches
    def points(self) -> Points:
        """Key sentences need the emphasis model, even when highlights are off."""
        return Points(self.document(), self.setup.emphasis_model(), self.highlights())

    @_with_caches
    def placed(self, rows: Sequence[Point]) -> list[tuple[int, Point]]:
        """Its rows as part of its book's outline, each with a number that orders it among those of other chapters."""
        if not self.book:
            return list(enumerate(rows))
        return in_book(self.book, self.book.chapters[self.path_in_book].document, rows)

    def _revised_highlights(self, built_in: tuple[Highlight, ...], span: Span) -> tuple[Highlight, ...]:
        if not self.reading:
            return built_in
        return self.reading.revise_highlights(self.document(), built_in, span, self._wanted())

    def _highlights_in_excerpt(self, span: Span, checkpoint: Checkpoint) -> tuple[Highlight, ...]:
        start = self.source.rfind("\n", 0, span[0]) + 1
        end = self.source.find("\n", span[1]) + 1 or len(self.source)
        excerpt = Version(self.source[start:end], self.syntax, self.setup, Caches())
        found = excerpt.highlights(checkpoint)
        return tuple(replace(each, start=each.start + start, end=each.end + start) for each in found)

    def _wanted(self) -> HighlightOptions:
        settings, silenced = self.setup.settings.emphasis, silenced_blocks(self.document(), EMPHASIS)
        return HighlightOptions(settings.amount, self.setup.dismissals.phrases, silenced, settings.notation)

    @_with_caches
    def emphasize(self, spans: Iterable[Span], is_unicode: bool = True) -> list[Markers]:
        """The markers for each phrase that can have them. Unless the file is in Unicode, any encoding holds them."""
        marked = self.syntax.emphasize(self.document(), spans, self.setup.settings.emphasis.notation)
        table = {} if is_unicode else self.syntax.legacy_marks
        return [tuple(edit._replace(text=edit.text.translate(table)) for edit in markers) for markers in marked]

    @_with_caches
    def reorder(self, selection: Span) -> Reordering | None:
        """None unless the selection is a passage of 3 to 8 paragraphs."""
        return reorder(self.setup.order_model(), self.document(), selection)

    @_with_caches
    def best_places(self, unit: Unit, count: int, checkpoint: Checkpoint = never_cancelled) -> list[Place]:
        """Of those that it can safely move to, and its own."""
        document, safe = self.document(), []
        for place in best_places(self.setup.order_model(), document, unit, checkpoint):
            with suppress(RefusedError):
                if not place.is_present:
                    move_blocks(document, unit.blocks, place.before)
                safe.append(place)
            if len(safe) == count:
                break
        return safe

    @_with_caches
    def break_paragraph(self, offset: int) -> tuple[Edit, ...]:
        return paragraph_break.break_paragraph(self.document(), offset)

    @_with_caches
    def score(self) -> Analysis:
        flagged = {finding.blocks for finding in self.findings() if finding.code == paragraph_order.CODE}
        pairs = (
            Pair(first, second, margin, (block, block + 1) in flagged)
            for block, first, second, margin in self.order().verdicts
        )
        return Analysis(
            tuple(pairs),
            self.setup.emphasis_model().word_scores(self.document()) if self.setup.settings.emphasis.enabled else (),
            tuple((highlight.start, highlight.end) for highlight in self.highlights()),
        )


def _is_in_one_flow(document: Document, finding: Finding) -> bool:
    blocks = (*finding.blocks, *(document.block_at(each.span[0]) for each in finding.related_here))
    return len({document.syntax.flow_of(document, index) for index in blocks}) <= 1


def _undismissed(findings: Iterable[Finding], setup: Setup) -> tuple[Finding, ...]:
    return tuple(finding for finding in findings if not any(map(setup.dismissals.holds, finding.fingerprints)))
