"""The same work on many documents: on every core, in order, and carrying on past one that fails."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe, progress_bar
from merihari.errors import MerihariError
from merihari.messages import _

Result = TypeVar("Result")

# A worker takes about as long to start as this many bytes take to analyse.
_BYTES_A_WORKER = 300_000


class _Failure(NamedTuple):
    message: str


class Batch(Generic[Result]):
    """`work` is sent to other processes, so it is a module's function or a `partial` of one.

    `finish` is done here to each result, while they go on. It suits work that the chapters of a book share.
    """

    def __init__(
        self,
        work: Callable[[Source], Result],
        sources: Sequence[Source],
        *,
        finish: Callable[[Result], Result] = lambda result: result,
        progress: bool = False,
        parallel: bool = True,
    ) -> None:
        self._work, self._sources = partial(_attempt, work), sources
        self._progress = progress and len(sources) > 1 and sys.stderr.isatty()
        self._parallel, self._finish = parallel, finish
        self.errors: list[str] = []

    def __iter__(self) -> Iterator[Result]:
        with closing(self._outcomes()) as outcomes:
            for done in range(len(self._sources)):
                label = f"{done:,}/{len(self._sources):,}"
                with progress_bar(done / len(self._sources), label) if self._progress else nullcontext():
                    outcome = self._finished(next(outcomes), self._sources[done])
                if isinstance(outcome, _Failure):
                    self.fail(outcome.message)
                else:
                    yield outcome

    def _finished(self, outcome: Result | _Failure, source: Source) -> Result | _Failure:
        return outcome if isinstance(outcome, _Failure) else _attempt(lambda _source: self._finish(outcome), source)

    def fail(self, message: str) -> None:
        """A bad model or settings file fails every document alike, and is reported once."""
        if message not in self.errors:
            self.errors.append(message)
            complain(message)

    def _outcomes(self) -> Generator[Result | _Failure, None, None]:
        worth = sum(source.size() for source in self._sources) // _BYTES_A_WORKER
        workers = min(_cores(), len(self._sources), worth)
        if workers < 2 or not self._parallel or any(source.is_stream() for source in self._sources):
            yield from map(self._work, self._sources)
            return
        # Imported here to keep them out of a single file's start-up. joblib's pool cannot start in a frozen program.
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(workers, get_context("spawn"), _watch_parent)
        try:
            # The first jobs start the workers.
            with _interrupts_ignored():
                first = pool.map(self._work, self._sources[:workers])
            yield from chain(first, pool.map(self._work, self._sources[workers:]))
        except BrokenExecutor as error:
            raise MerihariError(_("a worker process was killed, perhaps for want of memory")) from error
        finally:
            with _interrupts_ignored():
                pool.shutdown(cancel_futures=True)


def _attempt(work: Callable[[Source], Result], source: Source) -> Result | _Failure:
    try:
        return work(source)
    except MerihariError as error:
        return _Failure(str(error))
    except Exception as error:
        return _Failure(f"{source.name}: {describe(error)}")


def _cores() -> int:
    # Windows allows a pool 61 processes.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else min(os.cpu_count() or 1, 61)


@contextmanager
def _interrupts_ignored() -> Iterator[None]:
    """Workers that start now inherit this, so Ctrl-C prints no traceback from one that is still importing."""
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _watch_parent() -> None:
    """A worker would wait for ever if the command were killed."""
    from multiprocessing import parent_process

    def leave_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=leave_with_parent, daemon=True).start()
