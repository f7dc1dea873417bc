"""One close reading: the model is tried, the draft goes to it in parts, and its answers become a `Reading`."""

import asyncio
import tomllib
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from importlib.resources import files
from itertools import chain, zip_longest
from typing import TypeVar

from merihari.document.blocks import Document
from merihari.document.edits import apply
from merihari.document.prose import Span
from merihari.errors import RefusedError
from merihari.llm.answers import Answer, Claim, PartAnswer, checked_move, parse
from merihari.llm.cache import AnswerCache
from merihari.llm.model import BrokenAnswerError, CutShortError, LanguageModel, UnusableModelError
from merihari.llm.parts import Part, parts_of
from merihari.llm.pieces import Draft
from merihari.llm.questions import Question, place_question, reading_question
from merihari.llm.reading import Anchor, ChosenPhrase, EditorRemark, ProposedMove, Reading
from merihari.messages import _
from merihari.order.violation import Violation
from merihari.syntaxes import DEFAULT

Checked = TypeVar("Checked")
Progress = Callable[[str, float], None]  # what is being done, and the share that is done

_SMALLEST_PART = 1000  # characters
_TRIALS_MAY_FAIL = 1
_REMARKS_IN_ANY_DRAFT, _CHARACTERS_FOR_ANOTHER = 3, 10_000
_PASSED, _CUT_SHORT = "passed", "cut short"  # in the cache, where an answer would be


class Reader:
    """Work on the text is done in threads, so that an editor's event loop never waits for it."""

    def __init__(self, model: LanguageModel) -> None:
        self.model, self._cache = model, AnswerCache(model)
        self._is_fit = False

    async def read(
        self, document: Document, doubts: Sequence[Violation], selection: Span | None, progress: Progress
    ) -> Reading:
        """`doubts` are the built-in findings on order. Raises RefusedError if there is nothing that may be sent."""
        draft = await asyncio.to_thread(Draft, document, selection)
        if not any(piece.is_movable for piece in draft.pieces):
            raise RefusedError(_("Nothing was sent, since every paragraph is silenced or is not in Japanese."))
        await self.require_fitness(progress)
        room, cut_short = self.model.room, list[str]()
        while True:
            try:
                parts = await asyncio.to_thread(parts_of, draft.pieces, room)
                reading = await self._read_parts(draft, parts, doubts, progress, cut_short)
                break
            except CutShortError:
                if (room := room // 2) < _SMALLEST_PART:
                    raise self._too_small() from None
        # Only now, or a writer who enlarges the context after that error would get it again.
        for question in cut_short:
            self._cache.keep(question, _CUT_SHORT)
        return reading

    async def require_fitness(self, progress: Progress) -> None:
        """No draft goes to a model that cannot put our own short texts in order. Only a pass is remembered."""
        trials = files(__package__).joinpath("trials.toml").read_text("utf-8")
        if not self._is_fit:
            await asyncio.to_thread(self._cache.drop_old)
        if not self._is_fit and self._cache.get(trials) != _PASSED:
            progress(_("Trying {model} on texts with known answers").format(model=self.model.name), 0)
            failed = 0
            for trial in tomllib.loads(trials)["trial"]:
                failed += not await self._passes(trial["blocks"], trial["order"])
                if failed > _TRIALS_MAY_FAIL:
                    message = _(
                        "{model} could not put short sample texts in order, so it was sent no draft; "
                        "choose a larger model that reads Japanese well"
                    )
                    raise UnusableModelError(message.format(model=self.model.name))
            self._cache.keep(trials, _PASSED)
        self._is_fit = True

    async def _passes(self, blocks: Sequence[str], order: Sequence[int]) -> bool:
        right, given = "\n\n".join(blocks), "\n\n".join(blocks[at] for at in order)
        draft = Draft(DEFAULT.read(given))
        question = reading_question(part := Part(draft.pieces), (), is_whole=True)
        try:
            said = await self.model.ask(question.text)
        except CutShortError:
            raise self._too_small() from None
        except BrokenAnswerError:
            return False
        with suppress(BrokenAnswerError, CutShortError):  # here, wrong check numbers are the model's own doing
            answer = PartAnswer(parse(said, question, self.model.name), draft, part, self.model.name)
            moves = filter(None, (checked_move(draft, claim, part.pieces) for claim in answer.claims()))
            slips = filter(None, (move.slip_in(draft.document) for move in moves))
            return ({apply(given, slip.edits) for slip in slips} or {given}) == {right}
        return False

    async def _read_parts(
        self, draft: Draft, parts: Sequence[Part], doubts: Sequence[Violation], progress: Progress, cut_short: list[str]
    ) -> Reading:
        document, name = draft.document, self.model.name
        is_whole = len(parts) == 1 and not draft.is_excerpt
        moves, remarks, rejected = [], [], []
        phrases: dict[int, tuple[ChosenPhrase, ...]] = {}
        for done, part in enumerate(parts):
            message = _("{model} is reading") if len(parts) == 1 else _("{model} is reading part {part} of {parts}")
            progress(message.format(model=name, part=done + 1, parts=len(parts)), done / len(parts))
            numbers = {piece.blocks.start: number for number, piece in enumerate(part.pieces, 1) if piece.is_movable}
            own = [(each.earlier, each.later) for each in doubts if each.earlier in numbers and each.later in numbers]
            question = reading_question(part, [(numbers[one], numbers[other]) for one, other in own], is_whole)
            answer = await self._ask(question, partial(PartAnswer, draft=draft, part=part, model=name), cut_short)
            moves += [await self._place(draft, answer, claim, cut_short) for claim in answer.claims()]
            remarks.append(await asyncio.to_thread(list, answer.remarks(is_whole)))
            rejected += [(Anchor.of(document, one), Anchor.of(document, other)) for one, other in answer.rejected(own)]
            phrases |= await asyncio.to_thread(answer.phrases)
        kept = await asyncio.to_thread(_one_for_each_slip, document, filter(None, moves))
        return Reading(kept, _chief_remarks(draft, remarks, kept), frozenset(rejected), phrases, moves.count(None))

    async def _place(self, draft: Draft, answer: PartAnswer, claim: Claim, cut_short: list[str]) -> ProposedMove | None:
        among = answer.part.pieces
        if section := answer.section_for(claim):
            among = section.pieces
            after = await self._ask(place_question(claim.moved, among), lambda given: given.get("after"), cut_short)
            claim = claim._replace(after=after)
        return await asyncio.to_thread(checked_move, draft, claim, among)

    async def _ask(self, question: Question, check: Callable[[Answer], Checked], cut_short: list[str]) -> Checked:
        """Only an answer that passes `check` is kept."""

        def checked(said: str) -> Checked:
            return check(parse(said, question, self.model.name))

        kept = self._cache.get(question.text)
        if kept == _CUT_SHORT or question.text in cut_short:
            raise CutShortError
        if kept:
            with suppress(BrokenAnswerError):  # the file is damaged
                return await asyncio.to_thread(checked, kept)
        try:
            said = await self.model.ask(question.text)
            answer = await asyncio.to_thread(checked, said)
        except CutShortError:
            cut_short.append(question.text)
            raise
        self._cache.keep(question.text, said)
        return answer

    def _too_small(self) -> UnusableModelError:
        message = _(
            "{model} got only part of even a short question; give it a context of 8,192 tokens or more "
            "(in Ollama, OLLAMA_CONTEXT_LENGTH)"
        )
        return UnusableModelError(message.format(model=self.model.name))


def _one_for_each_slip(document: Document, moves: Iterable[ProposedMove]) -> tuple[ProposedMove, ...]:
    """A swap may be given from both sides, and a paragraph may be sent to two places."""
    kept, moved = [], set[Anchor]()
    for move in moves:
        if move.unit not in moved and (slip := move.slip_in(document)):
            kept.append(move)
            moved.add(move.unit)
            if slip.is_swap:
                moved.add(Anchor.of(document, slip.passed[0].first_block))
    return tuple(kept)


def _chief_remarks(
    draft: Draft, by_part: Sequence[Sequence[EditorRemark]], moves: Sequence[ProposedMove]
) -> tuple[EditorRemark, ...]:
    """The parts take turns. A block gets one at most, and none if it is to move."""
    most = _REMARKS_IN_ANY_DRAFT + sum(len(piece.text) for piece in draft.pieces) // _CHARACTERS_FOR_ANOTHER
    kept, taken = [], {move.unit for move in moves}
    for remark in filter(None, chain.from_iterable(zip_longest(*by_part))):
        if remark.block not in taken:
            kept.append(remark)
            taken.add(remark.block)
    return tuple(kept[:most])
