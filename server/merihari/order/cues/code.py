"""A step whose code uses a name or a file that only a later step makes."""

import re
from collections.abc import Iterator

from merihari.discourse.paragraph import Paragraph
from merihari.document.blocks import Kind
from merihari.document.cache import cached_by_text
from merihari.messages import translatable
from merihari.order.cues.text import LIKELY, NOTHING, Cue, Text
from merihari.order.violation import Violation
from merihari.patterns import lazy_regex

CODE = Cue(
    "code", LIKELY, NOTHING, translatable("The code under “{earlier}” uses {name}, which is only made under “{later}”")
)

_LONGEST = 4000  # characters of a step's code that are read
_NAME = r"([A-Za-z_][\w-]{1,40}+)"
_FILE = r"([\w-]{1,40}+\.[a-z]{1,7}\b)"
_MAKES = lazy_regex(
    rf"^(?:[$%] |>>> )?(?:(?:export )?(?:const|let|var|def|class|function|func|fn) {_NAME}|{_NAME} = "
    rf"|import \S{{1,40}} as {_NAME}|(?i:create table (?:if not exists )?){_NAME}|mkdir (?:-p )?{_NAME}$|touch {_FILE})"
    rf"|{_FILE}[ 」]?(?:という(?:名前[のでを])?)?(?:ファイル)?(?:を(?:新規|新しく)?作|として保存|[でに]保存)",
    re.MULTILINE | re.ASCII,
)


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    if not text.is_short or not (code := _code(text, at)) or not text.is_step(at):
        return
    for name in _made(f"{text.entries[at].text}\n{code}"):
        first = next((index for index in reversed(text.above(at)) if name in text.entries[index].text), None)
        # A text may well show a thing in use, and then how it is made. Only its steps must come in order.
        for earlier, other in text.before(at):
            is_first_use = first is not None and earlier <= first <= earlier + len(text.attached(earlier))
            if (
                is_first_use
                and text.is_step(earlier)
                and _only_uses(text.entries[earlier].text, _code(text, earlier), name)
            ):
                yield text.violation(CODE, (earlier, other.opening), (at, paragraph.opening), name=name)
                return


def _code(text: Text, at: int) -> str:
    return "\n".join(each.text for each in text.attached(at) if each.kind is Kind.CODE)[:_LONGEST]


@cached_by_text
def _made(source: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(match[match.lastindex or 0] for match in _MAKES.finditer(source)))


def _only_uses(prose: str, code: str, name: str) -> bool:
    is_used = re.search(rf"(?<![\w.'\"-]){re.escape(name)}(?![\w'\"-]| ?[=:][^=])", code, re.ASCII)
    return bool(is_used) and name not in _made(f"{prose}\n{code}")
