"""Opening a Word file, or saying quickly why it cannot be, and saving it with every other part as it was.

python-docx follows every relationship and gives up at one that leads nowhere, which Word itself writes.
So only the parts that are needed are looked for here.
"""

import io
import posixpath
import zipfile
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

from docx.opc.constants import CONTENT_TYPE, NAMESPACE, RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.oxml.parser import parse_xml

from merihari.errors import LimitError, MerihariError
from merihari.messages import _, os_reason

Element: TypeAlias = Any  # lxml has no types of its own

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
MAX_MEGABYTES = 500
MAX_XML_MEGABYTES = 50  # parsed, it takes about ten times that

_MEGABYTE = 1_000_000
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_STRICT = "http://purl.oclc.org/ooxml/officeDocument/relationships/officeDocument"
_OTHER_KINDS = (".macroEnabled", "wordprocessingml.template.main")
_TYPES = "[Content_Types].xml"
_NAME_IS_UTF8 = 0x800  # a flag of a ZIP entry


class _OtherKindError(Exception):
    pass


class _TooBigError(Exception):
    pass


class WordFile:
    def __init__(self, data: bytes) -> None:
        self._parts = _unpacked(data)
        self._names = {_key(name): name for name in self._parts}
        self._parsed_bytes = 0
        self._types = self._parse(_TYPES)
        package_links = self._parse(_links_of(""))
        self._main = _target(package_links, RELATIONSHIP_TYPE.OFFICE_DOCUMENT, "") or ""
        # Only the main part counts: a workbook with macros may be embedded in an ordinary document.
        main_type = "".join(each.get("ContentType", "") for each in self._types_of(self._main))
        if _target(package_links, _STRICT, "") or any(kind in main_type for kind in _OTHER_KINDS):
            raise _OtherKindError
        self._links = self._parse(_links_of(self._main), f'<Relationships xmlns="{NAMESPACE.OPC_RELATIONSHIPS}"/>')
        self._document = self._parse(self._main)
        (self.body,) = self._document.iterchildren(f"{W}body")
        self.styles = self._related(RELATIONSHIP_TYPE.STYLES, "styles")
        self.numbering = self._related(RELATIONSHIP_TYPE.NUMBERING, "numbering")
        self.comments = self._related(RELATIONSHIP_TYPE.COMMENTS, "comments")

    def saved(self) -> bytes:
        changed = {self._main: self._document} | (self._with_comments() if len(self.comments) else {})
        parts = self._parts | {self._names.get(_key(at), at): serialize_part_xml(xml) for at, xml in changed.items()}
        with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in parts.items():
                archive.writestr(name, data)
        return saved.getvalue()

    def _with_comments(self) -> dict[str, Element]:
        """The comments' part, and those that must now name it."""
        changed = {}
        if not (name := _target(self._links, RELATIONSHIP_TYPE.COMMENTS, self._main)):
            folder = posixpath.dirname(self._main)
            names = (posixpath.join(folder, f"comments{number or ''}.xml") for number in count())
            name = next(each for each in names if _key(each) not in self._names)
            link = self._links.find(f"*[@Type='{RELATIONSHIP_TYPE.COMMENTS}']")
            if link is not None:  # it leads nowhere, and there may be only one
                self._links.remove(link)
            taken = {each.get("Id") for each in self._links}
            identifier = next(each for number in count(1) if (each := f"rId{number}") not in taken)
            attributes = {"Id": identifier, "Type": RELATIONSHIP_TYPE.COMMENTS, "Target": posixpath.basename(name)}
            self._links.append(self._links.makeelement(f"{{{NAMESPACE.OPC_RELATIONSHIPS}}}Relationship", attributes))
            changed[_links_of(self._main)] = self._links
        if not self._types_of(name):
            attributes = {"PartName": f"/{name}", "ContentType": CONTENT_TYPE.WML_COMMENTS}
            self._types.append(self._types.makeelement(f"{{{NAMESPACE.OPC_CONTENT_TYPES}}}Override", attributes))
            changed[_TYPES] = self._types
        return changed | {name: self.comments}

    def _types_of(self, name: str) -> list[Element]:
        return [each for each in self._types.iterfind("{*}Override") if _key(each.get("PartName", "")) == _key(name)]

    def _related(self, relationship: str, root: str) -> Element:
        name = _target(self._links, relationship, self._main) or ""
        return self._parse(name, f'<w:{root} xmlns:w="{W[1:-1]}"/>')

    def _parse(self, name: str, if_absent: str = "") -> Element:
        data = self._parts.get(self._names.get(_key(name), ""), b"")
        self._parsed_bytes += len(data)
        if self._parsed_bytes > MAX_XML_MEGABYTES * _MEGABYTE:  # its name need not end in .xml
            raise _TooBigError
        return parse_xml(data or if_absent)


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
        return WordFile(data)
    except _TooBigError:
        too_big = _("{path}: unpacks past the limit of {whole} MB, or {xml} MB without its pictures")
        raise LimitError(too_big.format(path=path, whole=MAX_MEGABYTES, xml=MAX_XML_MEGABYTES)) from None
    except _OtherKindError:
        raise MerihariError(
            _("{path}: a template, or in the macro or Strict format; save it as .docx in Word").format(path=path)
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # zipfile, zlib and lxml each have their own
        raise MerihariError(
            _("{path}: damaged, or not a Word document; open it in Word and save it again").format(path=path)
        ) from error


def _unpacked(data: bytes) -> dict[str, bytes]:
    if len(data) > MAX_MEGABYTES * _MEGABYTE:
        raise _TooBigError
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        xml = sum(part.file_size for part in parts if part.filename.lower().endswith((".xml", ".rels")))
        if xml > MAX_XML_MEGABYTES * _MEGABYTE or sum(part.file_size for part in parts) > MAX_MEGABYTES * _MEGABYTE:
            raise _TooBigError
        return {_entry_name(part): archive.read(part) for part in parts if not part.is_dir()}


def _entry_name(part: zipfile.ZipInfo) -> str:
    """Some archivers write UTF-8 without saying so, or Windows's separator."""
    name = part.filename
    if not part.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return name.replace("\\", "/")


def _key(name: str) -> str:
    """What all the spellings of a part's name share."""
    return unquote(name).lstrip("/").lower()


def _links_of(name: str) -> str:
    folder, file = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{file}.rels")


def _target(links: Element, relationship: str, source: str) -> str | None:
    """The name of the part that `source` leads to, which the file may lack."""
    for link in links.iterfind(f"*[@Type='{relationship}']"):
        target = link.get("Target", "").partition("#")[0].replace("\\", "/")
        if target and link.get("TargetMode") != "External":
            return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")
    return None
