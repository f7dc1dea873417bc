"""`merihari serve`."""

from pathlib import Path

import click

from merihari.cli import options
from merihari.llm.model import LanguageModel
from merihari.lsp.server import serve


@click.command("serve")
@options.models
@options.language_model
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted for editors that pass it; always on.")
@click.option("--clientProcessId", expose_value=False, hidden=True)
def command(models: Path | None, model: LanguageModel | None) -> None:
    """Run the language server on standard input and output, until its input closes.

    With --llm it offers a close reading as a code action, and sends text only when that is chosen.
    """
    serve(models, model)
