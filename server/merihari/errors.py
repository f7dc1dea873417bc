"""Failures that a user can act on."""

from collections.abc import Callable


class MerihariError(Exception):
    """Its message is one line that names the cause, fit to show without a traceback."""


class LimitError(MerihariError):
    """The document is past a stated limit."""


class ModelError(MerihariError):
    """A model folder is missing, damaged or in a newer format."""


class RefusedError(Exception):
    """An edit that the writer asked for cannot be made, or not safely."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class CancelledError(Exception):
    """A newer edit made this analysis pointless."""


# Long work calls this now and then. It raises CancelledError once the result is no longer wanted.
Checkpoint = Callable[[], None]


def never_cancelled() -> None:
    pass
