"""Text for the user, in their language.

It is written in English inside `_(…)`, and translated by the gettext catalogue in `locale/`. It is plain text and may
quote the document, so whatever shows it must escape it.
"""

import gettext
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["ja", "en"]

DOMAIN = "merihari"
LOCALES = Path(__file__).with_name("locale")

_editor_locale: str | None = None
_chosen: ContextVar[Language | None] = ContextVar("language", default=None)


def language() -> Language:
    """The editor's, or else the environment's, or else the system's."""
    locales = (_chosen.get(), _editor_locale, *map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    return language_of(next(filter(None, locales), None) or _system_locale())


def language_of(locale: str | None) -> Language:
    return "ja" if (locale or "").lower().startswith("ja") else "en"


def use_editor_locale(locale: str | None) -> None:
    """Terminal editors send none, but pass on their environment."""
    global _editor_locale
    _editor_locale = locale


@contextmanager
def in_language(chosen: Language) -> Iterator[None]:
    """For output that holds a message in more than one language."""
    token = _chosen.set(chosen)
    try:
        yield
    finally:
        _chosen.reset(token)


def _(message: str) -> str:
    """Fill the blanks afterwards: `_("{path}: no such folder").format(path=path)`."""
    return _catalogue(language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(language()).ngettext(singular, plural, count)


def translatable(message: str) -> str:
    """Marks a constant for the catalogue. Pass it through `_` when it is shown, by which time the language is known."""
    return message


def escaped_for_markdown(text: str) -> str:
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)


def os_reason(error: OSError) -> str:
    """Python has the C library's wording in English only. The catalogue holds those that a user is likely to meet."""
    return _(error.strerror or str(error))


@cache
def _catalogue(language: Language) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALES, [language], fallback=True)


@cache
def _system_locale() -> str | None:
    """Windows sets no LANG, and macOS sets it only in a terminal."""
    if sys.platform == "win32":
        import ctypes
        import locale

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage())
    if sys.platform == "darwin":
        import plistlib

        with suppress(Exception):  # whatever is wrong with that file, English will do
            preferences = Path.home() / "Library/Preferences/.GlobalPreferences.plist"
            return str(plistlib.loads(preferences.read_bytes())["AppleLanguages"][0])
    return None
