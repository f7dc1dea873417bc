"""A long paragraph turns to a new subject, or is a wall of text. Any long paragraph can be broken on request."""

import re
from collections.abc import Iterator
from itertools import compress, count

from merihari.discourse.lexicon import any_of
from merihari.discourse.phrases import phrase_starts
from merihari.document.blocks import Block, Document, Kind, per_block, per_document
from merihari.document.breaks import break_before
from merihari.document.cache import cached_by_text
from merihari.document.edits import Edit
from merihari.document.prose import Span
from merihari.document.words import Tag, Words, tokenize, words_of
from merihari.errors import RefusedError
from merihari.messages import _, translatable
from merihari.patterns import lazy_regex
from merihari.rules.finding import Finding, Fingerprint, Fix
from merihari.rules.rule import Context, Rule

CODE = "paragraph-break"

_LONG = 300  # characters
_LONG_ON_REQUEST = 120
_SHORTEST_PART = 50
_LONGEST_STEP = 110
_FEW_SHARED_NOUNS = 0.15
_NEARBY_WORDS = 120  # on each side of a boundary, whose nouns are compared
_LONG_BY_HABIT, _TIMES_THE_USUAL, _FEWEST_OTHERS = 240, 1.8, 3
_WALL_LETTERS, _WALL_SENTENCES = 270, 5
_MOST_TRIES = 8  # each reads the paragraph again

_TURN = lazy_regex(
    "(?P<plain>(?:ところで|さて(?=、))(?!、?(?:そ[のうこれ]|こ[のう]))|それはさておき|それはそうと|そういえば(?=、)"
    "|閑話休題|余談(?:です|だ|になります|になる|ながら)[がけ]?"
    "|話(?:題)?(?:は|が|を)(?:少し|ちょっと|まったく|全く|がらりと)?(?:変わ|変え|かわ|かえ|転じ|戻)[ぁ-ゖ]{0,6}|話変わって)"
    "|(?:次|つぎ)に(?![はも])|続いて|つづいて|次は"
)
_ANNOUNCES = lazy_regex(
    "[^。]{0,40}?(?:について|に関して|の話|に移|に目を|を見て|をみて|を考え|を説明|を紹介|を取り上げ|を述べ|を検討"
    ")|[^。]{0,20}(?:です|だ|である)(?:。|が、)"
)
_SEQUENCE = lazy_regex(f"(?:^|。)(?:{any_of('step.first')}|第[一1１]に)(?!.*。最後に)")
_IN_A_SERIES = lazy_regex("、?第?[0-9０-９一二三四五六七八九]+[章節項]|、?[『「]")
_SHIFTS = lazy_regex(
    "一方|他方|また、|しかし|ところが|では、|それでは|なお、|ちなみに|さらに|最後に|第[二三四2-4]に|このように"
)
_HOLDS_ON = lazy_regex("[こそ][のれこう]|つまり|すなわち|なぜなら|というの|だから|たとえば|例えば|ただし|と[、い言]")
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
    return (best[1],)


def _best_break(document: Document, index: int) -> tuple[int, Edit] | None:
    """With the position in its prose."""
    words = words_of(document.blocks[index].prose[0])
    for word in sorted(words.sentences[1:-1].tolist(), key=lambda word: -_merit(words, word))[:_MOST_TRIES]:
        if edit := break_before(document, index, position := int(words.starts[word])):
            return position, edit
    return None


def _is_long(block: Block, characters: int) -> bool:
    return block.kind is Kind.PARAGRAPH and len(block.prose[0].text) >= characters


def _merit(words: Words, word: int) -> float:
    """The opening word says most, then how even the parts are and how few nouns they share."""
    text, start = words.text, int(words.starts[word])
    if turn := _TURN.match(text, start):
        opening = 3.0 if turn["plain"] else 2.0  # ところで changes the subject, and 次に may only go on with it
    else:
        opening = 0.5 if _SHIFTS.match(text, start) else -0.5 if _HOLDS_ON.match(text, start) else 0
    return opening + 2 * min(start, len(text) - start) / len(text) - _shared_nouns(words, word)


def _shared_nouns(words: Words, word: int) -> float:
    before, after = (
        set(words.keys[side][words.tags[side] <= Tag.PROPER_NOUN].tolist())
        for side in (slice(max(word - _NEARBY_WORDS, 0), word), slice(word, word + _NEARBY_WORDS))
    )
    return len(before & after) / max(min(len(before), len(after)), 1)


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
    if _IN_A_SERIES.match(text, turn.end()) or _SEQUENCE.search(
        text, max(start - _LONGEST_STEP, 0), start + _LONGEST_STEP
    ):
        return False
    is_fresh = text.startswith("、", turn.end()) and _shared_nouns(words, word) <= _FEW_SHARED_NOUNS
    return is_fresh or bool(_ANNOUNCES.match(text, turn.end()))


def _check(context: Context) -> Iterator[Finding]:
    document = context.document
    lengths = _lengths(document)
    for index in compress(count(), map(_LONG.__le__, lengths)):
        if finding := _at_a_turn(document, index) or _as_a_wall(document, index):
            yield finding


@per_block
def _lengths(document: Document, block: Block) -> int:
    """Of a paragraph, unless it is a line of speech."""
    return len(block.prose[0].text) if block.kind is Kind.PARAGRAPH and block.prose[0].text[0] != "「" else 0


def _at_a_turn(document: Document, index: int) -> Finding | None:
    prose = document.blocks[index].prose[0]
    for start, end in _turns(prose.text, prose.atoms):
        if edit := break_before(document, index, start):
            message = _("This paragraph of {length} characters turns to a new subject at “{word}”.")
            message = message.format(length=len(prose.text), word=prose.written(start, end))
            return _finding(document, index, (start, end), message, edit)
    return None


def _as_a_wall(document: Document, index: int) -> Finding | None:
    block, usual = document.blocks[index], _usual_length(document)
    text = block.prose[0].text
    if usual > _LONG_BY_HABIT or len(text) < usual * _TIMES_THE_USUAL or len(_JAPANESE.findall(text)) < _WALL_LETTERS:
        return None
    words, lines = words_of(block.prose[0]), _ENDS_ITS_LINE.findall(document.source, block.start, block.end)
    # Many sites keep such line breaks, and then it does not look like a wall.
    if len(words.sentences) <= _WALL_SENTENCES or len(lines) > 1 or not (best := _best_break(document, index)):
        return None
    message = _("This paragraph has {length} characters, where most of the others have at most {usual}.")
    end = next(iter(phrase_starts(words, best[0], len(text))), len(text))
    return _finding(document, index, (best[0], end), message.format(length=len(text), usual=usual), best[1])


@per_document
def _usual_length(document: Document) -> int:
    """Nine in ten are no longer, apart from the longest. A few paragraphs show no habit."""
    lengths = sorted(filter(None, _lengths(document)))[:-1]
    return lengths[len(lengths) * 9 // 10] if len(lengths) >= _FEWEST_OTHERS else _LONG


def _finding(document: Document, index: int, words: Span, message: str, edit: Edit) -> Finding:
    block = document.blocks[index]
    fingerprint = Fingerprint.of(CODE, block.prose[0].shown(words[0]))
    return Finding(CODE, block.source_span(*words), message, (index,), (fingerprint,), fixes=(Fix(_(_BREAK), (edit,)),))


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
