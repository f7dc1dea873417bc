"""Where a phrase may begin and end, so that it never cuts a compound or a conjugation."""

import re
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.document.prose import Mark
from merihari.document.words import Tag, key, parts_of_speech
from merihari.emphasis.context import IN_COMPOUND, PREDICATE, Flags, tag_set
from merihari.emphasis.word_table import WordTable, find

BRACKETS = dict(zip("「『（(【［[〈《〔｛{“‘＜", "」』）)】］]〉》〕｝}”’＞", strict=True))

# Classes of words by Sudachi's part of speech,
_PARTS = {
    "dependent": "非自立可能",
    "final": "終止形|連体形|命令形|意志推量形",
    "continuative": "連用形-一般",
    "connective": "接続助詞",
    "case": "格助詞|係助詞",
    "auxiliary_stem": "助動詞語幹",
}
# by normalised form,
_FORMS = {
    "nominaliser": "こと 事 物 もの 為 ため 訳 筈 の",
    "formal": "こと 事 物 もの 為 ため 訳 筈 所 時 際 方 場合 上 内 侭 まま 通り 積もり 所為 度 御陰 限り",
    "light": "為る 出来る 成る 有る 居る 無い 言う 致す 下さる 頂く",
    "after_particle": "つく 付く 就く よる 因る 依る 拠る おく 於く 対する 関する とる 知れる 渡る 過ぎる",
    "pointer": "以下 以上 次 上記 下記 前 後 今回 今 例 他 今日 本日 昨日",
    "te": "て で ば たり ながら つつ",
    "linking": "の や と か だ",
    "no": "の",
    "wa": "は",
    "to": "と",
    "ka": "か",
    "say": "言う",
}
# and by first character.
_INITIALS = {
    "pause": "、。！？!?,：:；;…―",
    "joiner": "・-‐_./＝=&+#'～%％",
    "opening": "".join(BRACKETS),
    "closing": "".join(BRACKETS.values()),
    "na": "な",
}
_NEVER_FIRST = tag_set(Tag.PARTICLE, Tag.AUXILIARY, Tag.SUFFIX, Tag.SYMBOL, Tag.CONJUNCTION, Tag.INTERJECTION)
_MEANINGFUL = tag_set(Tag.NOUN, Tag.PROPER_NOUN, Tag.VERB, Tag.ADJECTIVE, Tag.ADJECTIVAL_NOUN)


class Edges(NamedTuple):
    """One value for each word."""

    opens_term: Flags
    in_term: Flags
    closes_term: Flags
    opens_clause: Flags
    opens_cleanly: Flags  # after a pause or a topic, rather than between a verb and its object
    closes_clause: Flags
    closes_cleanly: Flags
    earliest_start: NDArray[np.intp]  # of a clause that ends here, if no object is to be parted from its verb
    substantial: Flags  # says something by itself
    grammatical: Flags  # a particle or a predicate, without which a stretch is no clause


def edges(table: WordTable, opens: Flags) -> Edges:
    """`opens` marks the first word of each sentence."""
    tags = table.tags
    is_ = _classes(table)
    closes = np.append(opens[1:], True)

    def after(flags: Flags) -> Flags:
        return np.asarray(np.append(False, flags[:-1]) & ~opens, np.bool_)

    def before(flags: Flags) -> Flags:
        return np.asarray(np.append(flags[1:], False) & ~closes, np.bool_)

    def latest(flags: Flags) -> NDArray[np.intp]:
        return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))

    particle = tags == Tag.PARTICLE
    auxiliary = tags == Tag.AUXILIARY
    symbol = tags == Tag.SYMBOL
    predicate = PREDICATE[tags]
    te = is_["te"] & is_["connective"]
    final = predicate & is_["final"]
    nominal = IN_COMPOUND[tags] | (tags == Tag.PRONOUN)
    nominal |= is_["joiner"] & after(nominal)
    quoted = after(is_["opening"]) & before(is_["closing"])
    nominal |= quoted & (tags == Tag.VERB) & is_["continuative"]  # 「蒸らし」
    ruby = (table.marks & Mark.RUBY.value) > 0

    joined = (nominal & after(nominal)) | after(tags == Tag.PREFIX) | (tags == Tag.SUFFIX) | (ruby & after(ruby))
    after_quantity = after(after(tags == Tag.NUMBER)) & ~is_["light"]
    joined |= predicate & ~auxiliary & after(nominal) & ~after_quantity  # 実行|する, 意味|深い, but not 十分間|置く
    joined |= after((tags == Tag.VERB) & ~final) & ~symbol  # 書き|込む, 使い|方
    joined |= after(predicate & ~final) & (is_["dependent"] | particle)  # 早く|なる
    joined |= after(predicate) & ((auxiliary & ~is_["auxiliary_stem"]) | te)
    joined |= after(te) & is_["dependent"]  # 書いて|いる
    na = auxiliary & is_["na"] & (table.lengths == 1)
    joined |= after(tags == Tag.ADJECTIVAL_NOUN) & auxiliary & (na | ~final)  # 静か|な, 静か|に
    leans = is_["formal"] | is_["light"] | (is_["after_particle"] & after(particle))
    starts = ~joined & ~leans & (~_NEVER_FIRST[tags] | is_["opening"])
    ends = ~before(joined) & (tags != Tag.PREFIX)

    at_pause = closes | before(is_["pause"] | is_["closing"])
    finished = (final & ~na & ~(is_["say"] & after(is_["to"]))) | (particle & is_["ka"] & after(predicate))
    # Conditional と is left out, since 書かない|といけない would lose its sense.
    handed_on = before(is_["nominaliser"] | is_["auxiliary_stem"] | (is_["connective"] ^ is_["to"]))
    verb_ends = ends & ((finished & (at_pause | handed_on)) | (predicate & is_["continuative"] & before(is_["pause"])))
    noun_ends = ends & nominal & ~symbol & (~is_["formal"] | is_["nominaliser"] | at_pause)
    whole = verb_ends | at_pause | before(auxiliary & final)
    argument = (particle & is_["case"] & ~is_["linking"]) | is_["pause"]
    dangling = np.where(latest(argument) > latest(predicate), latest(argument), -1)
    clean = opens | after(is_["pause"] | is_["opening"] | is_["connective"] | is_["wa"] | (tags == Tag.CONJUNCTION))
    modified = after(final | (tags == Tag.ADNOMINAL) | (particle & is_["linking"]) | is_["closing"])
    return Edges(
        opens_term=starts & nominal,
        in_term=nominal | (particle & is_["no"]),
        closes_term=noun_ends & ~is_["formal"],
        opens_clause=starts & ~modified & (clean | ~predicate),
        opens_cleanly=clean,
        closes_clause=verb_ends | ((noun_ends | is_["closing"]) & ~before(is_["no"] | is_["opening"])),
        closes_cleanly=whole | is_["nominaliser"],
        earliest_start=np.where(whole, 0, np.maximum(dangling, latest(particle & is_["wa"])) + 1),
        substantial=_MEANINGFUL[tags] & ~leans & ~is_["pointer"],
        grammatical=particle | predicate,
    )


def _classes(table: WordTable) -> dict[str, Flags]:
    by_part, (forms, by_form), (initials, by_initial) = _lookups()
    return {
        **dict(zip(_PARTS, by_part.take(table.parts, 1), strict=True)),
        **dict(zip(_FORMS, by_form.take(find(forms, table.keys), 1), strict=True)),
        **dict(zip(_INITIALS, by_initial.take(find(initials, table.initials), 1), strict=True)),
    }


@cache
def _lookups() -> tuple[Flags, tuple[NDArray[Any], Flags], tuple[NDArray[Any], Flags]]:
    def membership(classes: list[set[int]]) -> tuple[NDArray[Any], Flags]:
        members = sorted(set().union(*classes))
        return np.array(members, np.uint32), np.array([[False, *(m in each for m in members)] for each in classes])

    def parts_matching(pattern: str) -> list[bool]:
        matching = set(filter(re.compile(pattern).search, fields))
        return [not matching.isdisjoint(part) for part in parts_of_speech()]

    fields = set(chain.from_iterable(parts_of_speech()))
    return (
        np.array([parts_matching(pattern) for pattern in _PARTS.values()]),
        membership([set(map(key, forms.split())) for forms in _FORMS.values()]),
        membership([set(map(ord, characters)) for characters in _INITIALS.values()]),
    )
