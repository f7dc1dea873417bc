"""A short name, a term or a person that is used before the paragraph that introduces it."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from merihari.document.cache import cached_by_text
from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.definitions import SHORT_NAME, SURNAME, TERM, introduces, is_in_compound, is_related_link
from merihari.order.cues.distant.breach import LIKELY, SURE, Breach, weight_of
from merihari.order.cues.layout import REACH, Layout
from merihari.order.cues.lexicon import Signs
from merihari.order.cues.reason import Reason

NEWCOMER = Reason(
    "newcomer", "「{0}」が、後の「{1}」で登場する前に出てきます", "“{0}” is taken as known before “{1}” brings it in"
)

_MOST_USES, _MOST_NAMES, _NEAR = 4, 8, 12  # a word that is used more often than this is taken as known
_TITLE = (
    "さん|氏(?!名)|容疑者|被告|選手|監督|主将|[准助]?教授|副?[社市町村区部課館校園所会店院局]長"
    "|知事|先生|代表|理事長?|医師|研究員"
)
_TITLED = re.compile(rf"(?<![一-龠々])([一-龠々]{{1,3}}?)(?:{_TITLE})")
_FULL_NAME = (
    rf"[ 　]?(?!{_TITLE})(?:[一-龠々]{{1,3}}?|[ぁ-ん]{{2,4}}?|[ァ-ヶー]{{2,5}}?)"
    rf"(?=[・]?(?:{_TITLE})|[（(][0-9０-９]|と(?:い[ういっ]|名乗|申))"
)
_NOT_A_NAME = re.compile(
    "[皆客母父兄姉孫奥娘彼同前元副各][一-龠]?|息子|店員|患者|女将|大家|職人|担当|[一-龠]{1,2}[屋者員家]"
)
# More ways to give a name than neighbours are compared by. The group holds the name.
_GIVEN = {
    "spelt_out": re.compile(r"(?<![!-~])([A-Z][A-Za-z0-9]{1,5}[A-Z])[（(][^（）()]{4,60}[）)]"),
    "titled": re.compile(r"(?<=[一-龠ァ-ヶー])(?<!以下)「([^「」、。]{2,16})」(?=[をがはでのに（(]|だ|です)"),
    "explained": re.compile(
        r"(?:^|(?<=。))(?:なお、|ここでいう)?「?([^、。「」（(]{2,16}?)」?(?:[（(][^（）()]{1,30}[）)])?(?:(?<!さん|先生)(?<![君氏様])とは|は、[^。]{4,90}(?:のこと(?:で|だ|を)|を指[すし]|の略))"
    ),
    "called": re.compile(
        r"(?:名前?[はを]、?)([一-龠ァ-ヶー]{1,6})(?=と|です|だ|。)|([一-龠ァ-ヶー]{2,6})と(?:名乗|名[付づ]け)"
    ),
}
# It brings a term up, so that the next paragraph may explain it.
_AROUSING = Signs(
    r"[？?] 聞[いくき] ご存[じ知] 言葉 話題 注目 のが[^。]{1,30}(?:です|だ|である)。 (?:が|も)あります。 という"
)
# A story's subject as something known, and the ways in which one enters.
_KNOWN = Signs(r"(?:^|(?<=[。、]))[一-龠ァ-ヶー]{1,5}(?=に?は|の中)")
_ENTERS = (
    r"(?:[一1][人匹通台冊枚本羽頭軒]の|ひとりの|見知らぬ|見慣れ[なぬ]い?|知らない)[^、。]{{0,8}}{0}"
    r"|{0}が(?:ひとり|一[人匹]|[^、。]{{0,10}}(?:(?<![てで])いた|あった|[立座入]ってい|座り込|現れ|届[いき]|置かれ|やって[き来]|入って[き来]|落ちてい))"
)


class _Person(NamedTuple):
    words: CueWords
    surname: str


def breaches(layout: Layout) -> Iterator[Breach]:
    for at, paragraph in layout.prose.items():
        given = {name: words for words, name in (*_given(paragraph.text), *paragraph.names)}
        for name, words in given.items():
            yield from _term(layout, at, words, name)
        for person in _people(paragraph.text):
            yield from _surname(layout, at, person)
        if known := paragraph.shows(_KNOWN):
            yield from _newcomer(layout, at, known)


@cached_by_text
def _given(text: str) -> tuple[tuple[CueWords, str], ...]:
    matches = (
        (kind, match) for kind, pattern in _GIVEN.items() for match in islice(pattern.finditer(text), _MOST_NAMES)
    )
    return tuple(
        (CueWords(kind, *match.span(match.lastindex or 0)), match[match.lastindex or 0]) for kind, match in matches
    )


def _term(layout: Layout, later: int, given: CueWords, name: str) -> Iterator[Breach]:
    uses = list(islice(layout.mentions(name, later - REACH, later), _MOST_USES + 1))
    if not 0 < len(uses) <= _MOST_USES or not (paragraph := layout.paragraph(at := uses[0])):
        return
    use, source = paragraph.locate(name), layout.prose[later]
    if not use or paragraph.part == "label" or introduces(paragraph, use, name) or is_in_compound(paragraph, use):
        return
    named = (
        other for index in uses if (each := layout.paragraph(index)) for other in (*each.names, *_given(each.text))
    )
    if (
        any(name == other for _words, other in named)
        or is_related_link(source)
        or source.text.find(name) < given.start - 30
    ):
        return
    is_near = layout.in_one_section(at, later)
    if given.kind == "alias":
        yield Breach(SHORT_NAME, at, later, use, given, SURE if is_near else LIKELY)
    elif paragraph.announcement:
        return
    elif given.kind in ("abbreviation", "spelt_out"):
        yield Breach(SHORT_NAME, at, later, use, given, weight_of(is_near, is_near and given.kind == "abbreviation"))
    elif given.kind in ("titled", "called"):
        is_quoted = given.kind == "called" or paragraph.text.startswith("「", max(use.start - 1, 0))
        is_bare = not re.match("[一-龠ァ-ヶー]", paragraph.text[max(use.start - 2, 0)]) or use.start < 2
        if is_near and is_bare and not layout.has_titled(name, at):
            yield Breach(NEWCOMER, at, later, use, given._replace(kind="clause"), weight_of(is_quoted, use.start < 2))
    elif not layout.has_titled(name, at) or (is_near and given.kind == "explained"):
        # The paragraph that brings a term up may be followed by its explanation.
        is_explained_next = layout.unit_stop(at) == later and given.kind != "term"
        is_plain = not paragraph.shows(_AROUSING)
        is_the_subject = use.start < 2 or len(uses) > 1
        is_apart = is_near and not is_explained_next
        weight = weight_of(is_apart and is_plain, is_apart and is_the_subject)
        yield Breach(TERM, at, later, use, given, weight)


@cached_by_text
def _people(text: str) -> tuple[_Person, ...]:
    """Each is a bare surname with its title. 「北大学の森本教授」 is an introduction in itself."""
    return tuple(
        _Person(CueWords("name", *match.span()), match[1])
        for match in islice(_TITLED.finditer(text), _MOST_NAMES)
        if not text.endswith("の", 0, match.start()) and not _NOT_A_NAME.fullmatch(match[1])
    )


def _surname(layout: Layout, at: int, person: _Person) -> Iterator[Breach]:
    words, surname = person
    is_said = layout.has_said(surname, at) and (len(surname) > 1 or _is_named_in(layout, person, at))
    if layout.prose[at].text.find(surname) < words.start or is_said:
        return
    full_name = re.compile(f"(?<![一-龠々]){surname}{_FULL_NAME}|(?<=[長表授者師主]){surname}{_FULL_NAME}")
    for later in islice(layout.mentions(surname, at + 1, at + REACH), _NEAR):
        if (paragraph := layout.paragraph(later)) and (match := full_name.search(paragraph.text)):
            yield Breach(
                SURNAME, at, later, words, CueWords("name", *match.span()), weight_of(True, True, paragraph.has_name)
            )
            return


def _is_named_in(layout: Layout, person: _Person, at: int) -> bool:
    """A surname of one character, such as 森, is part of many other words."""
    named = re.compile(f"{person.surname}(?:{_TITLE}|{_FULL_NAME})")
    return any(named.search(layout.texts[index]) for index in layout.mentions(person.surname, at - REACH, at))


def _newcomer(layout: Layout, at: int, known: CueWords) -> Iterator[Breach]:
    """「老人は」 before 「ひとりの老人が立っていた」."""
    text = layout.prose[at].text
    noun = text[known.start : known.end]
    if text.find(noun) < known.start or layout.has_said(noun, at):
        return
    for later in islice(layout.mentions(noun, at + 1, at + _NEAR), _MOST_USES):
        if (paragraph := layout.paragraph(later)) and (match := re.search(_ENTERS.format(noun), paragraph.text)):
            is_a_story = paragraph.find("event") and layout.in_one_section(at, later)
            weight = weight_of(is_a_story, is_a_story and known.start == 0)
            yield Breach(NEWCOMER, at, later, known, CueWords("mention", *match.span()), weight)
            return
