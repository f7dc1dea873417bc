"""Progress bars on standard error, and work spread over the cores."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

import joblib
from rich.console import Console
from rich.progress import track

T = TypeVar("T")


def progress(steps: Iterable[T], label: str, total: int | None = None) -> Iterable[T]:
    console = Console(stderr=True)
    return track(steps, label, total, console=console, transient=True, disable=not console.is_terminal)


def parallel(work: Callable[..., T], jobs: Sequence[tuple[Any, ...]], label: str) -> list[T]:
    """`work(*job)` for each job, in order."""
    # joblib's own processes cannot start inside a frozen program.
    backend = "threading" if getattr(sys, "frozen", False) else "loky"
    pool = joblib.Parallel(-1 if len(jobs) > 1 else 1, backend=backend, return_as="generator")
    return list(progress(pool(joblib.delayed(work)(*job) for job in jobs), label, len(jobs)))
