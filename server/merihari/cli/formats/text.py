"""Findings for a person at a terminal."""

import unicodedata

from click import style

from merihari.cli.results import CheckRun, FileResult
from merihari.cli.terminal import say, shown_path, visible
from merihari.messages import _
from merihari.rules.finding import Finding

_COLUMNS_SHOWN, _BLOCKS_SHOWN = 68, 6


def write_text(run: CheckRun) -> None:
    for result in run:
        for finding in result.findings:
            show_finding(result, finding, _COLUMNS_SHOWN)
            say()
        for highlight in result.highlights:
            phrase = style(visible(highlight.phrase), fg="black", bg="bright_yellow")
            reason = style(f"({visible(highlight.reason)})", dim=True)
            say(f"{_place(result, highlight.start)} {_('emphasis')}: {phrase} {reason}")
        if result.highlights:
            say()


def show_finding(result: FileResult, finding: Finding, columns: int) -> None:
    message = style(visible(finding.message), fg="cyan")
    say(f"{_place(result, finding.span[0])} {message} {style(f'[{finding.code}]', dim=True)}")
    for block in finding.blocks[:_BLOCKS_SHOWN]:
        line = result.position(result.document.blocks[block].start).line if result.has_lines else ""
        gutter = style(f"{line:6} |", dim=True)
        say(f"{gutter} {visible(_opening(result.document.written(block), columns))}")


def _place(result: FileResult, offset: int) -> str:
    name, (line, column) = shown_path(result.source.name), result.position(offset)
    place = f"{line}:{column}" if result.has_lines else f" {visible(result.place(offset))}"
    return style(f"{name}:{place}:", bold=True)


def _opening(text: str, columns: int) -> str:
    for index, character in enumerate(text):
        columns -= 2 if unicodedata.east_asian_width(character) in "WFA" else 1
        if columns < 0:
            return f"{text[:index]}…"
    return text
