"""`merihari train`."""

from pathlib import Path

import click

from merihari import storage
from merihari.cli.terminal import counted, say, visible

_FOLDER = click.Path(path_type=Path, file_okay=False)
_HOLD_OUT_EVERY = 6


@click.command("train")
@click.argument("folders", nargs=-1, required=True, metavar="DIR...", type=_FOLDER)
@click.option("--out", required=True, metavar="MODELS", type=_FOLDER, help="The folder to write the models to.")
@click.option("--dev", metavar="DIR", type=_FOLDER, help="Documents to set thresholds on.  [default: a sixth of DIR]")
@click.option("--only", type=click.Choice(["order", "emphasis"]), help="Build one model and leave the other.")
@click.option(
    "--teacher",
    metavar="FILE",
    type=click.Path(path_type=Path, dir_okay=False),
    help="The emphasis teacher's labels. If FILE does not exist, the teacher is trained first and writes it.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
@click.option("--cache", metavar="DIR", type=_FOLDER, help="Keep the tokenised text here for the next run.")
def command(
    folders: tuple[Path, ...],
    out: Path,
    dev: Path | None,
    only: str | None,
    teacher: Path | None,
    seed: int,
    cache: Path | None,
) -> None:
    """Build the models from folders of documents. Each subfolder is one source, such as an author.

    To adapt the shipped emphasis model to your own writing, use `merihari learn`.
    """
    from merihari.training.corpus import load
    from merihari.training.emphasis import train_emphasis
    from merihari.training.order import require_pairs, train_order

    out.mkdir(parents=True, exist_ok=True)  # fail now rather than after an hour
    samples = load(folders, cache)
    held_out = load([dev], cache) if dev else samples[::_HOLD_OUT_EVERY]
    if not dev:
        del samples[::_HOLD_OUT_EVERY]
    say(f"Training on {counted(len(samples), 'document')}, with {len(held_out):,} held out.")
    if only != "emphasis":
        require_pairs(samples, held_out)
    if only != "order":
        storage.save("emphasis", out, train_emphasis(samples, held_out, seed, teacher, say))
        say(f"Wrote the emphasis model to {visible(str(out))}.")
    if only != "emphasis":
        storage.save("order", out, train_order(samples, held_out, seed, say))
        say(f"Wrote the order model to {visible(str(out))}.")
