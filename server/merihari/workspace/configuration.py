"""Settings from merihari.toml or pyproject.toml, under the flags or editor settings that override them."""

import os
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from merihari.errors import MerihariError
from merihari.messages import _
from merihari.rules import RULES
from merihari.settings import EmphasisSettings, Level, Notation, OrderSettings, Settings
from merihari.workspace.files import read_file

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_CHOICES: dict[str, tuple[object, ...]] = {
    "order.enabled": (True, False),
    "order.sensitivity": get_args(Level),
    "emphasis.enabled": (True, False),
    "emphasis.amount": get_args(Level),
    "emphasis.notation": get_args(Notation),
    **{f"rules.{code}": (True, False) for code in RULES},
}
KEYS = (*_CHOICES, "models", "exclude")
SECTIONS = ("order", "emphasis", "rules")

# Text files that programs read.
_NOT_PROSE = ("requirements.txt", "requirements[-_.]*.txt", "constraints.txt", "CMakeLists.txt", "robots.txt")


def find_settings(
    path: Path | None,
    overrides: Mapping[str, object] = {},
    base: Path | None = None,
    *,
    defaults: Mapping[str, object] = {},
) -> Settings:
    """The settings for a file or a folder, from the nearest settings file at or above it.

    An override of None is not set. Paths in `overrides` start from `base`, which also stands in for a missing `path`.
    `defaults` apply where neither the file nor an override speaks.
    """
    start = path or base
    here = absolute(base or Path())
    stored = _nearest(absolute(start)) if start else {}
    values = _checked(defaults, here, _("settings")) | stored | _checked(overrides, here, _("settings"))

    def section(name: str) -> dict[str, Any]:
        return {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{name}.")}

    order, emphasis = OrderSettings(**section("order")), EmphasisSettings(**section("emphasis"))
    rules_off = frozenset(code for code, is_on in section("rules").items() if not is_on)
    return Settings(order, emphasis, rules_off, values.get("models"), *values.get("exclude", ()))


def is_excluded(path: Path, settings: Settings) -> bool:
    path, root = absolute(path), settings.exclude_root
    if any(fnmatchcase(path.name, pattern) for pattern in _NOT_PROSE):
        return True
    if root is None or not path.is_relative_to(root):
        return False
    return ignore_patterns(settings.exclude).match_file(composed(path.relative_to(root).as_posix()))


def composed(name: str) -> str:
    """macOS may store が as か and a mark, while a pattern is typed with が."""
    return unicodedata.normalize("NFC", name)


def absolute(path: Path) -> Path:
    """Without `..`, but with its symlinks: a linked draft belongs to the project that it is linked into."""
    return Path(os.path.abspath(path))  # noqa: PTH100 (Path.absolute leaves D: and D:a.md relative)


def _nearest(start: Path) -> dict[str, Any]:
    for folder in (start, *start.parents):
        own, project = folder / "merihari.toml", folder / "pyproject.toml"
        # Unlike Path.is_file, this does not raise in a folder that may not be searched.
        if os.path.isfile(own):  # noqa: PTH113
            return _checked(_table(own), folder, str(own))
        # Another tool's broken pyproject.toml is not ours to report.
        if os.path.isfile(project) and "merihari" in read_file(project).text:  # noqa: PTH113
            match _table(project):
                case {"tool": {"merihari": dict(table)}}:
                    return _checked(table, folder, f"{project}: [tool.merihari]")
    return {}


def _table(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_file(path).text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MerihariError(_("{path}: not valid TOML: {error}").format(path=path, error=error)) from error


def _checked(table: Mapping[str, object], folder: Path, origin: str) -> dict[str, Any]:
    try:
        return {key: _value(key, value, folder) for key, value in _dotted(table) if value is not None}
    except ValueError as error:
        raise MerihariError(f"{origin}: {error}") from error


def _dotted(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and not prefix and key in SECTIONS:
            yield from _dotted(value, f"{key}.")
        else:
            yield prefix + key, value


def _value(key: str, value: object, folder: Path) -> object:
    if key not in KEYS:
        raise ValueError(_("unknown key {key!r}; the keys are {keys}").format(key=key, keys=", ".join(KEYS)))
    if key == "models":
        if not isinstance(value, str | Path) or "\0" in str(value):
            raise ValueError(_("models is {value!r}; it must be the path of a folder").format(value=value))
        # An empty path selects the shipped models, which lets a subfolder or an editor go back to them.
        return folder / os.path.expanduser(value) if value else None  # noqa: PTH111 (Path's raises on ~nobody)
    if key == "exclude":
        if not isinstance(value, list | tuple) or not all(isinstance(pattern, str) for pattern in value):
            raise ValueError(
                _('exclude is {value!r}; it must be a list of patterns, such as ["drafts/"]').format(value=value)
            )
        try:
            ignore_patterns(tuple(value))
        except ValueError as error:
            raise ValueError(_("exclude has a malformed pattern: {error}").format(error=error)) from error
        return tuple(value), folder
    # 1 equals True, so the types are compared too.
    if not any(value == choice and type(value) is type(choice) for choice in _CHOICES[key]):
        choices = ", ".join(map(str, _CHOICES[key])).lower()
        raise ValueError(
            _("{key} is {value!r}; the choices are {choices}").format(key=key, value=value, choices=choices)
        )
    return value


@lru_cache(maxsize=32)
def ignore_patterns(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    """Raises ValueError if one is malformed."""
    from pathspec import GitIgnoreSpec  # a run on one file seldom needs it

    return GitIgnoreSpec.from_lines(map(composed, lines))
