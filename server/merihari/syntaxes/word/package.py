"""Opening a Word file, or saying quickly why it cannot be."""

import io
import zipfile
from pathlib import Path
from typing import Any, TypeAlias

import docx
from docx.document import Document as WordFile

from merihari.errors import LimitError, MerihariError
from merihari.messages import _, os_reason

Element: TypeAlias = Any  # lxml has no types of its own

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAX_MEGABYTES = 500
MAX_XML_MEGABYTES = 50  # parsed, it takes about ten times that

_MEGABYTE = 1_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_OTHER_KINDS = (b"purl.oclc.org/ooxml/officeDocument", b".macroEnabled", b"wordprocessingml.template.main")


def open_word_file(path: Path) -> WordFile:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_MEGABYTES * _MEGABYTE + 1)
    except OSError as error:
        raise MerihariError(f"{path}: {os_reason(error)}") from error
    if data.startswith(_COMPOUND_FILE) and _ENCRYPTED in data:
        raise MerihariError(_("{path}: protected by a password; save a copy without one in Word").format(path=path))
    if data.startswith((_COMPOUND_FILE, b"{\\rtf")):
        raise MerihariError(_("{path}: in Word's old .doc format; save it as .docx in Word").format(path=path))
    try:
        _refuse_unreadable(path, data)
        word_file = docx.Document(io.BytesIO(data))
        word_file.element.body.tag  # noqa: B018 (it may have none)
    except (MerihariError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx each have their own
        raise MerihariError(
            _("{path}: damaged, or not a Word document; open it in Word and save it again").format(path=path)
        ) from error
    return word_file


def related(word_file: WordFile, relationship: str) -> list[Element]:
    """What a part such as the styles holds. python-docx's own way would add the part to a file that lacks it."""
    links = (link for link in word_file.part.rels.values() if link.reltype == relationship and not link.is_external)
    return [child for link in links for child in getattr(link.target_part, "element", ())]


def value_of(element: Element | None, path: str) -> str | None:
    """A property such as `pPr/pStyle`. One that is only present, as `b` may be, gives an empty string."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(f"{W}val", "")


def _refuse_unreadable(path: Path, data: bytes) -> None:
    too_big = _("{path}: unpacks past the limit of {whole} MB, or {xml} MB without its pictures")
    over_limit = LimitError(too_big.format(path=path, whole=MAX_MEGABYTES, xml=MAX_XML_MEGABYTES))
    if len(data) > MAX_MEGABYTES * _MEGABYTE:
        raise over_limit
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        xml = sum(part.file_size for part in parts if part.filename.lower().endswith((".xml", ".rels")))
        if xml > MAX_XML_MEGABYTES * _MEGABYTE or sum(part.file_size for part in parts) > MAX_MEGABYTES * _MEGABYTE:
            raise over_limit
        # Only the main part counts: a workbook with macros may be embedded in an ordinary document.
        main = [tag for tag in archive.read("[Content_Types].xml").split(b"<") if b'"/word/document' in tag]
        if any(kind in text for text in (*main, archive.read("_rels/.rels")) for kind in _OTHER_KINDS):
            raise MerihariError(
                _("{path}: a template, or in the macro or Strict format; save it as .docx in Word").format(path=path)
            )
