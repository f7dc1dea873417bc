"""How Merihari signs its comments and tracked changes, and knows them again."""

from datetime import UTC, datetime

from merihari.syntaxes.word.package import Element, W, WordFile

AUTHOR = "Merihari"


def signature(number: str) -> dict[str, str]:
    return {f"{W}id": number, f"{W}author": AUTHOR, f"{W}date": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"}


def our_comments(word_file: WordFile) -> list[Element]:
    return list(word_file.comments.iterfind(f"*[@{W}author='{AUTHOR}']"))


def is_our_paragraph(revision: Element) -> bool:
    """Whether it is one in which an earlier review inserted or deleted a paragraph's whole text."""
    paragraph = revision.getparent()
    others = paragraph.iterchildren(f"{W}r", f"{W}ins" if revision.tag == f"{W}del" else f"{W}del")
    return revision.get(f"{W}author") == AUTHOR and paragraph.tag == f"{W}p" and next(others, None) is None
