"""The command line. Each command is `command` in the module of its name, loaded only when it is chosen."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from typing import Any

import click

from merihari import __version__
from merihari.cli.help import translate_click, translated
from merihari.cli.terminal import complain, describe, prepare_streams
from merihari.messages import _, translatable

# Each command's summary, so that listing them imports none.
_FOR_WRITERS = {
    "check": translatable("Report slips in the structure and emphasis of a draft."),
    "outline": translatable("Print a draft's headings and the key sentence of each paragraph."),
    "emphasize": translatable("Print a document with the suggested emphasis applied."),
    "annotate": translatable("Write a copy of a Word document, with comments and highlights."),
    "learn": translatable("Adapt the emphasis model to one writer's documents."),
    "serve": translatable("Run the language server on standard input and output."),
}
_FOR_MODELS = {
    "train": translatable("Build the models from folders of documents."),
    "evaluate": translatable("Try a language model on your posts, or run the papers' experiments."),
    "score": translatable("Print raw scores as JSON, for scripts."),
}
_SHORT_LIVED = ("check", "outline", "emphasize", "annotate", "score")


class _Commands(click.Group):
    def main(self, *arguments: Any, **options: Any) -> Any:
        prepare_streams()
        translate_click()
        return click.Command.main(translated(self), *arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_FOR_WRITERS, *_FOR_MODELS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        if cmd_name in _SHORT_LIVED:
            # Searching for cycles among the imports, and again at exit, would take an eighth of a short run.
            gc.set_threshold(100_000)
            atexit.register(gc.freeze)
            # Once it has freed a block this large, glibc keeps freed arrays for reuse, which saves a twentieth.
            bytes(30 << 20)
            # Leaving by an exception stops the workers and removes a half-written draft.
            signal.signal(signal.SIGTERM, lambda number, _frame: sys.exit(128 + number))
        if cmd_name in (*_SHORT_LIVED, "serve"):
            # Their arrays are small, so BLAS's threads would only cost start-up time and fight the worker processes.
            for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
                os.environ.setdefault(variable, "1")
        return translated(import_module(f"merihari.cli.{cmd_name}").command)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        groups = {_("Commands for writers"): _FOR_WRITERS, _("Commands for working on the models"): _FOR_MODELS}
        for heading, summaries in groups.items():
            with formatter.section(heading):
                formatter.write_dl([(name, _(summary)) for name, summary in summaries.items()])

    def invoke(self, ctx: click.Context) -> Any:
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
    """Structure and emphasis for Japanese prose. No text leaves this machine unless you ask with --llm."""
