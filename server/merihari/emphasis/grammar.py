"""Where a phrase may begin and end, so that it never cuts a compound or a conjugation."""

import re
from enum import IntFlag
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.context import IN_COMPOUND, tag_set
from merihari.emphasis.table import WordTable
from merihari.text.prose import Mark
from merihari.text.words import Tag, key, parts_of_speech

BRACKETS = dict(zip("「『（(【［[〈《〔｛{“‘＜", "」』）)】］]〉》〕｝}”’＞", strict=True))


class _Part(IntFlag):
    DEPENDENT = 1  # may lean on the word before, as する and いる do
    FINAL = 2  # a form that can end a sentence
    CONTINUATIVE = 4
    CONNECTIVE = 8  # て, ので, から
    AUXILIARY_STEM = 16  # よう, そう
    ADVERBIAL = 32  # a noun such as 場合 or 今回


class Edges(NamedTuple):
    """One flag for each word."""

    opens_term: NDArray[np.bool_]
    closes_term: NDArray[np.bool_]
    opens_clause: NDArray[np.bool_]
    opens_cleanly: NDArray[np.bool_]  # after a pause or a topic, rather than between a verb and its object
    closes_clause: NDArray[np.bool_]
    closes_cleanly: NDArray[np.bool_]
    substantial: NDArray[np.bool_]  # says something by itself


def _keys(forms: str) -> NDArray[np.uint32]:
    return np.array([key(form) for form in forms.split()], np.uint32)


def _characters(text: str) -> NDArray[np.uint32]:
    return np.array([ord(character) for character in text], np.uint32)


# Sudachi's normalised forms.
_FORMAL_NOUNS = _keys("こと 事 物 もの 為 ため 訳 筈 所 時 際 方 ほう 場合 上 内 侭 まま 通り 積もり 所為 度 御陰 限り")
_LIGHT_VERBS = _keys("為る 出来る 成る 有る 居る 無い 言う 致す 下さる 頂く")
_PARTICLE_VERBS = _keys("つく 付く 就く よる 因る 依る 拠る おく 於く 対する 関する とる 取る 知れる 渡る 過ぎる")
_POINTERS = _keys("以下 以上 次 上記 下記 前 後 今回 今 例 為 他 一 二 三")
_TE = _keys("て で ば たり ながら つつ")
_TOPICS, _MODIFIERS, _QUESTION, _QUOTING = _keys("は"), _keys("の や と か だ"), _keys("か"), _keys("と")
_NO = _keys("の")
_PAUSES, _JOINERS = _characters("、。！？!?,：:；;…―"), _characters("・-‐_./＝=&+#'’～%％")
_OPENING, _CLOSING = _characters("".join(BRACKETS)), _characters("".join(BRACKETS.values()))
_PREDICATE = tag_set(Tag.VERB, Tag.ADJECTIVE, Tag.AUXILIARY)
_NEVER_FIRST = tag_set(Tag.PARTICLE, Tag.AUXILIARY, Tag.SUFFIX, Tag.SYMBOL, Tag.CONJUNCTION, Tag.INTERJECTION)
_MEANINGFUL = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN)
_PART_NAMES = {
    _Part.DEPENDENT: "非自立可能", _Part.FINAL: "終止形|連体形|命令形|意志推量形", _Part.CONTINUATIVE: "連用形-一般",
    _Part.CONNECTIVE: "接続助詞", _Part.AUXILIARY_STEM: "助動詞語幹", _Part.ADVERBIAL: "副詞可能",
}  # fmt: skip


def edges(table: WordTable, opens: NDArray[np.bool_]) -> Edges:
    """`opens` marks the first word of each sentence."""
    closes = np.append(opens[1:], True)

    def after(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.append(False, flags[:-1]) & ~opens

    def before(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.append(flags[1:], False) & ~closes

    def among(values: NDArray[np.uint32], wanted: NDArray[np.uint32]) -> NDArray[np.bool_]:
        return np.isin(values, wanted, kind="sort")

    keys, tags, parts = table.keys, table.tags, _parts()[table.parts]
    part = {flag: (parts & flag.value) > 0 for flag in _Part}
    particle, predicate, symbol = tags == Tag.PARTICLE, _PREDICATE[tags], tags == Tag.SYMBOL
    pause, opening, closing = (among(table.initials, marks) for marks in (_PAUSES, _OPENING, _CLOSING))
    light, formal, te = among(keys, _LIGHT_VERBS), among(keys, _FORMAL_NOUNS), among(keys, _TE) & part[_Part.CONNECTIVE]
    nominal = IN_COMPOUND[tags] | (tags == Tag.PRONOUN)
    nominal |= among(table.initials, _JOINERS) & after(nominal)
    ruby = (table.marks & Mark.RUBY) > 0

    joined = (nominal & after(nominal)) | after(tags == Tag.PREFIX) | (tags == Tag.SUFFIX) | (ruby & after(ruby))
    joined |= predicate & after(nominal) & (tags != Tag.AUXILIARY)  # 実行|する, 意味|深い
    joined |= after(predicate & ~part[_Part.FINAL]) & ~symbol  # 書き|込む, 書か|ない, 使い|方
    joined |= after(predicate) & (((tags == Tag.AUXILIARY) & ~part[_Part.AUXILIARY_STEM]) | te)
    joined |= after(te) & part[_Part.DEPENDENT]
    leans = formal | light | (among(keys, _PARTICLE_VERBS) & after(particle))
    starts = ~joined & ~leans & (~_NEVER_FIRST[tags] | opening)
    ends = ~before(joined) & (tags != Tag.PREFIX)

    adjectival = (tags == Tag.ADJECTIVAL_NOUN) & before((tags == Tag.AUXILIARY) & ~part[_Part.FINAL] | starts)
    attributive = (tags == Tag.AUXILIARY) & (table.initials == ord("な")) & (table.lengths == 1)
    noun_ends = ends & nominal & ~symbol & ~adjectival & ~before(attributive & after(tags == Tag.ADJECTIVAL_NOUN))
    at_pause = closes | before(pause | closing)
    modifies = (predicate & part[_Part.FINAL]) | (tags == Tag.ADNOMINAL) | (particle & among(keys, _MODIFIERS))
    finished = (predicate & part[_Part.FINAL] & ~attributive) | (particle & among(keys, _QUESTION) & after(predicate))
    handed_on = before(formal | part[_Part.CONNECTIVE] | part[_Part.AUXILIARY_STEM] | among(keys, _QUOTING))
    verb_ends = ends & ((finished & (at_pause | handed_on)) | (predicate & part[_Part.CONTINUATIVE] & before(pause)))
    clean_start = opens | after(pause | opening | (tags == Tag.CONJUNCTION) | (particle & among(keys, _TOPICS)))
    return Edges(
        opens_term=starts & nominal,
        closes_term=noun_ends & ~formal,
        opens_clause=starts & ~after(modifies | closing),
        opens_cleanly=clean_start | after(part[_Part.CONNECTIVE]),
        closes_clause=verb_ends | ((noun_ends | closing) & ~before(among(keys, _NO) | opening)),
        closes_cleanly=verb_ends | at_pause | before(tags == Tag.AUXILIARY) | (formal & ~part[_Part.ADVERBIAL]),
        substantial=_MEANINGFUL[tags] & ~leans & ~among(keys, _POINTERS),
    )


@cache
def _parts() -> NDArray[np.uint8]:
    names = [",".join(part) for part in parts_of_speech()]
    found = [[bool(re.search(pattern, name)) for name in names] for pattern in _PART_NAMES.values()]
    return (np.array(list(_PART_NAMES)) @ np.array(found)).astype(np.uint8)
