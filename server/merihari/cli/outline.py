"""`merihari outline`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

import click

from merihari.analysis import Setup, Version
from merihari.cli import options
from merihari.cli.batch import Batch
from merihari.cli.books import gather
from merihari.cli.formats.json import VERSION, emit_json
from merihari.cli.sources import Source
from merihari.cli.terminal import complain, describe, say, shown_path, visible
from merihari.document.blocks import Document
from merihari.document.coverage import Unread
from merihari.emphasis.key_sentences import Piece
from merihari.emphasis.points import Point
from merihari.messages import escaped_for_markdown
from merihari.settings import Level
from merihari.syntaxes.unread import why_skipped
from merihari.workspace import dismissals
from merihari.workspace.configuration import find_settings, is_excluded

_DEEPEST_MARKDOWN_HEADING = 6


class _Outline(NamedTuple):
    source: Source
    document: Document
    points: list[Point]
    unread: Unread | None
    ranks: Sequence[int] = ()  # of the points, in its book


@click.command("outline")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--skim", is_flag=True, help="Show only the headings, the bold and the highlights.")
@click.option(
    "--format",
    "style",
    type=click.Choice(["text", "markdown", "json"]),
    default="text",
    show_default=True,
    help="How to print the results.",
)
@options.amount
@options.syntax
@options.models
def command(
    paths: tuple[str, ...], skim: bool, style: str, amount: Level | None, syntax: str | None, models: Path | None
) -> None:
    """Print a draft by its points: each heading with its section's length, and each paragraph's key sentence.

    A PATH is a file, a folder, or - for standard input. Exits 0, or 2 on an error.
    """
    unreadable: list[OSError] = []
    overrides = options.overrides(None, None, True if amount else None, amount, models)
    sources, skipped, gaps = gather(paths, syntax, overrides, unreadable.append)
    batch = Batch(partial(_outline, overrides, skim), sources, finish=_in_its_book, progress=True)
    for error in unreadable:
        batch.fail(describe(error))
    for name in skipped:
        complain(f"{name}: {why_skipped(Path(name))}")
    for source, reason in gaps:
        complain(f"{source.name}: {reason}")
    outlines = _with_warnings(filter(None, batch))
    if style == "json":
        files = [{"path": each.source.name, "outline": list(_entries(each, skim))} for each in outlines]
        emit_json({"version": VERSION, "files": files})
    else:
        for number, each in enumerate(_in_reading_order(outlines)):
            lines = _text(each) if style == "text" else _markdown(each, is_named=len(sources) > 1)
            say("\n" * bool(number) + "\n".join(lines).strip("\n"))
    if batch.errors:
        raise click.exceptions.Exit(2)


def _outline(overrides: Mapping[str, object], skim: bool, source: Source) -> _Outline | None:
    """None if the settings exclude the document."""
    settings = find_settings(source.path, overrides)
    if not source.is_stream() and is_excluded(source.path, settings):
        return None
    version = source.open(Setup(settings, dismissals.load_for(source.path)))[1]
    points = version.points()
    return _Outline(source, version.document(), points.skim() if skim else points.outline(), version.unread())


def _in_its_book(outline: _Outline | None) -> _Outline | None:
    if not outline:
        return None
    version = outline.source.as_chapter(Version.of(outline.document))
    placed, unread = version.placed(outline.points), outline.unread and version.unread()
    return outline._replace(points=[row for _rank, row in placed], ranks=[rank for rank, _row in placed], unread=unread)


def _in_reading_order(outlines: Iterable[_Outline]) -> Iterator[_Outline]:
    """A file that includes others comes in parts, before and after them."""
    for _book, group in groupby(outlines, lambda each: each.source.contents or each.source):
        files = list(group)
        rows = ((*row, at) for at, file in enumerate(files) for row in zip(file.ranks, file.points, strict=True))
        parts = groupby(sorted(rows, key=itemgetter(0)), itemgetter(2))
        yield from [files[at]._replace(points=[row[1] for row in own]) for at, own in parts] or files[:1]


def _with_warnings(outlines: Iterable[_Outline]) -> Iterator[_Outline]:
    for outline in outlines:
        source, unread = outline.source, outline.unread
        for warning in filter(None, (source.why_not_read(), unread and f"{source.name}: {unread.reason}")):
            complain(warning)
        yield outline


def _entries(outline: _Outline, skim: bool) -> Iterator[dict[str, object]]:
    document = outline.document
    for point in outline.points:
        span, key = document.span_of(point.blocks), point.key(document)
        entry: dict[str, object]
        if point.level:
            entry = {"kind": "heading", "level": point.level, "text": point.extract.text, "span": span}
            entry["characters"] = point.characters
        else:
            entry = {"kind": "paragraph", "text": point.extract.text, "span": span, "key": key}
            entry |= {"stress": point.extract.pieces[0].stress} if skim else {}
        yield entry if document.syntax.is_text else entry | {"place": document.syntax.place(document, key[0])}


def _text(outline: _Outline) -> Iterator[str]:
    document = outline.document
    yield click.style(shown_path(outline.source.name), bold=True)
    for point in outline.points:
        line = document.line_at(point.key(document)[0]) if document.syntax.is_text else ""
        start = click.style(f"{line:6} |", dim=True) + " " + "  " * point.depth
        if point.level:
            length = click.style(point.length(), dim=True)
            yield f"{start}{click.style(visible('■ ' + point.extract.text), fg='cyan', bold=True)}  {length}"
        else:
            yield start + _coloured(point.extract.pieces)


def _coloured(pieces: Iterable[Piece]) -> str:
    styles = {
        "bold": partial(click.style, bold=True),
        "highlight": partial(click.style, fg="black", bg="bright_yellow"),
    }
    return "".join(styles.get(stress, str)(visible(text)) for text, stress in pieces)


def _markdown(outline: _Outline, is_named: bool) -> Iterator[str]:
    if is_named:
        yield f"---\n\n{_escaped(outline.source.name)}\n"
    follows_heading = True
    for point in outline.points:
        if point.level:
            signs = "#" * min(point.level, _DEEPEST_MARKDOWN_HEADING)
            length = point.length()
            yield "\n" * (not follows_heading) + f"{signs} {_escaped(point.extract.text)} ({length})\n"
        else:
            yield "- " + "".join(map(_marked_up, point.extract.pieces))
        follows_heading = bool(point.level)


def _marked_up(piece: Piece) -> str:
    text = _escaped(piece.text)
    if piece.stress == "bold":  # asterisks do not render between a letter and punctuation
        return f"**{text}**" if (text[0] + text[-1]).isalnum() else f"<strong>{text}</strong>"
    return f"<mark>{text}</mark>" if piece.stress else text


def _escaped(text: str) -> str:
    return escaped_for_markdown(visible(text))
