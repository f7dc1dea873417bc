"""`merihari serve`."""

from pathlib import Path

import click

from merihari.cli import options
from merihari.lsp.server import serve


@click.command("serve")
@options.models
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted for editors that pass it; always on.")
@click.option("--clientProcessId", expose_value=False, hidden=True)
def command(models: Path | None) -> None:
    """Run the language server on standard input and output, until its input closes."""
    serve(models)
