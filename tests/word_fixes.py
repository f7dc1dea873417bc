"""Fixes to Word documents for the tests, and deciding tracked changes as the standard describes it."""

import io
from contextlib import suppress
from copy import deepcopy
from itertools import pairwise
from typing import NamedTuple

import docx
from docx.oxml.ns import qn

from merihari.document.blocks import Remark
from merihari.document.breaks import break_before
from merihari.document.deletions import delete_copy
from merihari.document.edits import Edit
from merihari.document.moves import move_blocks, reorder_units
from merihari.document.units import unit_from, units
from merihari.errors import RefusedError
from merihari.syntaxes.word import Word
from merihari.syntaxes.word.review import WordDraft
from word_files import field, from_xml, grid, opened, paragraph, row, run, table

# Each is known by its first letter.
TEXTS = [
    "朝は米を炊きます。",
    "昼は麺をゆでます。",
    "夕は豆を煮ます。",
    "夜は魚を焼きます。",
    "品は三つです。汁も付けます。",
]
A, B, C, D, LONG = map(paragraph, TEXTS)
SPACE = paragraph()
DATA = grid(row("米", "一合"), row("水", "二合"))
INDENT = '<w:ind w:left="400"/>'
NOTE = '<w:r><w:footnoteReference w:id="1"/></w:r>'
_LETTERS = {qn("w:br"): "\n", qn("w:tab"): "\t"}


def styled(name, text):
    return paragraph(text, properties=f'<w:pStyle w:val="{name}"/>')


def bookmark(name, *content, number=900):
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>{"".join(content)}<w:bookmarkEnd w:id="{number}"/>'


def _block(document, letter):
    return document.block_at(document.source.index(letter))


def swap(first, second):
    return lambda document: reorder_units(
        document, [unit_from(document, _block(document, letter)) for letter in (first, second)], [1, 0]
    )


def move(letter, *, before=None, after=None):
    def edits(document):
        place = _block(document, before) if before else unit_from(document, _block(document, after)).last_block + 1
        return move_blocks(document, unit_from(document, _block(document, letter)).blocks, place)

    return edits


def delete(letter):
    return lambda document: (delete_copy(document, _block(document, letter), _block(document, letter)),)


def part(letter):
    def edits(document):
        index = _block(document, letter)
        return (break_before(document, index, document.blocks[index].prose[0].text.index(letter)),)

    return edits


def replace(*changes):
    """Each is the text just before, the old text and the new."""

    def edits(document):
        starts = [document.source.index(before + old) + len(before) for before, old, _ in changes]
        return tuple(Edit(at, at + len(old), new) for at, (_, old, new) in zip(starts, changes, strict=True))

    return edits


def remark(document, fix, text="指摘"):
    """On the first words that the fix takes out, or else on the letter before it."""
    edits = fix(document)
    start, end, _ = next((edit for edit in edits if edit.start < edit.end), edits[0])
    old = document.source[start:end]
    start += len(old) - len(old.lstrip("\n# ")) if old.strip() else -1
    return Remark((start, start + 2), text, edits)


def review(elements, *fixes):
    """The copy, and which of the fixes are tracked."""
    draft = WordDraft(opened(from_xml(*elements)))
    remarks = [remark(Word().read(draft.text), fix, f"指摘{number}") for number, fix in enumerate(fixes)]
    tracked = draft.trackable(remarks)
    return draft.reviewed(remarks, []), [each in tracked for each in remarks]


def body_of(data):
    return docx.Document(io.BytesIO(data)).element.body


def revisions(body):
    return body.xpath(".//*[@w:author='Merihari']")


def decide(body, is_accepted):
    """A copy with Merihari's changes accepted or rejected. Joined paragraphs keep the last one's mark, as in Word."""
    body, dropped = deepcopy(body), qn("w:del" if is_accepted else "w:ins")
    for each in revisions(body):
        parent = each.getparent()
        if each.tag == qn("w:pPrChange") and not is_accepted:
            parent[:] = [*each[0], *parent.findall(qn("w:rPr"))]
        elif each.tag == dropped and parent.tag == qn("w:rPr"):
            joined = parent.getparent().getparent()
            joined.set("joined", "")
        else:
            at = parent.index(each)
            parent[at : at + 1] = [] if each.tag in (dropped, qn("w:pPrChange")) else list(each)
    for joined in body.xpath(".//w:p[@joined]"):
        following = next(joined.itersiblings(*map(qn, ("w:p", "w:tbl", "w:sdt"))))
        assert following.tag == qn("w:p")
        at = len(following.findall(qn("w:pPr")))
        following[at:at] = joined[1:]
        joined.getparent().remove(joined)
    return body


def looks(body):
    """Each paragraph's depth in tables, its style, its indent, and its text with a star after each bold letter."""
    found = []
    for each in body.iter(qn("w:p")):
        text = ""
        for node in each.iter(*map(qn, ("w:t", "w:delText", "w:br", "w:tab"))):
            if node.getparent().tag == qn("w:r"):
                star = "*" * len(node.getparent().xpath("w:rPr/w:b[not(@w:val='false' or @w:val='0')]"))
                text += "".join(letter + star for letter in _LETTERS.get(node.tag, node.text or ""))
        style = "".join(each.xpath("w:pPr/w:pStyle/@w:val")).replace("Normal", "")
        indent = "".join(each.xpath("w:pPr/w:ind/@w:left | w:pPr/w:ind/@w:start")).lstrip("0")
        found.append((len(each.xpath("ancestor::w:tc")), style, indent, text))
    return found


def random_draft(chooser):
    """Paragraphs of several layouts, among spaces, headings, lists, tables and what cannot be carried."""

    def prose():
        words = [f"{chooser.randrange(10**6)}番の", chooser.choice(["米", "Pad Thai", run("麺", "<w:b/>")])]
        extra = chooser.choice([""] * 8 + [field(" DOCPROPERTY a ", "品"), '<w:proofErr w:type="gramEnd"/>'])
        return paragraph(*words, extra, "です。汁も付けます。", properties=chooser.choice(["", "", "", INDENT]))

    def cell():
        return table("".join(prose() for _ in range(3))) + SPACE

    kinds = [prose] * 8 + [cell, *(lambda each=each: each for each in (SPACE, SPACE, _TOPIC, _ITEMS, DATA + SPACE))]
    return [prose(), *(chooser.choice(kinds)() for _ in range(24))]


def random_fixes(chooser, document):
    """Of each kind that rules make."""
    found, every = [], units(document)
    for unit, following in pairwise(every):
        index, place = unit.first_block, chooser.choice(every[max(every.index(unit) - 3, 0) :][:7])
        block = document.blocks[index]
        start, end = block.source_span(at := chooser.randrange(8), at + 2)
        found += [(Edit(start, end, "二つ"),), (Edit(end, end, "（注）"),), (Edit(start, end, ""),)]
        found.append((break_before(document, index, block.prose[0].text.index("汁")),))
        found += [(delete_copy(document, index, index),)] * bool(index)
        with suppress(RefusedError):
            found += [reorder_units(document, [unit, following], [1, 0])] * 3
        with suppress(RefusedError):
            found += [move_blocks(document, unit.blocks, chooser.choice([place.first_block, place.last_block + 1]))] * 3
    found = [edits for edits in found if all(edits)]
    return chooser.sample(found, min(len(found), 20))


class Case(NamedTuple):
    draft: list[str]
    fix: object
    fixed: list[str]


_ITEMS = styled("ListBullet", "研ぎます。") + styled("ListBullet", "浸します。")
_TOPIC = styled("Heading2", "献立")
_RICH = paragraph("昼は", run("麺", "<w:b/>"), "を", "<w:r><w:br/></w:r>", "ゆでます。", properties=INDENT)
_SPACED = paragraph("昼は Pad Thai を作ります。")
_CUT = [paragraph("品は三つです。"), paragraph("汁も付けます。")]
_GLOSS = "（平均処理時間）"
CASES = {
    "a swap": Case([A, B, C], swap("朝", "昼"), [B, A, C]),
    "a swap of spaced paragraphs": Case([A, SPACE, B, SPACE, C], swap("朝", "昼"), [B, SPACE, A, SPACE, C]),
    "a swap of paragraphs that look unlike": Case([A, _RICH, C], swap("朝", "昼"), [_RICH, A, C]),
    "a swap of a unit with a list": Case([A, B, _ITEMS, C], swap("朝", "昼"), [B, _ITEMS, A, C]),
    "a swap past a table": Case([A, DATA, B, C], swap("朝", "昼"), [B, A, DATA, C]),
    "a swap with a unit that ends in a table": Case([A, B, DATA, C], swap("朝", "昼"), [B, DATA, A, C]),
    "a swap with a field that stays": Case(
        [A, linked := paragraph("昼は", field(" DOCPROPERTY a ", "麺"), "です。"), C], swap("朝", "昼"), [linked, A, C]
    ),
    "a swap at the end": Case([C, A, B], swap("朝", "昼"), [C, B, A]),
    "a swap of spaced paragraphs at the end": Case([A, SPACE, B], swap("朝", "昼"), [B, SPACE, A]),
    "a swap in a cell": Case([D, table(A + B), C], swap("朝", "昼"), [D, table(B + A), C]),
    "a swap above a heading, which LibreOffice knows for a move": Case(
        [A, _SPACED, _TOPIC, C], swap("朝", "昼"), [_SPACED, A, _TOPIC, C]
    ),
    "a move up": Case([A, B, C, D], move("夕", before="朝"), [C, A, B, D]),
    "a move down": Case([A, _RICH, C, D, LONG], move("昼", after="夜"), [A, C, D, _RICH, LONG]),
    "a move to the end": Case([A, B, C], move("朝", after="夕"), [B, C, A]),
    "a move from the end": Case([A, B, C], move("夕", before="朝"), [C, A, B]),
    "a move to the end of a cell": Case([D, table(A + B + C), D], move("朝", after="夕"), [D, table(B + C + A), D]),
    "a move to the end of a spaced section": Case(
        [A, SPACE, B, SPACE, C, _TOPIC, D], move("朝", after="夕"), [B, SPACE, C, SPACE, A, _TOPIC, D]
    ),
    "a move out of a spaced section": Case(
        [A, SPACE, B, SPACE, SPACE, _TOPIC, C, SPACE, D],
        move("昼", before="夜"),
        [A, SPACE, SPACE, _TOPIC, C, SPACE, B, SPACE, D],
    ),
    "a move with Word's own bookmark": Case(
        [paragraph("朝は米を", bookmark("_GoBack"), "炊きます。"), B, C, D], move("朝", after="夕"), [B, C, A, D]
    ),
    "a deletion": Case([A, _RICH, C], delete("昼"), [A, C]),
    "a deletion above a heading": Case([A, B, _TOPIC, C], delete("昼"), [A, _TOPIC, C]),
    "a deletion of a spaced paragraph": Case([A, SPACE, B, SPACE, C], delete("昼"), [A, SPACE, C]),
    "a deletion at the end": Case([A, SPACE, B], delete("昼"), [A]),
    "a deletion above a table": Case([A, B, DATA, C], delete("昼"), [A, DATA, C]),
    "a deletion below a table": Case([A, DATA, B, C], delete("昼"), [A, DATA, C]),
    "a deletion at the end of a cell": Case([D, table(A + B), C], delete("昼"), [D, table(A), C]),
    "a break": Case([A, LONG, B], part("汁"), [A, *_CUT, B]),
    "a break at the end of a cell": Case([D, table(A + LONG), B], part("汁"), [D, table(A + "".join(_CUT)), B]),
    "a break with an indent, in place of a space": Case(
        [paragraph("　品は三つです。 汁も付けます。", properties=INDENT)],
        part("汁"),
        [paragraph(text, properties=INDENT) for text in ("　品は三つです。", "　汁も付けます。")],
    ),
    "two breaks": Case(
        [paragraph(TEXTS[0] + TEXTS[4])], lambda document: (*part("汁")(document), *part("品")(document)), [A, *_CUT]
    ),
    "a word": Case(
        [paragraph("品は", run("三", "<w:b/>"), run("つ", "<w:b/>"), "です。")],
        replace(("", "三つ", "二つ")),
        [paragraph("品は", run("二つ", "<w:b/>"), "です。")],
    ),
    "several numbers": Case(
        [paragraph("第三に、炊きます。第四に、煮ます。"), styled("ListBullet", "第五に、焼きます。")],
        replace(("第", "三", "二"), ("第", "四", "三"), ("第", "五", "四")),
        [paragraph("第二に、炊きます。第三に、煮ます。"), styled("ListBullet", "第四に、焼きます。")],
    ),
    "a gloss": Case(
        [paragraph("まずAHTを測ります。"), paragraph(f"次にAHT{_GLOSS}を比べます。")],
        replace(("まずAHT", "", _GLOSS), ("次にAHT", _GLOSS, "")),
        [paragraph(f"まずAHT{_GLOSS}を測ります。"), paragraph("次にAHTを比べます。")],
    ),
    "a higher heading": Case([A, _TOPIC, B], replace(("", "###", "##")), [A, styled("Heading1", "献立"), B]),
    "a lower heading": Case([A, _TOPIC, B], replace(("", "###", "####")), [A, styled("Heading3", "献立"), B]),
}
