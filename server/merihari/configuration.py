"""Settings from merihari.toml or pyproject.toml, under the flags or editor settings that override them."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, get_args

from pathspec import GitIgnoreSpec

from merihari.errors import MerihariError
from merihari.files import read_file
from merihari.settings import EmphasisSettings, Level, Notation, OrderSettings, Settings

_CHOICES: dict[str, tuple[object, ...]] = {
    "order.enabled": (True, False),
    "order.sensitivity": get_args(Level),
    "emphasis.enabled": (True, False),
    "emphasis.amount": get_args(Level),
    "emphasis.notation": get_args(Notation),
}
KEYS = (*_CHOICES, "models", "exclude")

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
    values = _checked(defaults, here, "settings") | stored | _checked(overrides, here, "settings")

    def section(name: str) -> dict[str, Any]:
        return {key.partition(".")[2]: value for key, value in values.items() if key.startswith(f"{name}.")}

    order, emphasis = OrderSettings(**section("order")), EmphasisSettings(**section("emphasis"))
    return Settings(order, emphasis, values.get("models"), *values.get("exclude", ()))


def is_excluded(path: Path, settings: Settings) -> bool:
    path, root = absolute(path), settings.exclude_root
    if _patterns(_NOT_PROSE).match_file(path.name):
        return True
    if root is None or not path.is_relative_to(root):
        return False
    return _patterns(settings.exclude).match_file(path.relative_to(root))


def absolute(path: Path) -> Path:
    """Without `..`, but with its symlinks: a linked draft belongs to the project that it is linked into."""
    return Path(os.path.normpath(path.absolute()))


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
        raise MerihariError(f"{path}: not valid TOML: {error}") from error


def _checked(table: Mapping[str, object], folder: Path, origin: str) -> dict[str, Any]:
    try:
        return {key: _value(key, value, folder) for key, value in _dotted(table) if value is not None}
    except ValueError as error:
        raise MerihariError(f"{origin}: {error}") from error


def _dotted(table: Mapping[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and not prefix and key in ("order", "emphasis"):
            yield from _dotted(value, f"{key}.")
        else:
            yield prefix + key, value


def _value(key: str, value: object, folder: Path) -> object:
    if key not in KEYS:
        raise ValueError(f"unknown key {key!r}; the keys are {', '.join(KEYS)}")
    if key == "models":
        if not isinstance(value, str | Path) or "\0" in str(value):
            raise ValueError(f"models is {value!r}; it must be the path of a folder")
        # An empty path selects the shipped models, which lets a subfolder or an editor go back to them.
        return folder / os.path.expanduser(value) if value else None  # noqa: PTH111 (Path's raises on ~nobody)
    if key == "exclude":
        if not isinstance(value, list | tuple) or not all(isinstance(pattern, str) for pattern in value):
            raise ValueError(f'exclude is {value!r}; it must be a list of patterns, such as ["drafts/"]')
        try:
            _patterns(tuple(value))
        except ValueError as error:
            raise ValueError(f"exclude has a malformed pattern: {error}") from error
        return tuple(value), folder
    # 1 equals True, so the types are compared too.
    if not any(value == choice and type(value) is type(choice) for choice in _CHOICES[key]):
        raise ValueError(f"{key} is {value!r}; the choices are {', '.join(map(str, _CHOICES[key])).lower()}")
    return value


@lru_cache(maxsize=32)
def _patterns(lines: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(lines)
