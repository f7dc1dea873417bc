"""Words that point to another place in the text, with the term that they point at: 前述のX, Xは後述する."""

from typing import NamedTuple

from merihari.discourse.phrases import IN_A_TERM, term_ending
from merihari.document.cache import cached_by_text
from merihari.document.prose import Span
from merihari.document.words import Tag, Words, tokenize
from merihari.patterns import lazy_regex

_TOLD = "(?:述べ|触れ|ふれ|挙げ|あげ|示し|見|ご?説明し|ご?紹介し|解説し|取り上げ|お話しし)(?:まし)?た"
_WILL_TELL = "(?:述べる|触れる|ふれる|挙げる|示す|見る|(?:詳しく)?ご?(?:説明|紹介|解説)する|取り上げる|詳しく述べる)"
_BACK = "前述|上述|先述|既述|上記|前記|前掲|先ほど|先程|さきほど"
_AHEAD = "後述|下記|後掲|後記|後ほど|のちほど|後程"
_REFERENCE = lazy_regex(
    rf"(?<![一-鿿])(?:(?P<back>{_BACK})(?:の|(?:いた)?し(?:まし)?た|[でに]?{_TOLD})|(?P<told>先に|さきに|すでに|既に|(?<!の)上で|前に){_TOLD}"
    rf"|(?P<ahead>{_AHEAD})(?:の|する|します|{_WILL_TELL})|(?P<will>後で|あとで|後に|のちに){_WILL_TELL})"
    "(?P<clause>の?(?:とおり|通り|ように)、?|が、)?"
)
_ABOUT = lazy_regex("[」』]?(?:の詳細|の詳しい[^、。]{1,4})?(?:について|に関して)?は、?(?:詳しくは?)?\\Z")
_MAY_REFER = lazy_regex("述|[上下前後]記|[前後]掲|[先後きち](?:ほど|程)|[にで](?:[述触挙示説紹解見取詳ごお]|ふれ|あげ)")
_COUNT = lazy_regex("[0-9０-９二三四五六七八九]つの")
_QUOTED = lazy_regex("[「『]([^「」『』]{2,30})[」』]")
_NOT_OF_THE_TERM = ("ごと", "毎", "等", "内", "中", "間", "以外", "自体")
_LOOK_BACK = 20


class Reference(NamedTuple):
    words: Span  # 前述の
    points_back: bool
    term: Span
    parts: tuple[str, ...]  # the nouns of the term
    is_subject: bool  # of a clause, as in 前述のとおり、Xは
    is_name: bool  # of a person or a place, which the text may well have mentioned in passing


@cached_by_text
def references_in(text: str, atoms: tuple[str, ...]) -> list[Reference]:
    found = []
    for match in _REFERENCE.finditer(text) if _MAY_REFER.search(text) else ():
        words = tokenize(text, atoms)
        about = _ABOUT.search(text, max(match.start() - _LOOK_BACK, 0), match.start())
        if about and (match["clause"] or text[match.end() : match.end() + 1] in "。）)"):
            term = term_ending(words, about.start())
        elif quoted := _QUOTED.match(text, match.end()):
            term = _words_in(words, *quoted.span(1))
        else:
            count = _COUNT.match(text, match.end())
            term = _term_starting(words, (count or match).end())
        if term:
            parts = tuple(
                words.surface(at) for at in term if words.tags[at] in (Tag.NOUN, Tag.PROPER_NOUN, Tag.ADJECTIVAL_NOUN)
            )
            span = int(words.starts[term[0]]), int(words.ends[term[-1]])
            pointer = match.start(), match.start("clause") if match["clause"] else match.end()
            found.append(
                Reference(
                    pointer,
                    bool(match["back"] or match["told"]),
                    span,
                    parts,
                    bool(match["clause"]) and span[0] > match.start(),
                    all(words.tags[at] == Tag.PROPER_NOUN for at in term),
                )
            )
    return found


def _words_in(words: Words, start: int, end: int) -> range:
    return range(int(words.starts.searchsorted(start)), int(words.starts.searchsorted(end)))


def _term_starting(words: Words, start: int) -> range:
    first = int(words.starts.searchsorted(start))
    first = last = first + (first < len(words) and words.tags[first] == Tag.ADJECTIVE)
    while last < len(words) and (words.tags[last] in IN_A_TERM or words.surface(last) in "・-"):
        last += 1
    return range(first, last - (last > first + 1 and words.surface(last - 1) in _NOT_OF_THE_TERM))
