"""Model folders: a manifest with a format version, beside one file of arrays for each model.

Nothing is unpickled, since a cloned workspace can name the folder.
"""

import json
import zipfile
import zlib
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, TypeVar

import numpy as np

from merihari.arrays import Arrays
from merihari.errors import ModelError
from merihari.messages import _, os_reason

FORMAT = 1
MANIFEST = "manifest.json"

Name = Literal["order", "emphasis"]
Model = TypeVar("Model")

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the models inside the package; a checkout holds them at its root.
SHIPPED = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1] / "models"
_LARGEST_UNPACKED = 200 << 20

# Arrays that older models lack, by file name. Loading fills them in, so no other code meets an older model.
_ADDED_LATER: dict[str, Arrays] = {
    # These suit the networks that were shipped without them.
    "order.npz": {
        "threshold.swap_low": np.array(7.5),
        "threshold.swap_normal": np.array(6.5),
        "threshold.swap_high": np.array(4.0),
        "threshold.move_low": np.array(8.0),
        "threshold.move_normal": np.array(7.0),
        "threshold.move_high": np.array(5.0),
    },
}


def locate(name: Name, folder: Path | None) -> Path:
    """The model's file in `folder`, or the shipped one if the folder's manifest does not list it."""
    folder = folder or SHIPPED
    return (folder if name in _listed(folder) else SHIPPED) / f"{name}.npz"


def load(path: Path, build: Callable[[Arrays], Model]) -> Model:
    try:
        with np.load(path, allow_pickle=False) as file:
            if sum(member.file_size for member in file.zip.infolist()) > _LARGEST_UNPACKED:
                raise ValueError("far larger than any model")
            arrays = dict(file)
        if not all(np.isfinite(array).all() for name, array in arrays.items() if not name.endswith("_names")):
            raise ValueError("a weight is not a number")
        return build({**_ADDED_LATER.get(path.name, {}), **arrays})
    except OSError as error:
        raise ModelError(
            _("{path}: cannot read the model: {reason}").format(path=path, reason=os_reason(error))
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError) as error:
        raise ModelError(
            _("{path}: the model is damaged; learn it again or reinstall Merihari").format(path=path)
        ) from error


def load_cached(name: Name, folder: Path | None, build: Callable[[Arrays], Model]) -> Model:
    path = locate(name, folder)
    # The time is in the key, so that a model learnt again takes effect without a restart.
    model: Model = _loaded(path, path.stat().st_mtime_ns if path.exists() else 0, build)
    return model


@lru_cache(maxsize=6)
def _loaded(path: Path, _modified: int, build: Callable[[Arrays], Any]) -> Any:
    return load(path, build)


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
            refusal = _("{path}: model format {found} is newer than {known}; upgrade Merihari")
            raise ModelError(refusal.format(path=path, found=manifest["format"], known=FORMAT))
        return list(manifest["models"])
    except OSError as error:
        reason = f"{MANIFEST}: {os_reason(error)}"
        raise ModelError(_("{path}: not a model folder: {reason}").format(path=folder, reason=reason)) from error
    except (LookupError, TypeError, ValueError) as error:
        raise ModelError(_("{path}: the model manifest is damaged").format(path=path)) from error
