"""Options that several commands share. One that is left out is None, so that merihari.toml decides."""

import os
from collections.abc import Callable, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import Any, get_args

import click

from merihari.llm.model import PATIENCE
from merihari.messages import _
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
    return {key: {"true": True, "false": False}.get(value, value) for key, _sign, value in parts}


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


def language_model(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command a `model`, which is None without --llm. No settings file can name one."""

    @click.option("--llm", metavar="MODEL", help="Send the text to this language model for a close reading.")
    @click.option(
        "--llm-url",
        metavar="URL",
        envvar="MERIHARI_LLM_URL",
        help="Its chat-completions address, or set MERIHARI_LLM_URL. Any key goes in MERIHARI_LLM_KEY.",
    )
    @click.option(
        "--llm-timeout",
        metavar="SECONDS",
        type=click.FloatRange(0, min_open=True),
        default=PATIENCE,
        help="How long to wait for each answer.  [default: 600]",
    )
    @wraps(command)
    def run(llm: str | None, llm_url: str | None, llm_timeout: float, **others: Any) -> None:
        if not llm:
            return command(model=None, **others)
        if not llm_url:
            raise click.UsageError(_("--llm needs the model's address, in --llm-url or MERIHARI_LLM_URL."))
        from merihari.llm.chat import connect

        return command(model=connect(llm, llm_url, os.environ.get("MERIHARI_LLM_KEY"), llm_timeout), **others)

    return run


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
