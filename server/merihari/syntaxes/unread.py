"""Formats that are known not to be plain text, and that no syntax reads. Marks or moves would damage them."""

from pathlib import PurePath

from merihari.messages import _
from merihari.syntaxes import syntax_of

# fmt: off
_MANUSCRIPTS = {
    ".rnw": "Sweave", ".org": "Org", ".textile": "Textile",
    ".wiki": "MediaWiki", ".mediawiki": "MediaWiki", ".saty": "SATySFi", ".rd": "RD", ".pod": "POD", ".texi": "Texinfo",
    ".html": "HTML", ".htm": "HTML", ".xhtml": "HTML", ".dita": "DITA", ".ipynb": "Jupyter", ".rtf": "RTF",
    ".doc": "Word 97", ".odt": "OpenDocument", ".pages": "Pages", ".jtd": "一太郎",
}
_DATA = {
    ".csv": "CSV", ".tsv": "TSV", ".srt": "SubRip", ".vtt": "WebVTT", ".eml": "MIME", ".ks": "KAG", ".rpy": "Ren'Py",
    ".svg": "SVG", ".astro": "Astro", ".svelte": "Svelte", ".twee": "Twee", ".ink": "ink", ".fountain": "Fountain",
}
# fmt: on


def is_unread_manuscript(path: PurePath) -> bool:
    return path.suffix.lower() in _MANUSCRIPTS and not syntax_of(path)


def unread_format(path: PurePath) -> str | None:
    """The name of the file's markup or source language, if it has one that is not read."""
    suffix = path.suffix.lower()
    if syntax_of(path) or suffix[1:].isdigit():  # draft.2 is not a manual page
        return None
    if name := (_MANUSCRIPTS | _DATA).get(suffix):
        return name
    # Imported here since few runs need it. It knows the file names of some 600 languages.
    from pygments.lexers import find_lexer_class_for_filename

    lexer = find_lexer_class_for_filename(path.name) or find_lexer_class_for_filename(path.name.lower())
    return str(lexer.name) if lexer else None


def why_skipped(path: PurePath) -> str:
    return _("Merihari does not read {format}, so it was skipped.").format(format=unread_format(path))
