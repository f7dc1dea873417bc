"""Word's XML as the page shows it: with tracked changes accepted, and one of each set of alternatives."""

from collections.abc import Container, Iterator

from merihari.syntaxes.word.package import Element, W

OFF = (None, "0", "false", "off", "none")

_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_ALTERNATIVES = f"{_MC}AlternateContent"
_KNOWN_TO_WORD = ("http://schemas.microsoft.com/", "http://schemas.openxmlformats.org/", "urn:schemas-microsoft-com:")
_NO_CONTENT = {
    *(f"{W}{name}" for name in ("del", "moveFrom", "pPr", "rPr", "tblPr", "trPr", "tcPr", "sdtPr", "sdtEndPr")),
    "{http://schemas.microsoft.com/office/word/2010/wordml}conflictDel",
}


def value_of(element: Element | None, path: str) -> str | None:
    """A property such as `pPr/pStyle`. One that is only present, as `b` may be, gives an empty string."""
    for name in path.split("/"):
        if element is None:
            break
        element = next(element.iterchildren(W + name), None)  # several times faster than `find`
    return None if element is None else element.get(f"{W}val", "")


def children(parent: Element) -> Iterator[Element]:
    """Without properties, what is deleted, or a content control that still shows its prompt."""
    for child in parent:
        tag = child.tag
        if tag == _ALTERNATIVES:
            yield from children(_chosen(child))
        elif isinstance(tag, str) and tag not in _NO_CONTENT and not (tag == f"{W}sdt" and _shows_prompt(child)):
            yield child


def outermost(parent: Element, tags: Container[str]) -> Iterator[Element]:
    """Through content controls and whatever else wraps them."""
    for child in children(parent):
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, tags)


def _shows_prompt(control: Element) -> bool:
    return value_of(control, "sdtPr/showingPlcHdr") not in OFF


def _chosen(alternatives: Element) -> Element:
    """As Word chooses: the first that needs nothing unknown, or else the fallback."""
    for choice in alternatives.iterchildren(f"{_MC}Choice"):
        needs = (choice.nsmap.get(prefix, "") for prefix in choice.get("Requires", "").split())
        if all(each.startswith(_KNOWN_TO_WORD) for each in needs):
            return choice
    return next(alternatives.iterchildren(f"{_MC}Fallback"), ())
