"""The walkthrough's sample, which the tests use as their manuscript."""

import merihari
from vscode.code_server import CLIENT

SAMPLE = (CLIENT / "media/sample.md").read_text("utf-8")


def swapped(text, first):
    """With the blocks numbered `first` and `first + 1` the other way round."""
    blocks = text.removesuffix("\n").split("\n\n")
    blocks[first : first + 2] = blocks[first + 1], blocks[first]
    return "\n\n".join(blocks) + "\n"


def phrases(text, syntax="markdown"):
    """Every highlighted character of `text`, as one string."""
    return "".join(text[start:end] for start, end in merihari.analyze(text, syntax=syntax).emphasis)


MENDED = swapped(SAMPLE, 2)
TELLING = SAMPLE.index("次に")
