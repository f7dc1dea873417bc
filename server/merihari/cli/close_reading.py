"""Close readings from the command line, one document after another."""

import asyncio

from merihari.analysis import Version
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe, progress_line
from merihari.errors import RefusedError
from merihari.llm.model import BrokenAnswerError, LanguageModel
from merihari.llm.reader import Reader
from merihari.messages import _
from merihari.workspace.configuration import is_excluded


def announce(model: LanguageModel) -> None:
    complain(_("sending the text to {model} at {place}").format(model=model.name, place=model.place))


class CloseReadings:
    """Once the model has proved unusable, the other documents get their built-in findings alone."""

    def __init__(self, model: LanguageModel) -> None:
        self._reader, self._is_usable = Reader(model), True
        announce(model)

    def read(self, source: Source, version: Version) -> tuple[Version, str | None]:
        """The version with its reading, or as it was with what went wrong."""
        if not self._is_usable:
            return version, None
        try:
            _require_sendable(source, version)
            with progress_line() as show:
                reading = asyncio.run(version.read_closely(self._reader, None, show))
        except RefusedError as refusal:
            complain(f"{source.name}: {refusal.reason}")
            return version, None
        except BrokenAnswerError as error:
            return version, f"{source.name}: {error}"
        except Exception as error:
            self._is_usable = False
            return version, describe(error)
        if notice := reading.notice(self._reader.model.name):
            complain(f"{source.name}: {notice}")
        return version.with_reading(reading), None


def _require_sendable(source: Source, version: Version) -> None:
    if not source.is_stream() and is_excluded(source.path, version.setup.settings):
        raise RefusedError(_("Nothing was sent, since this file is excluded."))
    if source.why_not_read():
        raise RefusedError(_("Nothing was sent, since comments cannot be told from text in this format."))
