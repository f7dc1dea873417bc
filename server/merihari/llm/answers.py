"""Checking an answer against the text. It can only name pieces and quote them, and whatever fails is dropped."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from merihari.document.blocks import Kind
from merihari.document.excerpts import Excerpt
from merihari.document.prose import Mark, Span
from merihari.llm.model import BrokenAnswerError, CutShortError, one_line
from merihari.llm.parts import Part, Section
from merihari.llm.pieces import Draft, Piece, shortened
from merihari.llm.questions import REMARK_KINDS, Question, is_allowed
from merihari.llm.reading import Anchor, ChosenPhrase, EditorRemark, ProposedMove
from merihari.messages import _
from merihari.order.search import block_hashes
from merihari.order.violation import Advice

Answer = Mapping[str, Any]
Item = TypeVar("Item")

_LONGEST_PHRASE, _LONGEST_QUOTE = 80, 30  # characters
_MOVES_IN_ANY_PART, _UNITS_FOR_EACH_MOVE = 3, 3  # more than this is a rewrite, or noise
_FEWEST_QUOTES_TO_JUDGE = 4
_MOST_BRACES_TRIED = 50


class Claim(NamedTuple):
    """A move as the model gave it."""

    moved: Piece
    after: Any
    advice: Advice


def parse(said: str, question: Question, model: str) -> Answer:
    """The JSON object in what the model said, past any thinking aloud or code fence."""
    rest = said.rpartition("</think>")[2]
    for start in [at for at, letter in enumerate(rest) if letter == "{"][:_MOST_BRACES_TRIED]:
        with suppress(ValueError, RecursionError):
            answer: Answer = json.JSONDecoder(strict=False).raw_decode(rest, start)[0]
            if "checks" in answer:
                if not all(check in str(answer["checks"]) for check in question.checks):
                    raise CutShortError
                return answer
    raise BrokenAnswerError(_("{model} did not answer in the form that was asked for").format(model=model))


class PartAnswer:
    """The answer to a `reading_question`. Raises BrokenAnswerError if it is not a reading of this text at all."""

    def __init__(self, answer: Answer, draft: Draft, part: Part, model: str) -> None:
        self._answer, self._draft, self.part, self._model = answer, draft, part, model
        quotes = [self._quoted(entry) for name in ("remarks", "emphasis") for entry in self._entries(name)]
        is_invented = len(quotes) >= _FEWEST_QUOTES_TO_JUDGE and 2 * quotes.count(None) > len(quotes)
        most_moves = max(_MOVES_IN_ANY_PART, sum(piece.is_movable for piece in part.pieces) // _UNITS_FOR_EACH_MOVE)
        if is_invented or not isinstance(answer.get("moves"), list) or len(answer["moves"]) > most_moves:
            raise BrokenAnswerError(_("{model} gave an answer that does not fit the text").format(model=model))

    def claims(self) -> Iterator[Claim]:
        for entry in self._entries("moves"):
            moved, advice = _named(self.part.pieces, entry.get("unit")), self._advice(entry)
            if moved and moved.is_movable and advice:
                yield Claim(moved, entry.get("after"), advice)

    def section_for(self, claim: Claim) -> Section | None:
        """If it belongs in another part."""
        return _named(self.part.outline, claim.after, "S")

    def rejected(self, doubts: Sequence[Item]) -> list[Item]:
        labels = self._answer.get("rejected")
        named = (_named(doubts, label, "D") for label in labels) if isinstance(labels, list) else ()
        return list(filter(None, named))

    def remarks(self, is_whole: bool) -> Iterator[EditorRemark]:
        """The most important first."""
        document = self._draft.document
        for entry in self._entries("remarks"):
            name, words, advice = str(entry.get("kind")), self._quoted(entry), self._advice(entry)
            if name in REMARK_KINDS and is_allowed(REMARK_KINDS[name], is_whole) and words and advice:
                quote = shortened(one_line(words.text), _LONGEST_QUOTE)
                yield EditorRemark(Anchor.of(document, words.block), _in_block(words), quote, name, advice)

    def phrases(self) -> dict[int, tuple[ChosenPhrase, ...]]:
        """For each block that was read. One that the author has stressed already keeps its room."""
        document, hashes = self._draft.document, block_hashes(self._draft.document)
        runs = [run for piece in self.part.pieces for run in self._draft.runs(piece)]
        length, taken, said = sum(len(prose.text) for _index, prose in runs), 0, set()
        chosen: dict[int, list[ChosenPhrase]] = defaultdict(list)
        for words in filter(None, map(self._quoted, self._entries("emphasis"))):
            (start, end), own = _in_block(words), chosen[hashes[words.block]]
            text, marks = words.text, words.prose.marks[words.start : words.end]
            overlaps = any(start < other.span[1] and other.span[0] < end for other in own)
            is_heading = document.blocks[words.block].kind is Kind.HEADING
            if overlaps or is_heading or text in said or len(text) > _LONGEST_PHRASE:
                continue
            if not (marks & (Mark.BOLD | Mark.OPAQUE).value).any():
                has_ruby = bool((marks & Mark.RUBY.value).any())
                own.append(ChosenPhrase((start, end), words.written, text, has_ruby, taken / length, self._model))
            taken += len(text)
            said.add(text)
        return {hashes[index]: tuple(chosen[hashes[index]]) for index, _prose in runs}

    def _entries(self, name: str) -> list[Answer]:
        entries = self._answer.get(name)
        return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []

    def _quoted(self, entry: Answer) -> Excerpt | None:
        piece, quote = _named(self.part.pieces, entry.get("unit")), entry.get("quote")
        return self._draft.find(piece, quote.strip(" 、。…")) if piece and isinstance(quote, str) else None

    def _advice(self, entry: Answer) -> Advice | None:
        reason = entry.get("reason")
        sentence = one_line(reason).rstrip("。. ") if isinstance(reason, str) else ""
        return Advice(self._model, sentence) if sentence else None


def checked_move(draft: Draft, claim: Claim, among: Sequence[Piece]) -> ProposedMove | None:
    """None unless it names a place among these pieces, and is safe."""
    document, goes_after = draft.document, str(claim.after) != "0"
    if not (beside := _named(among, claim.after) if goes_after else among[0]):
        return None
    moved, place = claim.moved.blocks.start, beside.blocks.start
    move = ProposedMove(Anchor.of(document, moved), Anchor.of(document, place), goes_after, place < moved, claim.advice)
    return move if move.slip_in(document) else None


def _named(items: Sequence[Item], label: object, prefix: str = "") -> Item | None:
    """Labels count from 1. Models write a number now with quotation marks and now without."""
    numbers = {f"{prefix}{number}": item for number, item in enumerate(items, 1)}
    return numbers.get(str(label))


def _in_block(words: Excerpt) -> Span:
    return words.prose.source_span(words.start, words.end, 0)
