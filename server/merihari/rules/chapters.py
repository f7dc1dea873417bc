"""What a rule says of a whole book, handed out to the chapters that it lies in."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from merihari.document.book import Book, Chapter
from merihari.document.edits import Edit
from merihari.rules.finding import Finding, Fix, Related
from merihari.rules.rule import Context, Rule


def findings_in_chapter(book: Book, path: Path, rule: Rule, context: Context) -> list[Finding]:
    """The rule reads the book once, however many of its chapters ask."""
    if rule.code not in book.derived:
        by_chapter = defaultdict(list)
        with book.caches.in_use():
            for finding in rule.check(context._replace(document=book)):
                chapter = book.locate(finding.span)[0]
                by_chapter[chapter.path].append(_within(book, chapter, finding))
        book.derived[rule.code] = by_chapter
    found: list[Finding] = book.derived[rule.code].get(path, [])
    return found


def _within(book: Book, chapter: Chapter, finding: Finding) -> Finding:
    blocks = (index for document, index in map(book.origin, finding.blocks) if document is chapter.document)
    places = ((*book.locate(each.span), each.note) for each in finding.related)
    related = (Related(span, note, None if other == chapter else other) for other, span, note in places)
    return finding._replace(
        span=book.locate(finding.span)[1],
        blocks=tuple(blocks),
        related=tuple(related),
        fixes=tuple(_fixes_within(book, chapter, finding)),
    )


def _fixes_within(book: Book, chapter: Chapter, finding: Finding) -> Iterator[Fix]:
    """A fix changes one file, or is not offered."""
    for fix in finding.fixes:
        places = [(*book.locate((start, end)), text) for start, end, text in fix.edits]
        if all(other == chapter for other, _span, _text in places):
            yield fix._replace(edits=tuple(Edit(*span, text) for _other, span, text in places))
