"""Options that several commands share. One that is left out is None, so that merihari.toml decides."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import get_args

import click

from merihari.rules import RULES
from merihari.settings import Level
from merihari.syntaxes import SYNTAXES

_ALL = "all"


def _codes(context: click.Context, option: click.Parameter, value: str | None) -> list[str] | None:
    choices = click.Choice([_ALL, *RULES])
    return None if value is None else [choices(code.strip(), option, context) for code in value.split(",")]


def _assignments(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, object]:
    """They are checked with the other settings."""
    parts = (pair.partition("=") for pair in pairs)
    return {key: {"true": True, "false": False}.get(value, value) for key, _, value in parts}


rules = partial(click.option, "--rules", metavar="CODE,...", callback=_codes)
sensitivity = click.option(
    "--sensitivity",
    type=click.Choice(get_args(Level)),
    help="How readily to report paragraphs out of order.  [default: normal]",
)
models = click.option(
    "--models",
    type=click.Path(path_type=Path, readable=False),
    metavar="MODELS",
    help="Use the models in this folder, as `merihari learn` writes them.",
)
amount = click.option("--amount", type=click.Choice(get_args(Level)), help="How much to emphasise.  [default: normal]")
assignments = click.option(
    "--set",
    "assignments",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_assignments,
    help="Override one setting of merihari.toml, as in rules.numbering=false. It may be repeated.",
)
syntax = click.option(
    "--syntax",
    type=click.Choice(list(SYNTAXES)),
    help="How to read the text.  [default: by the file's extension; markdown for -]",
)


def overrides(
    rules: list[str] | None,
    sensitivity: Level | None,
    emphasis: bool | None,
    amount: Level | None,
    models: Path | None,
    assignments: Mapping[str, object] = {},
) -> dict[str, object]:
    """The options as settings. A setting's own flag wins over --set."""
    chosen = {f"rules.{code}": code in rules for code in RULES} if rules and _ALL not in rules else {}
    levels = {"order.sensitivity": sensitivity, "emphasis.amount": amount}
    flags = {**chosen, **levels, "emphasis.enabled": emphasis, "models": models}
    return {**assignments, **{key: value for key, value in flags.items() if value is not None}}
