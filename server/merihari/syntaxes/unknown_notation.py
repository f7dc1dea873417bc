"""Finds notation by its shape, whatever its dialect, so that no marker lands in one that the reader does not know.

It errs towards finding too much, which costs only a highlight.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from merihari.document.prose import Span
from merihari.document.tags import tags_in
from merihari.patterns import lazy_regex

KNOWN = "\ue000"  # stands in for each character of markup that the reader understood

# Brackets that Japanese prose has no use for, or that hold ruby and notes.
_CLOSERS = dict(zip("{[<｛［《⟦«‹⟨⟪〖〘〚｟⦃⌈⌊", "}]>｝］》⟧»›⟩⟫〗〙〛｠⦄⌉⌋", strict=True))
_BRACKET = lazy_regex(f"<(?=[^\\s=])|[{re.escape(''.join([*_CLOSERS, *_CLOSERS.values()]).replace('<', ''))}]")
_PUNCTUATION = "、。，．・…‥―─ー～〜！？「」『』（）【】〈〉〔〕“”‘’"
_ARGUMENTS = r"(?>\([^()]{0,300}+\))*+"
_SHAPES = (
    rf"(?<![A-Za-z0-9])[#＃@＠\\$^][\w./:+-]++{_ARGUMENTS}",  # hashtags, mentions, commands, references
    rf"(?<![A-Za-z0-9])[&%!?+~:/.=|;*-]{{1,9}}+[A-Za-z_][A-Za-z0-9_.+-]*+{_ARGUMENTS}(?:[:;%]{KNOWN}*+)?",  # :name:
    r"(?<![A-Za-z])[A-Za-z]++:[^\s\[。、]{0,60}+(?=\[)",  # a macro's target
    r"\(\(.{0,300}?\)\)",
    r"[｜|][^｜|\n]{1,60}?(?:(?=[《［{\[])|[（(][^（）()]{1,60}[）)])",  # a ruby's base
    rf"(([^\w\s{KNOWN}{_PUNCTUATION}()\[\]{{}}<>《》.,])\2{{1,9}}+|__).{{1,500}}?\1",  # between doubled signs
    r"(?<![A-Za-z0-9０-９])([$^~|=+%:/@_*`\\])(?=\S)[^。]{1,100}?(?<![\s\d])\1",  # between single ones
    r"\$[^$。]{1,300}\$",
)
_BY_SIGIL = [lazy_regex(shape, re.DOTALL) for shape in _SHAPES]
_HAS_SIGN = lazy_regex(rf"[^\w\s{KNOWN}{_PUNCTUATION}]|_")
_READING = lazy_regex("[^ぁ-ヺ]{0,20}+[ぁ-ヺ]")
_WORD_BEFORE = lazy_regex(r"(?:[一-鿿㐀-䶿々〆〇ヶ]{1,20}|[ァ-ヺー]{1,20}|[!-~]{1,40}|\S)\Z")
_GLUED_AFTER = lazy_regex(rf"[_^:=]?{_ARGUMENTS};?(?:`[^`]{{1,300}}`)?{KNOWN}*+")  # a role may take code


def unknown_notation(source: str, known: Iterable[re.Pattern[str]] = ()) -> list[Span]:
    """In one run of prose. Markup that is safe beside a marker matches `known`, or has been replaced by `KNOWN`."""
    for markup in known:
        source = hide_known(source, markup) if _HAS_SIGN.search(source) else source
    if not _HAS_SIGN.search(source):
        return []
    shaped = (match.span() for shape in _BY_SIGIL for match in shape.finditer(source))
    return [*_bracketed(source), *_elements(source), *shaped]


def hide_known(source: str, markup: re.Pattern[str]) -> str:
    return markup.sub(lambda known: KNOWN * len(known[0]), source)


def _bracketed(source: str) -> Iterator[Span]:
    opened: dict[str, list[int]] = defaultdict(list)
    for match in _BRACKET.finditer(source):
        if closer := _CLOSERS.get(match[0]):
            opened[closer].append(match.start())
        elif opened[match[0]]:
            start = opened[match[0]].pop()
            glued = _GLUED_AFTER.match(source, match.end())
            yield _with_base(source, start, match.end()), glued.end() if glued else match.end()
        elif match[0] != ">":
            yield 0, match.end()
    # It may be closed in a later paragraph, or not typed yet.
    yield from ((starts[0], len(source)) for closer, starts in opened.items() if starts and closer != ">")


def _with_base(source: str, start: int, end: int) -> int:
    """A reading or an attribute belongs to the word before it. A citation such as [1] does not."""
    if source[start] in "{｛" or (_READING.match(source, start, end) and not source.startswith("<!--", start)):
        base = _WORD_BEFORE.search(source, max(start - 40, 0), start)
        return base.start() if base else start
    return start


def _elements(source: str) -> Iterator[Span]:
    """What an unknown tag encloses may be code, a reading or a key."""
    opened: dict[str, list[int]] = defaultdict(list)
    for name, opens, start, end in tags_in(source):
        if opens:
            opened[name].append(start)
        elif opened[name]:
            yield opened[name].pop(), end
