"""Whether two alike paragraphs say the same thing, or fill one frame with different things."""

from collections import Counter
from typing import NamedTuple

from merihari.document.cache import cached_by_text
from merihari.document.words import Tag, Words, tokenize
from merihari.patterns import lazy_regex
from merihari.rules.near_copies import likeness

_LEAST_LENGTH_RATIO = 0.85
_LEAST_SHARED_NOUNS = 4
_MOST_CHANGED_NOUNS = 0.3  # of all that the two have
_ALMOST_THE_SAME = 0.85
_ALIKE_SENTENCES, _ALIKE_ENDS = 0.75, 0.15
_SAME_FRAME, _ALIKE_FRAME = 0.8, 0.5

_NOT_KANA = lazy_regex("[^ぁ-ゖ]+")
_SUBJECT = lazy_regex("(?:[^、。はも]{1,5}、)?[^、。はも]{1,20}[はも]")
_COMPARES = lazy_regex("^また、|^さらに、|同様|同じく|同じように|一方で?、|逆に|反対に|に対して?、")
_CLEFT = lazy_regex(".*のは")  # 最初に驚いたのは has no subject yet
_TOO = lazy_regex("[^、。は]{1,10}も、|他方|一方|逆に|反対に")
# A figure, a quoted word, or the name that opens an entry.
_FILLS_A_SLOT = lazy_regex(r"[0-9][-0-9.]*|「[^「」]*+」|\A[^、。]{1,12}?(?=[-：:\s])")


class _Said(NamedTuple):
    words: Words
    nouns: dict[int, int]  # each one's key, and its first word
    names: set[int]  # and numbers, and code


@cached_by_text
def is_rewording(earlier: str, earlier_atoms: tuple[str, ...], later: str, later_atoms: tuple[str, ...]) -> bool:
    """A writer who rewords keeps the nouns and changes the grammar. One who draws a parallel does the opposite."""
    if min(len(earlier), len(later)) < max(len(earlier), len(later)) * _LEAST_LENGTH_RATIO:
        return False
    one, other = _said(earlier, earlier_atoms), _said(later, later_atoms)
    lost, new = _lacking(one, other), _lacking(other, one)
    if earlier_atoms != later_atoms or (other.names - one.names and one.names - other.names):
        return False
    if (alike := likeness(earlier, later)) < _ALMOST_THE_SAME:
        changed = (len(lost) + len(new)) / max(len(one.nouns) + len(other.nouns), 1)
        keeps_nouns = changed <= _MOST_CHANGED_NOUNS and len(other.nouns) - len(new) >= _LEAST_SHARED_NOUNS
        if later_atoms or not (keeps_nouns and _run_alike(one.words, other.words, alike)):
            return False
    return earlier == later or not _draws_a_parallel(one, other, lost, new)


def _run_alike(one: Words, other: Words, alike: float) -> bool:
    """From start to end. A lone sentence on one subject is often like another without repeating it."""
    shorter, longer = sorted((one.text, other.text), key=len)
    if len(one.sentences) == len(other.sentences) == 2:
        return alike >= _ALIKE_SENTENCES
    third = len(shorter) // 3
    ends = (shorter[:third], longer[: 2 * third]), (shorter[-third:], longer[-2 * third :])
    return min(likeness(*pair) for pair in ends) >= _ALIKE_ENDS


def _draws_a_parallel(one: _Said, other: _Said, lost: list[int], new: list[int]) -> bool:
    earlier, later = one.words.text, other.words.text
    frames = likeness(_NOT_KANA.sub("", earlier), _NOT_KANA.sub("", later))
    figures = [Counter(_FILLS_A_SLOT.findall(text)) for text in (earlier, later)]
    adds_a_name = any(other.words.keys[word] in other.names for word in new)
    if (
        adds_a_name
        or (figures[0] - figures[1] and figures[1] - figures[0])
        or (_TOO.match(later) and not _TOO.match(earlier))
    ):
        return True
    if frames >= _SAME_FRAME and ((lost and new) or (lost[:1] == [0] and earlier[:2] != later[:2])):
        return True
    subject = _SUBJECT.match(later)
    compares = len(_COMPARES.findall(later)) > len(_COMPARES.findall(earlier))
    is_new_subject = new and subject and other.words.starts[new[0]] < subject.end() and not _CLEFT.match(subject[0])
    return bool(is_new_subject and (frames >= _ALIKE_FRAME or compares))


def _said(text: str, atoms: tuple[str, ...]) -> _Said:
    words = tokenize(text, atoms)
    nouns: dict[int, int] = {}
    names = set()
    for word, (key, tag) in enumerate(zip(words.keys.tolist(), words.tags.tolist(), strict=True)):
        surface = words.surface(word)
        # Nouns in hiragana, such as こと and ため, are grammar.
        if tag <= Tag.NUMBER and _NOT_KANA.match(surface):
            nouns.setdefault(key, word)
            if tag == Tag.PROPER_NOUN or surface.isascii() or (tag == Tag.NUMBER and surface not in "一二"):
                names.add(key)
    return _Said(words, nouns, names)


def _lacking(said: _Said, other: _Said) -> list[int]:
    """The nouns of the first, as words, that the other has in no form."""
    keys = set(other.words.keys.tolist())
    return [
        word for key, word in said.nouns.items() if key not in keys and said.words.surface(word) not in other.words.text
    ]
