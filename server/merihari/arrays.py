"""A model is named arrays. A part of it is those whose names share a prefix."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]


def group(arrays: Arrays, prefix: str) -> dict[str, NDArray[Any]]:
    """The arrays named `prefix.name`, by `name`."""
    return {name.removeprefix(f"{prefix}."): array for name, array in arrays.items() if name.startswith(f"{prefix}.")}


def prefixed(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}
