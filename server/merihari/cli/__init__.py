"""The command line. Each command is `command` in the module of its name, loaded only when it is chosen."""

import atexit
import gc
import io
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from merihari import __version__
from merihari.cli.terminal import complain, describe

_SUMMARIES = {
    "check": "Report paragraphs that read better the other way round.",
    "emphasize": "Print a document with the suggested emphasis applied.",
    "serve": "Run the language server on standard input and output.",
    "score": "Print raw scores as JSON, for scripts.",
    "learn": "Adapt the emphasis model to one writer's documents.",
    "train": "Build the models from folders of documents.",
    "evaluate": "Run the papers' experiments.",
}
_SHORT_LIVED = ("check", "emphasize", "score")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        if cmd_name in _SHORT_LIVED:
            # Searching for cycles among the imports, and again at exit, would take an eighth of a short run.
            gc.set_threshold(100_000)
            atexit.register(gc.freeze)
            # Leaving by an exception stops the workers and removes a half-written draft.
            signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        if cmd_name in (*_SHORT_LIVED, "serve"):
            # Their arrays are small, so BLAS's threads would only cost start-up time and fight the worker processes.
            for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
                os.environ.setdefault(variable, "1")
        command: click.Command = import_module(f"merihari.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")  # the terminal may have no Japanese
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except (KeyboardInterrupt, click.Abort):
            status = 130
        except BrokenPipeError:
            status = 141
        except Exception as error:
            complain(describe(error))
            status = 2
        _abandon_output()
        ctx.exit(status)


def _abandon_output() -> None:
    """Python flushes once more at exit, and would print its own complaint about a closed pipe or a full disk."""
    try:
        print(end="", flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group("merihari", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
def main() -> None:
    """Paragraph order and emphasis for Japanese prose. No text leaves this machine."""
