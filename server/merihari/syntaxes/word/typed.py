"""Structure that the writer typed instead of choosing a style: headings, bullets, and lines broken by hand."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from merihari.document.blocks import Kind
from merihari.patterns import lazy_regex
from merihari.syntaxes.plain.lines import read_line
from merihari.syntaxes.title import is_title
from merihari.syntaxes.word.notation import BOLD, UNSTYLED_LEVEL
from merihari.syntaxes.word.paragraphs import Paragraph
from merihari.syntaxes.word.runs import Piece

_BULLET = lazy_regex(r"\s*+(?:[・･•●○〇](?![・･•●○〇])|[-*] )\s*+(?=\S)")
_HEADING = lazy_regex(r"[■□◆◇▼▽★☆◎]\s*\w|【.*】$|[〈＜].*[〉＞]$|第[0-9０-９一二三四五六七八九十]+[章節部]\s")
_SECTION = lazy_regex(r"[0-9０-９]{1,2}(?:[-.．－][0-9０-９]{1,2})+[.．]?\s")
_NUMBER = lazy_regex(r"[0-9０-９]{1,2}(?:[.．)）](?![0-9０-９])|\s)|[（(][0-9０-９]{1,2}[)）]|[①-⑳]")
_STOP = lazy_regex("[。！？]|[ぁ-ゖ]．")
_NARROWEST_LINE = 25


def with_typed_structure(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    found = _parted_at_line_breaks(list(paragraphs))
    texts = [paragraph.text.strip() for paragraph in found]
    is_numbered = [_is_numbered(paragraph, text) for paragraph, text in zip(found, texts, strict=True)]
    joined: list[Paragraph] = []
    for index, (paragraph, text) in enumerate(zip(found, texts, strict=True)):
        is_plain = paragraph.kind is Kind.PARAGRAPH
        # A short numbered line between paragraphs of prose opens a section. Among others it is an item.
        is_alone = is_numbered[index] and sum(is_numbered[max(index - 1, 0) : index + 2]) == 1
        looks_like_heading = is_alone or (is_plain and (_HEADING.match(text) or _SECTION.match(text)))
        if looks_like_heading and "\n" not in text and is_title(text) and not text.endswith("．"):
            paragraph.kind, paragraph.lead = Kind.HEADING, "#" * UNSTYLED_LEVEL + " "
        elif is_plain and (bullet := _BULLET.match(paragraph.text)):
            paragraph.kind, paragraph.lead = Kind.LIST, "- "
            paragraph.pieces = _without_opening(paragraph.pieces, bullet.end())
        elif is_plain and joined and not is_numbered[index] and _goes_on(joined[-1], texts[index - 1], paragraph):
            joined[-1].pieces += [Piece("\n"), *paragraph.pieces]
            continue
        joined.append(paragraph)
    return joined


def _parted_at_line_breaks(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Some writers end a paragraph with Shift+Enter. Others end each sentence with it, and a paragraph with Enter."""
    is_body = [each.kind is Kind.PARAGRAPH and bool(_STOP.search(each.text)) for each in paragraphs]
    uses_enter = any(one and other for one, other in pairwise(is_body))
    found: list[Paragraph] = []
    for paragraph, may_part in zip(paragraphs, is_body, strict=True):
        text = paragraph.text
        if may_part and "\n" in text.strip() and not _BULLET.match(text):
            stops = [count for line in text.split("\n") if (count := len(_STOP.findall(line)))]
            if not uses_enter or 2 * sum(count > 1 for count in stops) >= len(stops):
                found += _parts(paragraph)
                continue
        found.append(paragraph)
    return found


def _parts(paragraph: Paragraph) -> Iterator[Paragraph]:
    lines = [Paragraph(Kind.PARAGRAPH, "", [], paragraph.follows_space)]
    for piece in paragraph.pieces:
        if piece.text == "\n":
            lines.append(Paragraph(Kind.PARAGRAPH, "", [], not lines[-1].text.strip()))
        else:
            lines[-1].pieces.append(piece)
    lines = [line for line in lines if line.text.strip()]
    ends = [_ends_a_part(*pair) for pair in pairwise(lines)]
    part = lines[0]
    for line, is_new in zip(lines[1:], ends, strict=True):
        if is_new:
            yield part
            part = line
        else:
            part.pieces += [Piece("\n"), *line.pieces]
    yield part


def _ends_a_part(line: Paragraph, following: Paragraph) -> bool:
    """Anywhere else, the sentence goes on."""
    if following.follows_space or following.text.startswith("\u3000"):
        return True
    text, next_text = line.text.strip(), following.text.strip()
    if any(pattern.match(each) for pattern in (_BULLET, _HEADING, _SECTION, _NUMBER) for each in (text, next_text)):
        return True
    is_finished = read_line(text).is_finished and not read_line(next_text).opens_midway
    return is_finished or (is_title(text) and all(BOLD in piece.toggles for piece in line.pieces))


def _is_numbered(paragraph: Paragraph, text: str) -> bool:
    if paragraph.kind is Kind.LIST:
        return not paragraph.lead.startswith("-")
    return paragraph.kind is Kind.PARAGRAPH and bool(_NUMBER.match(text)) and not _SECTION.match(text)


def _goes_on(previous: Paragraph, last_line: str, paragraph: Paragraph) -> bool:
    """Whether Enter was pressed in mid-sentence, at the margin or after a comma."""
    if previous.kind not in (Kind.PARAGRAPH, Kind.LIST) or paragraph.follows_space:
        return False
    if not last_line.endswith(("、", "，")) and (len(last_line) < _NARROWEST_LINE or previous.kind is Kind.LIST):
        return False
    return not (line := read_line(last_line)).is_finished and line.runs_into(read_line(paragraph.text.strip()))


def _without_opening(pieces: list[Piece], length: int) -> list[Piece]:
    """Spaces take its place, so that offsets into each piece's own text still hold."""
    blanked = []
    for piece in pieces:
        cut = min(length, len(piece.text))
        blanked.append(piece._replace(text=" " * cut + piece.text[cut:]))
        length -= cut
    return blanked
