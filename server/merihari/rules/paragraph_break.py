"""A long paragraph turns to a new subject, or is a wall of text. Any long paragraph can be broken on request."""

import re
from collections.abc import Iterator

from merihari.discourse.lexicon import any_of
from merihari.discourse.phrases import phrase_starts
from merihari.discourse.turns import break_scores, shared_nouns
from merihari.document.blocks import Block, Document, Kind, per_block, per_document
from merihari.document.breaks import break_before
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit
from merihari.document.prose import Mark, Span
from merihari.document.words import Words, tokenize, words_of
from merihari.errors import RefusedError
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix
from merihari.rules.rule import Context, Rule

CODE = "paragraph-break"

_LONG = 300  # characters
_LONG_ON_REQUEST = 120
_SHORTEST_PART = 50
_LONGEST_STEP = 200
_FEW_SHARED_NOUNS = 0.15
_LONG_BY_HABIT, _TIMES_THE_USUAL, _FEWEST_OTHERS = 240, 1.8, 3
_WALL, _TIMES_FOR_A_SHORTER_WALL = 400, 3
_WALL_LETTERS, _WALL_SENTENCES = 290, 8
_LITERARY_SHARE = 0.1  # of the paragraphs
_SHORTEST_PHRASE, _LONGEST_PHRASE = 6, 20
_MOST_TRIES = 8  # each reads the paragraph again

_TURN = lazy_regex(
    "(?P<plain>(?:ところで|さて(?=、))(?!、?(?:そ[のうこれ]|こ[のうれ]))|それはさておき|それはそうと|そういえば(?=、)"
    "|閑話休題|余談(?:です|だ|になります|になる|ながら)[がけ]?"
    "|話(?:題)?(?:は|が|を)(?:少し|ちょっと|まったく|全く|がらりと)?(?:変わ|変え|かわ|かえ|転じ|戻)[ぁ-ゖ]{0,6}|話変わって)"
    "|(?:次|つぎ)に(?![はも])|続いて|つづいて|次は"
)
_ANNOUNCES = lazy_regex(
    "[^。]{0,40}?(?:について|に関して|の話|に移|に目を|を見て|をみて|を考え|を説明|を紹介|を取り上げ|を述べ|を検討"
    ")|[^。]{0,20}(?:です|だ|である)(?:。|が、)"
)
_FIRST_STEP = lazy_regex(f"(?:^|。)[^。]{{0,20}}?(?:{any_of('step.first')}|第[一1１]に)")
_LAST_STEP = lazy_regex("。(?:そして、?)?最後に")
_IN_A_SERIES = lazy_regex("、?第?[0-9０-９一二三四五六七八九]+[章節項]|、?[『「]")
_JAPANESE = lazy_regex("[ぁ-ゖァ-ー一-鿿]")
_ENDS_ITS_LINE = lazy_regex(r"[。．！？](?:[ \\]*+|<br ?/?>)[\r\n]")

_BREAK = translatable("Break the paragraph here")
_NOT_LONG = translatable("There is no paragraph here long enough to break.")
_NO_PLACE = translatable("This paragraph cannot be broken without cutting into brackets, emphasis or other markup.")


def can_break(document: Document, offset: int) -> bool:
    """Whether `offset` is in a long paragraph of several sentences."""
    index = document.block_at(offset)
    if index < 0 or offset > (block := document.blocks[index]).end or not _is_long(block, _LONG_ON_REQUEST):
        return False
    return len(words_of(block.prose[0]).sentences) > 2


def break_paragraph(document: Document, offset: int) -> tuple[Edit, ...]:
    """Break the paragraph at `offset` at its best sentence boundary, or raise RefusedError."""
    if not can_break(document, offset):
        raise RefusedError(_(_NOT_LONG))
    if not (best := _best_break(document, document.block_at(offset))):
        raise RefusedError(_(_NO_PLACE))
    return (best,)


def _best_break(document: Document, index: int) -> Edit | None:
    words = words_of(document.blocks[index].prose[0])
    positions = words.starts[words.sentences[1:-1]][(-break_scores(words)).argsort(kind="stable")]
    return next(filter(None, (break_before(document, index, at) for at in positions[:_MOST_TRIES].tolist())), None)


def _is_long(block: Block, characters: int) -> bool:
    return block.kind is Kind.PARAGRAPH and len(block.prose[0].text) >= characters


@cached_by_text
def _turns(text: str, atoms: tuple[str, ...]) -> list[Span]:
    if not _TURN.search(text):
        return []
    words, turns = tokenize(text, atoms), []
    for word in words.sentences[1:-1].tolist():
        start = int(words.starts[word])
        if not (turn := _TURN.match(text, start)) or min(start, len(text) - start) < _SHORTEST_PART:
            continue
        if turn["plain"] or _is_next_subject(words, word, turn):
            turns.append(turn.span())
    return sorted(turns, key=lambda turn: abs(2 * turn[0] - len(text)))[:_MOST_TRIES]


def _is_next_subject(words: Words, word: int, turn: re.Match[str]) -> bool:
    """次に may also bring in the next of a few short steps, or the next event."""
    text, start = words.text, turn.start()
    is_a_step = _FIRST_STEP.search(text, max(start - _LONGEST_STEP, 0), start) or _LAST_STEP.search(text, start)
    if is_a_step or _IN_A_SERIES.match(text, turn.end()):
        return False
    is_fresh = text.startswith("、", turn.end()) and shared_nouns(words, word) <= _FEW_SHARED_NOUNS
    return is_fresh or bool(_ANNOUNCES.match(text, turn.end()))


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    long = [index for index, length in enumerate(_lengths(document)) if length >= _LONG]
    for index in long if long and not _is_literary(document) else ():
        if finding := _at_a_turn(document, index) or _as_a_wall(document, index):
            yield finding


def _is_literary(document: Document) -> bool:
    """Where a paragraph's length is a matter of style: in plain text with indents, or with much ruby or speech."""
    paragraphs = sum(block.kind is Kind.PARAGRAPH for block in document.blocks)
    return sum(_are_literary(document)) >= max(paragraphs * _LITERARY_SHARE, _FEWEST_OTHERS)


@per_block
def _are_literary(document: Document, block: Block) -> bool:
    if block.kind is not Kind.PARAGRAPH:
        return False
    text, marks = block.prose[0].text, block.prose[0].marks
    is_set_as_in_print = document.syntax.line_break_ends_paragraph and document.source[block.start] == "\u3000"
    return is_set_as_in_print or (text[0], text[-1]) == ("「", "」") or bool((marks & Mark.RUBY.value).any())


@per_block
def _lengths(document: Document, block: Block) -> int:
    return len(block.prose[0].text) if block.kind is Kind.PARAGRAPH else 0


def _at_a_turn(document: Document, index: int) -> Finding | None:
    prose = document.blocks[index].prose[0]
    for start, end in _turns(prose.text, prose.atoms):
        if edit := break_before(document, index, start):
            message = _("This paragraph of {length} characters turns to a new subject at “{word}”.")
            message = message.format(length=len(prose.text), word=prose.written(start, end))
            return _finding(document, index, (start, end), message, Fix(_(_BREAK), (edit,)))
    return None


def _as_a_wall(document: Document, index: int) -> Finding | None:
    block, usual = document.blocks[index], _usual_length(document)
    text = block.prose[0].text
    least = min(max(usual * _TIMES_THE_USUAL, _WALL), usual * _TIMES_FOR_A_SHORTER_WALL)
    if usual > _LONG_BY_HABIT or len(text) < least or len(_JAPANESE.findall(text)) < _WALL_LETTERS:
        return None
    words, lines = words_of(block.prose[0]), _ENDS_ITS_LINE.findall(document.source, block.start, block.end)
    # Many sites keep such line breaks, and then it does not look like a wall.
    if len(words.sentences) <= _WALL_SENTENCES or len(lines) > 1 or not (best := _best_break(document, index)):
        return None
    message = _("This paragraph has {length} characters, where most of the others have at most {usual}.")
    # No word shows where to break it, so the place is only a suggestion.
    fix = Fix(_("Break it before “{words}”").format(words=_opening_at(document, index, best)), (best,), on_request=True)
    return _finding(document, index, _first_phrase(words, 0), message.format(length=len(text), usual=usual), fix)


def _opening_at(document: Document, index: int, edit: Edit) -> str:
    block = document.blocks[index]
    start = int(block.prose[0].starts.searchsorted(edit.end - block.start))
    return block.prose[0].written(*_first_phrase(words_of(block.prose[0]), start))


def _first_phrase(words: Words, start: int) -> Span:
    ends = phrase_starts(words, start, min(start + _LONGEST_PHRASE, len(words.text)))
    return start, next(
        (end for end in ends if end - start >= _SHORTEST_PHRASE), min(start + _LONGEST_PHRASE, len(words.text))
    )


@per_document
def _usual_length(document: Document) -> int:
    """Nine in ten are no longer, apart from the longest. A few paragraphs show no habit."""
    lengths = sorted(filter(None, _lengths(document)))[:-1]
    return lengths[len(lengths) * 9 // 10] if len(lengths) >= _FEWEST_OTHERS else _LONG


def _finding(document: Document, index: int, words: Span, message: str, fix: Fix) -> Finding:
    block = document.blocks[index]
    fingerprint = Fingerprint.of(CODE, block.prose[0].shown(words[0]))
    return Finding(CODE, block.source_span(*words), message, (index,), (fingerprint,), fixes=(fix,))


RULE = Rule(
    CODE,
    translatable("A paragraph is too long"),
    translatable(
        "A long paragraph turns to a new subject at a word such as ところで, "
        "or is far longer than the others. The fix breaks it."
    ),
    _check,
    concerns=("length",),
    dismiss=translatable("Keep it as one paragraph"),
)
