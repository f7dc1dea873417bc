"""Short everyday texts, model-written, each right as it stands.

In `order/drafts/*.txt` a text is a `# title` line and one line for each paragraph. `> ` marks the first of the two
paragraphs whose swap a reader would notice. After the title, `[missed]` records that no decisive cue sees that swap,
and `[flagged]` that one objects to the right text.
"""

from pathlib import Path
from typing import NamedTuple


class Draft(NamedTuple):
    kind: str
    title: str
    paragraphs: tuple[str, ...]
    pair: int | None
    missed: bool
    flagged: bool

    def source(self, swap=None):
        """As Markdown. Paragraph `i` is block `i + 1`."""
        paragraphs = list(self.paragraphs)
        if swap is not None:
            paragraphs[swap : swap + 2] = reversed(paragraphs[swap : swap + 2])
        return "\n\n".join([f"# {self.title}", *paragraphs]) + "\n"


def _parse(kind, text):
    heading, *lines = text.splitlines()
    pair = next((index for index, line in enumerate(lines) if line.startswith("> ")), None)
    paragraphs = tuple(line.removeprefix("> ") for line in lines)
    title = heading.removeprefix("# ").partition(" [")[0]
    return Draft(kind, title, paragraphs, pair, "[missed]" in heading, "[flagged]" in heading)


DRAFTS = [
    _parse(path.stem, text)
    for path in sorted(Path(__file__).with_name("order").glob("drafts/*.txt"))
    for text in path.read_text("utf-8").split("\n\n")
]
