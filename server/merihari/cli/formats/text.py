"""Findings for a person at a terminal."""

import unicodedata

from click import style

from merihari.cli.checked import Checked
from merihari.cli.run import Run
from merihari.cli.terminal import say, visible
from merihari.messages import _, translatable
from merihari.rules.finding import Finding

_COLUMNS_SHOWN, _BLOCKS_SHOWN = 68, 6
_EMPHASIS = translatable("emphasis")


def write_text(run: Run) -> None:
    for checked in run:
        for finding in checked.findings:
            show_finding(checked, finding, _COLUMNS_SHOWN)
            say()
        for highlight in checked.highlights:
            phrase = style(visible(highlight.phrase), fg="black", bg="bright_yellow")
            reason = style(f"({visible(highlight.reason)})", dim=True)
            say(f"{_place(checked, highlight.start)} {_(_EMPHASIS)}: {phrase} {reason}")
        if checked.highlights:
            say()


def show_finding(checked: Checked, finding: Finding, columns: int) -> None:
    message = style(visible(finding.message), fg="cyan")
    say(f"{_place(checked, finding.span[0])} {message} {style(f'[{finding.code}]', dim=True)}")
    for block in finding.blocks[:_BLOCKS_SHOWN]:
        line = checked.position(checked.document.blocks[block].start).line if checked.has_lines else ""
        gutter = style(f"{line:6} |", dim=True)
        say(f"{gutter} {visible(_opening(checked.document.shown(block), columns))}")


def _place(checked: Checked, offset: int) -> str:
    name, (line, column) = visible(checked.source.name), checked.position(offset)
    place = f"{line}:{column}" if checked.has_lines else f" {visible(checked.place(offset))}"
    # In a GitHub Actions log, a line that opens with `::` is a command.
    return style(f"{'./' if name.lstrip().startswith('::') else ''}{name}:{place}:", bold=True)


def _opening(text: str, columns: int) -> str:
    for index, character in enumerate(text):
        columns -= 2 if unicodedata.east_asian_width(character) in "WFA" else 1
        if columns < 0:
            return f"{text[:index]}…"
    return text
