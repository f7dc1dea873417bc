"""The output formats of `check`. Each writes a whole run to standard output."""

from collections.abc import Callable

from merihari.cli.formats.github import write_github
from merihari.cli.formats.html import write_html
from merihari.cli.formats.json import write_json
from merihari.cli.formats.sarif import write_sarif
from merihari.cli.formats.text import write_text
from merihari.cli.results import CheckRun

FORMATS: dict[str, Callable[[CheckRun], None]] = {
    "text": write_text,
    "json": write_json,
    "github": write_github,
    "sarif": write_sarif,
    "html": write_html,
}
