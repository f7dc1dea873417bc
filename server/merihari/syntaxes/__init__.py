"""The one registry of syntaxes. Nothing outside this package asks which syntax a document has."""

from pathlib import PurePath

from merihari.document.blocks import Document, Syntax
from merihari.syntaxes.asciidoc import AsciiDoc
from merihari.syntaxes.latex import Latex
from merihari.syntaxes.markdown import Markdown
from merihari.syntaxes.plain import Plain
from merihari.syntaxes.review import Review
from merihari.syntaxes.rst import Rst
from merihari.syntaxes.typst import Typst
from merihari.syntaxes.word import Word

_REGISTERED: tuple[Syntax, ...] = (
    Markdown(),
    Plain(),
    Latex(),
    Review(),
    Rst(),
    AsciiDoc(),
    Typst(),
    Word(),
)

SYNTAXES = {syntax.name: syntax for syntax in _REGISTERED if syntax.is_text}  # those that can read a given text
DEFAULT = SYNTAXES["markdown"]  # for a text that has no name
FALLBACK = SYNTAXES["plain"]  # for a file whose suffix no syntax claims

_BY_SUFFIX = {suffix: syntax for syntax in _REGISTERED for suffix in syntax.suffixes}
_BY_REFUSED_SUFFIX = {suffix: syntax for syntax in _REGISTERED for suffix in syntax.refused_suffixes}
_BY_LANGUAGE = {name: syntax for syntax in _REGISTERED for name in (*syntax.language_ids, *syntax.other_language_ids)}


def read(source: str, syntax: str) -> Document:
    return SYNTAXES[syntax].read(source)


def syntax_of(path: PurePath) -> Syntax | None:
    return _BY_SUFFIX.get(path.suffix.lower())


def syntax_for(path: PurePath, chosen: Syntax | None = None) -> Syntax:
    """How to read a file, whatever it is. No choice makes text of a format that is not."""
    own = syntax_of(path)
    if own and not own.is_text:
        return own
    return chosen or own or _BY_REFUSED_SUFFIX.get(path.suffix.lower(), FALLBACK)


def syntax_in_editor(path: PurePath, language: str) -> Syntax | None:
    """None for a document that Merihari leaves alone."""
    by_language, by_suffix = _BY_LANGUAGE.get(language), syntax_of(path)
    if by_suffix and not by_suffix.is_text:
        return None
    if marked_up := [syntax for syntax in (by_language, by_suffix) if syntax not in (None, FALLBACK)]:
        return marked_up[0]
    # Editors call any file that they do not know plain text: a log, subtitles, a table.
    is_prose = by_suffix or path.suffix.lower() in ("", ".text") or language == "novel"
    return by_language if is_prose else None
