"""What an editor would emphasise in some documents of a corpus, as offsets into their files."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from merihari.document.prose import Span
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.workspace.files import read_file


class EditorLabels(NamedTuple):
    path: str  # in the corpus, as train/SOURCE/NAME
    length: int  # of the text that the offsets are true of
    judged: Sequence[Span]  # the paragraphs that were read. The rest is unlabelled, and not plain
    phrases: Sequence[Span]  # the most deserving first


def read_labels(path: Path) -> list[EditorLabels]:
    """The file has a JSON object on each line."""
    try:
        return [EditorLabels(**json.loads(line)) for line in read_file(path).text.splitlines()]
    except (TypeError, ValueError) as error:
        raise MerihariError(_("{path}: not a file of an editor's labels").format(path=path)) from error


def labels_for(name: str, length: int, every: Iterable[EditorLabels]) -> EditorLabels | None:
    """Those of this file, unless it has changed since."""
    fitting = (labels for labels in every if labels.length == length)
    return next((labels for labels in fitting if f"/{Path(name).as_posix()}".endswith(f"/{labels.path}")), None)
