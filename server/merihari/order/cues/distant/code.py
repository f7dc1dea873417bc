"""Code that uses what only a later step makes or installs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from merihari.document.blocks import Kind
from merihari.document.cache import cached_by_text
from merihari.order.cues.distant.breach import Breach, weight_of
from merihari.order.cues.distant.instructions import is_step
from merihari.order.cues.layout import Layout
from merihari.order.cues.reason import Reason

CODE = Reason(
    "code",
    "「{0}」のコードは、後の「{1}」で用意するものを使っています",
    "The code under “{0}” uses what is only made later, under “{1}”",
)

_LONGEST, _NEAR = 4000, 32  # characters of a block that are read, and blocks
_NAME = r"([A-Za-z_][\w-]{1,40}+)"
_FILE = r"([\w-]{1,40}+\.(?:py|js|ts|mjs|rb|go|rs|sh|c|java|ya?ml|json|toml|sql|txt|csv|conf|html|service)\b)"
_PROMPT = r"^(?:[$%] |>>> )?(?:sudo )?"
_DECLARES = re.compile(
    rf"{_PROMPT}(?:(?:export )?(?:const|let|var|def|class|function|func|fn) {_NAME}|{_NAME} = "
    rf"|import \S{{1,40}} as {_NAME}|import {_NAME}$|(?i:create table (?:if not exists )?){_NAME})",
    re.MULTILINE | re.ASCII,
)
_CREATES = re.compile(
    rf"{_PROMPT}(?:mkdir (?:-p )?{_NAME}$|git clone \S{{1,200}}/{_NAME}|docker build -t {_NAME}|touch {_FILE}"
    rf"|(?:pip3?|npm|gem|brew|apt|apt-get|yarn|pnpm|uv|cargo) (?:install|add|i) (?:-[\w-]{{1,12}} ){{0,2}}{_NAME})"
    rf"|python3? -m venv \.?{_NAME}",
    re.MULTILINE | re.ASCII,
)
_WRITES = re.compile(
    rf"{_FILE}[ 」]?(?:という(?:名前[のでを])?)?(?:ファイル)?(?:を(?:新規|新しく)?作|として保存|で保存|に保存)",
    re.ASCII,
)
_USES = re.compile(
    rf"(?<![\w.\"'/-]){_NAME}(?=[.(\[])|[(,] ?{_NAME}[,)]|\b(?:cd|source|INTO|FROM|UPDATE) \.?{_NAME}"
    rf"|docker run .{{0,80}} {_NAME}$|{_PROMPT}(?:from |import |npx )?{_NAME}(?= [^=]|$)"
    rf"|(?:require\(|from )['\"]{_NAME}",
    re.MULTILINE | re.ASCII,
)
_READS = re.compile(_FILE, re.ASCII)
# In each, a command needs those before it.
_ROUTINES = (
    ("git init", "git add", "git commit", "git push"),
    ("git remote add", "git push"),
    ("docker build", "docker run"),
    ("docker build", "docker push"),
    ("terraform init", "terraform plan", "terraform apply"),
    ("makemigrations", "manage.py migrate"),
    ("npm init", "npm install"),
    ("cargo new", "cargo run"),
    ("go mod init", "go run"),
    ("ssh-keygen", "ssh-copy-id"),
    ("ssh-keygen", "ssh-add"),
    ("daemon-reload", "systemctl start"),
)


class _Names(NamedTuple):
    declared: frozenset[str]  # a text may well show one of these in use, and then how it is made
    created: frozenset[str]
    used: frozenset[str]


def _found(pattern: re.Pattern[str], text: str) -> frozenset[str]:
    return frozenset(match[match.lastindex or 0] for match in pattern.finditer(text, 0, _LONGEST))


@cached_by_text
def _names(code: str, lead_in: str) -> _Names:
    run = [(routine, place) for routine in _ROUTINES for place, command in enumerate(routine) if command in code]
    declared = _found(_DECLARES, code)
    created = _found(_CREATES, code) | _found(_WRITES, lead_in) | {routine[place] for routine, place in run}
    used = (
        _found(_USES, code) | _found(_READS, code) | {command for routine, place in run for command in routine[:place]}
    )
    return _Names(declared, created, used - declared - created)


def breaches(layout: Layout) -> Iterator[Breach]:
    first_uses: dict[str, int] = {}
    known: set[str] = set()
    for at, paragraph in layout.prose.items():
        code = "\n".join(
            layout.texts[each] for each in range(at, layout.unit_stop(at)) if layout.kinds[each] is Kind.CODE
        )
        if not code:
            continue
        names = _names(code, layout.texts[at])
        for name in sorted((names.declared | names.created) - known):
            earlier, is_created = first_uses.get(name, -_NEAR), name in names.created
            if at - earlier < _NEAR and (is_created or not layout.has_said(name, earlier)):
                is_near, are_steps = (
                    layout.in_one_section(earlier, at),
                    is_step(layout, at) and is_step(layout, earlier),
                )
                weight = weight_of(are_steps and (is_near or is_created), are_steps and is_near)
                yield Breach(CODE, earlier, at, layout.prose[earlier].start, paragraph.start, weight)
        known |= names.declared | names.created
        for name in names.used - known:
            first_uses.setdefault(name, at)
