"""What applies to one document: its settings and dismissals, and what stands in for any that are faulty."""

import os
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from merihari.analysis import OpenDocument, Setup
from merihari.errors import MerihariError, ModelError
from merihari.syntaxes import FALLBACK
from merihari.workspace import dismissals
from merihari.workspace.configuration import KEYS, SECTIONS, find_settings, is_excluded

NAMES = frozenset(key.partition(".")[0] for key in KEYS)
# These share the section with the server's settings, but are the client's own business.
_CLIENT_KEYS = frozenset({"status", "storage", "trace", "server"})
_LOADING = threading.Lock()  # or two threads would each read a copy of the models


@dataclass(frozen=True)
class Preferences:
    """Unequal whenever the document needs analysing again."""

    setup: Setup
    excluded: bool
    models_changed: float | None
    faults: tuple[str, ...]


def explicit(section: object) -> dict[str, object]:
    """The keys that an editor has set, dotted. Some editors wrap them in the section's name."""
    if not isinstance(section, Mapping):
        return {}
    values = explicit(section.get("merihari"))
    for key, value in section.items():
        if key in SECTIONS and isinstance(value, Mapping):
            values |= {f"{key}.{name}": inner for name, inner in value.items()}
        elif key != "merihari" and key not in _CLIENT_KEYS:
            values[key] = value
    # Lua writes an empty table as a list.
    return {key: value for key, value in values.items() if value is not None and (value != [] or key == "exclude")}


def find(path: Path | None, folder: Path | None, language_id: str, overrides: Mapping[str, object]) -> Preferences:
    """A faulty setting or file is left out and named, and the rest still applies."""
    faults, usable = [], {}
    for key, value in overrides.items():
        if key == "models" and isinstance(value, str) and folder:
            value = value.replace("${workspaceFolder}", str(folder))
        try:
            find_settings(None, {key: value})
            usable[key] = value
        except MerihariError as error:
            faults.append(str(error))
    # Fiction uses emphasis differently.
    defaults = {"emphasis.enabled": language_id != "novel"}
    try:
        settings = find_settings(path, usable, folder or (path and path.parent), defaults=defaults)
    except MerihariError as error:
        faults.append(str(error))
        settings = find_settings(None, usable, defaults=defaults)
    try:
        dismissed = dismissals.load_for(path, folder)
    except (MerihariError, OSError) as error:
        faults.append(str(error))
        dismissed = dismissals.Dismissals()
    excluded = path is not None and is_excluded(path, settings)
    return Preferences(Setup(settings, dismissed), excluded, _changed(settings.models), tuple(faults))


def load(preferences: Preferences) -> tuple[Setup | None, tuple[str, ...]]:
    """A setup whose models are read, and every fault. The shipped models stand in for a bad folder."""
    setup, faults = preferences.setup, preferences.faults
    if preferences.excluded:
        return None, faults
    for settings in (setup.settings, replace(setup.settings, models=None)):
        try:
            setup = replace(setup, settings=settings)
            with _LOADING:
                setup.load()
            return setup, faults
        except (ModelError, OSError, MemoryError) as error:
            faults += (str(error) or repr(error),)
    return None, faults


def warm_up(flags: Mapping[str, object]) -> None:
    """Read what the first document is likely to need. A fault is reported when a document meets it."""
    with suppress(Exception):
        setup, _ = load(find(None, None, "", flags))
        if setup:
            OpenDocument("辞書を読み込みます。", FALLBACK, setup).current.highlights()


def _changed(models: Path | None) -> float | None:
    """Saving a model renames a file in its folder, which moves the folder's time."""
    return os.path.getmtime(models) if models and os.path.isdir(models) else None  # noqa: PTH112, PTH204 (Path's raise)
