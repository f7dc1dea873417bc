"""How Merihari signs its comments and tracked changes."""

from datetime import UTC, datetime

from merihari.syntaxes.word.package import W

AUTHOR = "Merihari"


def signature(number: str) -> dict[str, str]:
    return {f"{W}id": number, f"{W}author": AUTHOR, f"{W}date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}
