"""Model folders: a manifest with a format version, beside one file of arrays for each model.

Nothing is unpickled, since a cloned workspace can name the folder.
"""

import json
import zipfile
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from merihari.errors import ModelError

FORMAT = 1
MANIFEST = "manifest.json"

Name = Literal["order", "emphasis"]
Arrays = Mapping[str, NDArray[Any]]
Model = TypeVar("Model")

_PACKAGE = Path(__file__).parent
# A wheel holds the models inside the package; a checkout holds them at its root.
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"
_LARGEST_UNPACKED = 200 << 20


def locate(name: Name, folder: Path | None) -> Path:
    """The model's file in `folder`, or the shipped one if the folder's manifest does not list it."""
    folder = folder or SHIPPED
    return (folder if name in _listed(folder) else SHIPPED) / f"{name}.npz"


def load(path: Path, build: Callable[[Arrays], Model]) -> Model:
    try:
        with np.load(path, allow_pickle=False) as file:
            if sum(member.file_size for member in file.zip.infolist()) > _LARGEST_UNPACKED:
                raise ValueError("far larger than any model")
            return build(dict(file))
    except OSError as error:
        raise ModelError(f"{path}: cannot read the model: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: the model is damaged; learn it again or reinstall Merihari") from error


def group(arrays: Arrays, prefix: str) -> dict[str, NDArray[Any]]:
    """The arrays named `prefix.name`, by `name`."""
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}


def prefixed(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def save(name: Name, folder: Path, arrays: Arrays) -> None:
    """Add a model to `folder`, keeping the other. A server may be reading it, so each file appears whole."""
    folder.mkdir(parents=True, exist_ok=True)
    names = {name, *(_listed(folder) if (folder / MANIFEST).exists() else ())}
    draft = folder / f".{name}.npz"
    np.savez(draft, allow_pickle=False, **arrays)  # weights barely compress, and inflating them delays every start
    draft.replace(folder / f"{name}.npz")
    draft.write_text(json.dumps({"format": FORMAT, "models": sorted(names)}) + "\n", "utf-8")
    draft.replace(folder / MANIFEST)


def _listed(folder: Path) -> list[str]:
    path = folder / MANIFEST
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise ModelError(f"{path}: model format {manifest['format']} is newer than {FORMAT}; upgrade Merihari")
        return list(manifest["models"])
    except OSError as error:
        raise ModelError(f"{folder}: not a model folder: {MANIFEST}: {error.strerror}") from error
    except (LookupError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: the model manifest is damaged") from error
