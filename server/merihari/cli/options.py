"""Options that several commands share. One that is left out is None, so that merihari.toml decides."""

from pathlib import Path
from typing import get_args

import click

from merihari.settings import Level

models = click.option(
    "--models",
    type=click.Path(path_type=Path, readable=False),
    metavar="MODELS",
    help="Use the models in this folder, as `merihari learn` writes them.",
)
amount = click.option("--amount", type=click.Choice(get_args(Level)), help="How much to emphasise.  [default: normal]")
syntax = click.option(
    "--syntax",
    type=click.Choice(["markdown", "plain"]),
    help="How to read the text.  [default: by the file's extension; markdown for -]",
)
