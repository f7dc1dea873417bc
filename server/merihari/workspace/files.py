"""Documents on disk: read in the encoding that they were saved in, and written without disturbing it."""

import codecs
import errno
import os
import shutil
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from merihari.document.blocks import MAX_CHARACTERS
from merihari.document.edits import Edit
from merihari.errors import LimitError, MerihariError
from merihari.messages import _, os_reason

_MAX_BYTES = 4 * (MAX_CHARACTERS + 1)
_NAMES = {"utf_8": "UTF-8", "cp932": "Shift_JIS", "euc_jp": "EUC-JP", "euc_jis_2004": "EUC-JP", "utf_16": "UTF-16"}
_BOMS = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
_ACCESS_LIST = "system.posix_acl_access"

Splice = tuple[int, int, bytes]  # an edit, in bytes


@dataclass(frozen=True)
class SavedText:
    name: str
    data: bytes
    encoding: str
    text: str  # line ends untouched, without a BOM

    @property
    def is_unicode(self) -> bool:
        """A file that is all ASCII so far may be meant for any encoding."""
        return self.encoding.startswith("utf") and not self.data.isascii()

    def edited(self, edits: Iterable[Edit]) -> bytes:
        pieces, position = [], 0
        for start, end, new in self.splices(edits):
            pieces += [self.data[position:start], new]
            position = end
        return b"".join([*pieces, self.data[position:]])

    def splices(self, edits: Iterable[Edit]) -> list[Splice]:
        """The edits in the file's own bytes. Text that moves keeps its bytes: encoding it again would respell 髙."""
        edits = sorted(edits)
        bom, codec = next((pair for pair in _BOMS.items() if self.data.startswith(pair[0])), (b"", self.encoding))
        offsets = [
            offset for start, end, _text in edits for offset in (start, *_without_gaps(self.text, start, end), end)
        ]
        cuts = [len(bom) + cut for cut in _byte_offsets(self.data[len(bom) :], codec, offsets)]
        moved = {self.text[slice(*offsets[at : at + 2])]: slice(*cuts[at : at + 2]) for at in range(1, len(cuts), 4)}

        def encoded(text: str) -> bytes:
            start, end = _without_gaps(text, 0, len(text))
            if text[start:end] not in moved:
                return self._encode(text, codec)
            return text[:start].encode(codec) + self.data[moved[text[start:end]]] + text[end:].encode(codec)

        return list(zip(cuts[::4], cuts[3::4], (encoded(edit.text) for edit in edits), strict=True))

    def _encode(self, text: str, codec: str) -> bytes:
        for character in text:
            # A codec may also swap in a look-alike without a word, as cp932 does for 〜.
            if character.encode(codec, "replace").decode(codec) != character:
                refusal = _("{path}: {encoding} cannot hold {character!r}; save the file as UTF-8")
                raise MerihariError(refusal.format(path=self.name, encoding=_NAMES[self.encoding], character=character))
        return text.encode(codec)


def decode(data: bytes, name: str) -> SavedText:
    with suppress(UnicodeDecodeError):
        return SavedText(name, data, "utf_8", data.decode("utf-8-sig"))
    from charset_normalizer import from_bytes  # few files need it

    # `chunk_size=0` switches off the heuristics, which refuse good Shift_JIS and garble short UTF-8.
    match = from_bytes(data, cp_isolation=list(_NAMES), steps=1, chunk_size=0, preemptive_behaviour=False).best()
    if match is None:
        raise MerihariError(
            _("{path}: not text in UTF-8, Shift_JIS, EUC-JP, or UTF-16 with a byte order mark").format(path=name)
        )
    return SavedText(name, data, match.encoding, str(match))


def read_stream(stream: BinaryIO, name: str) -> SavedText:
    data = stream.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise LimitError(_("{path}: over the limit of {limit:,} characters").format(path=name, limit=MAX_CHARACTERS))
    return decode(data, name)


def read_file(path: Path) -> SavedText:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise MerihariError(f"{path}: {os_reason(error)}") from error


def from_folder(real: Path, folder: Path) -> Path:
    """Relative if it lies inside the folder, else absolute. Both have their symlinks resolved already."""
    return real.relative_to(folder) if real.is_relative_to(folder) else real


def save_edits(path: Path, saved: SavedText, edits: Iterable[Edit]) -> None:
    """Apply edits that were worked out for `saved`, unless the file has moved on since."""
    data = saved.edited(edits)
    if read_file(path).data != saved.data:
        raise MerihariError(_("{path}: changed since it was read, so nothing was written").format(path=path))
    write_atomically(path, data)


def write_atomically(path: Path, data: bytes, like: Path | None = None) -> None:
    """Whatever happens, the file is either as it was or wholly new. A symlink is followed.

    It keeps its mode, or takes the permissions and the group of `like`, though its owner may always read and write it.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".merihari-{os.urandom(6).hex()}.tmp")
    try:
        if replaces := target.exists():
            _require_writable(target)
        # Private from the start: whoever opens a file can go on reading it after its mode has changed.
        mode = 0o600 if like or replaces else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if like:
                _share_like(like, draft)
            elif replaces:
                _take_owners(target, draft)
                shutil.copystat(target, draft)  # the mode, and extended attributes; writing then sets the time
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise MerihariError(_("{path}: cannot write: {reason}").format(path=path, reason=os_reason(error))) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _require_writable(target: Path) -> None:
    # Renaming would get past a read-only flag, and /dev/null must stay what it is.
    if not (target.is_file() and target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, _("not a writable file"))


def _take_owners(original: Path, draft: Path) -> None:
    status = original.stat()
    if hasattr(os, "chown"):
        with suppress(OSError):  # only a member may choose a group
            os.chown(draft, -1, status.st_gid)
        with suppress(OSError):  # only root may give a file away, as it must in a container
            os.chown(draft, status.st_uid, -1)


def _share_like(original: Path, draft: Path) -> None:
    """Where a step fails, as on a disk without permissions, the draft stays as private as it was made."""
    _take_owners(original, draft)
    status, access_list = original.stat(), _access_list(original)
    mode = status.st_mode & 0o777
    if draft.stat().st_gid != status.st_gid:
        # Its group is other people, who may do only what everyone could.
        everyone = 0 if access_list else mode & (mode >> 3) & 0o7
        mode, access_list = (mode & 0o700) | (everyone << 3) | everyone, None
    with suppress(OSError):
        if sys.platform == "linux":
            if access_list:
                os.setxattr(draft, _ACCESS_LIST, access_list)
            elif _access_list(draft):  # the folder's default
                os.removexattr(draft, _ACCESS_LIST)
        draft.chmod(mode | 0o600)


def _access_list(path: Path) -> bytes | None:
    if sys.platform == "linux":
        with suppress(OSError):
            return os.getxattr(path, _ACCESS_LIST)
    return None


def _without_gaps(text: str, start: int, end: int) -> tuple[int, int]:
    piece = text[start:end].rstrip(" \t\r\n")
    return start + len(piece) - len(piece.lstrip(" \t\r\n")), start + len(piece)


def _byte_offsets(data: bytes, codec: str, offsets: Sequence[int]) -> list[int]:
    """Where each of the ascending character offsets lies in `data`."""
    decoder = codecs.getincrementaldecoder(codec)()
    found, position, characters = [], 0, 0
    for offset in offsets:
        # A character takes at least a byte, so a step of one byte for each missing character never overshoots.
        while (step := offset - characters) > 0 and position < len(data):
            characters += len(decoder.decode(data[position : position + step]))
            position += step
        found.append(position)
    return found
