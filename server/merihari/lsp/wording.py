"""The writer's text inside a title or a hover."""

import re

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def excerpt(text: str, length: int) -> str:
    """On one line, and harmless to a terminal."""
    return _CONTROLS.sub(" ", text if len(text) <= length else text[: length - 1] + "…").strip()
