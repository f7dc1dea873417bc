"""What in a Word file may be marked, changed or carried elsewhere. Whatever is not listed as safe is not."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from merihari.syntaxes.word.elements import OFF, value_of
from merihari.syntaxes.word.package import Element, W, WordFile
from merihari.syntaxes.word.signature import our_comments


def _tags(names: str) -> frozenset[str]:
    return frozenset(W + name for name in names.split())


# Content controls that may hold only one run, and those whose content Word replaces from elsewhere in the file.
_SEALED = [
    f"{{*}}{name}" for name in ("text", "comboBox", "dropDownList", "date", "picture", "checkbox", "dataBinding")
]
_REVISIONS = _tags("ins del moveFrom moveTo rPrChange pPrChange numberingChange cellIns cellDel cellMerge")
_CONTAINERS = _tags("document body tbl tr tc")  # in a content control, LibreOffice loses text that is tracked
_TEXT = _tags("rPr t tab br cr noBreakHyphen softHyphen lastRenderedPageBreak")
_BOOKMARKS = _tags("bookmarkStart bookmarkEnd")
_COMMENT_MARKS = _tags("commentRangeStart commentRangeEnd commentReference")
_MARKERS = _tags("proofErr") | _BOOKMARKS | _COMMENT_MARKS
_WORDS_OWN_BOOKMARKS = ("_GoBack", "_Hlk")  # where the writer last typed, and what they once copied


def is_sealed(node: Element) -> bool:
    properties = (each for control in node.iterancestors(f"{W}sdt") for each in control.iterchildren(f"{W}sdtPr"))
    return any(next(each.iterchildren(*_SEALED), None) is not None and not _repeats(each) for each in properties)


def _repeats(properties: Element) -> bool:
    """A repeating section is bound to a list of records, and not to text."""
    return properties.find("{*}repeatingSection") is not None


def has_revisions(element: Element | None) -> bool:
    return element is not None and next(element.iter(*_REVISIONS), None) is not None


def neighbour(element: Element, *, before: bool) -> Element | None:
    """Past the markers that may stand between paragraphs, or between runs."""
    return next((each for each in element.itersiblings(preceding=before) if each.tag not in _MARKERS), None)


def is_paragraph(element: Element | None) -> bool:
    return element is not None and element.tag == f"{W}p"


def parts_pages(paragraph: Element) -> bool:
    """With a break that belongs to its place in the document, and not to its words."""
    breaks = (each.get(f"{W}type") for each in paragraph.iter(f"{W}br"))
    return is_pinned(paragraph) or any(each in ("page", "column") for each in breaks)


def is_pinned(paragraph: Element) -> bool:
    """It ends a section, starts a page or stands in a frame, which a copy of its mark would do again."""
    is_set = (value_of(paragraph, f"pPr/{name}") not in OFF for name in ("sectPr", "framePr", "pageBreakBefore"))
    return any(is_set)


class Safety:
    """For one file, before it is changed."""

    def __init__(self, word_file: WordFile) -> None:
        self._file = word_file

    def can_edit(self, paragraph: Element) -> bool:
        """Its mark and all that holds it are ordinary, and are not themselves tracked changes."""
        if not is_paragraph(paragraph) or has_revisions(paragraph.find(f"{W}pPr")):
            return False
        previous = neighbour(paragraph, before=True)
        is_joined = any(value_of(previous, f"pPr/rPr/{change}") is not None for change in ("del", "moveFrom"))
        return not is_joined and all(map(_is_open, paragraph.iterancestors()))

    def can_edit_run(self, run: Element) -> bool:
        """Ordinary text directly in its paragraph. LibreOffice would take a tracked change beside it for the same."""
        if run.tag != f"{W}r" or run in self._in_fields or not all(each.tag in _TEXT for each in run):
            return False
        nearby = (neighbour(run, before=True), run, neighbour(run, before=False))
        return not any(map(has_revisions, nearby)) and self.can_edit(run.getparent())

    def can_adjoin(self, paragraph: Element) -> bool:
        """Whether paragraphs may come or go just beside it."""
        return paragraph not in self._in_fields and not has_revisions(paragraph) and self.can_edit(paragraph)

    def can_carry(self, element: Element) -> bool:
        """Whether a copy of it says all that it does, and nothing is lost when it goes."""
        if not is_paragraph(element):
            return self.can_drop(element)
        content = (each for child in element for each in (child if child.tag == f"{W}r" else [child]))
        is_plain = all(each.tag in _TEXT or each.tag == f"{W}pPr" or self.can_drop(each) for each in content)
        return is_plain and not parts_pages(element) and self.can_adjoin(element)

    def can_drop(self, marker: Element) -> bool:
        """Another's comment may have replies or be resolved, which a copy of it would not show."""
        if marker.tag in _BOOKMARKS:
            return marker.get(f"{W}id") in self._idle_bookmarks
        if marker.tag in _COMMENT_MARKS:
            return marker.get(f"{W}id") in self._our_comments
        return bool(marker.tag == f"{W}proofErr")

    def can_delete(self, runs: Sequence[Element], *, leaves_text: bool) -> bool:
        """Nothing that the transcript leaves out lies among them, and no bookmark is left empty."""
        first, last = runs[0], runs[-1]
        if not all(self.can_edit_run(run) and run.getparent() is first.getparent() for run in runs):
            return False
        if not all(each in runs or self.can_drop(each) or _is_empty_run(each) for each in siblings(first, last)):
            return False
        around = (first.getprevious(), last.getnext())
        is_bookmark = all(each is not None and each.tag in _BOOKMARKS and not self.can_drop(each) for each in around)
        return leaves_text or not is_bookmark

    @cached_property
    def _in_fields(self) -> set[Element]:
        """The runs inside a field, and the paragraphs that one runs into or out of."""
        found, depth = set(), 0
        for element in self._file.body.iter(f"{W}p", f"{W}r", f"{W}fldChar"):
            step = element.get(f"{W}fldCharType")
            depth = max(depth + {"begin": 1, "end": -1}.get(step, 0), 0)
            if depth:
                found.add(element)
                if is_paragraph(element) and (previous := neighbour(element, before=True)) is not None:
                    found.add(previous)
        return found

    @cached_property
    def _idle_bookmarks(self) -> set[str]:
        body = self._file.body
        references = " ".join(body.xpath(".//w:instrText/text() | .//@w:instr | .//@w:anchor"))
        names = {each.get(f"{W}id"): each.get(f"{W}name", "") for each in body.iter(f"{W}bookmarkStart")}
        return {at for at, name in names.items() if name.startswith(_WORDS_OWN_BOOKMARKS) and name not in references}

    @cached_property
    def _our_comments(self) -> set[str]:
        return {each.get(f"{W}id") for each in our_comments(self._file)}


def siblings(first: Element, last: Element) -> Iterator[Element]:
    """From one to the other, with both."""
    yield first
    while first is not last:
        yield (first := first.getnext())


def _is_empty_run(element: Element) -> bool:
    shows_nothing = (each.tag in (f"{W}rPr", f"{W}t", f"{W}lastRenderedPageBreak") for each in element)
    return element.tag == f"{W}r" and all(shows_nothing) and not element.text


def _is_open(container: Element) -> bool:
    is_tracked = any(map(has_revisions, container.iterchildren(f"{W}trPr", f"{W}tcPr")))
    return container.tag in _CONTAINERS and not is_tracked
