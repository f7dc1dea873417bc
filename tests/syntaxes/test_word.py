import io
import random

import docx
import pytest
from docx.oxml.ns import qn

from merihari.document.blocks import Kind
from merihari.document.prose import ATOM, Mark
from merihari.document.silence import silenced_blocks
from merihari.syntaxes.word import WORD
from merihari.syntaxes.word.review import Remark, reviewed
from merihari.syntaxes.word.transcript import transcribe
from word_files import CHANGE, comments, field, from_xml, highlighted, paragraph, ruby, run, table, text_box

ONE, TWO = paragraph("朝は米を炊きます。"), paragraph("夜は魚を焼きます。")
DELETED = f'<w:del w:id="1" {CHANGE}><w:r><w:delText>古い</w:delText></w:r></w:del>'
INSERTED = f'<w:ins w:id="2" {CHANGE}>{run("新米")}</w:ins>'
FORMULA = "<m:oMath><m:r><m:t>x=1</m:t></m:r></m:oMath>"
# Each shows 新米.
SPELLINGS = {
    "runs": run("新") + '<w:proofErr w:type="spellStart"/><w:bookmarkStart w:id="3" w:name="a"/>' + run("米"),
    "tracked changes": DELETED + INSERTED,
    "a tracked move": f'<w:moveFrom w:id="4" {CHANGE}>{run("麦")}</w:moveFrom>'
    f'<w:moveTo w:id="5" {CHANGE}>{run("新米")}</w:moveTo>',
    "a tracked format": run("新米", f'<w:rPrChange w:id="6" {CHANGE}><w:rPr><w:b/></w:rPr></w:rPrChange>'),
    "ruby": ruby("新米", "しんまい"),
    "ruby as a field": field(r'EQ \* jc2 \* "Font:明朝" \* hps10 \o\ad(\s\up 9(しんまい),新米)'),
    "a field": field(" REF _Ref1 \\h ", "新", "米"),
    "an index entry": run("新米") + field(' XE "こめ" '),
    "a simple field": f'<w:fldSimple w:instr=" TITLE ">{run("新米")}</w:fldSimple>',
    "a content control": f"<w:sdt><w:sdtPr/><w:sdtContent>{run('新米')}</w:sdtContent></w:sdt>",
    "a link": f'<w:hyperlink w:anchor="a">{run("新米")}</w:hyperlink>',
    "a footnote": run("新米") + '<w:r><w:footnoteReference w:id="1"/></w:r>',
    "hidden text": run("新米") + run("秘密", "<w:vanish/>"),
    "a text box": run("新") + text_box(ONE, TWO) + run("米"),
}


def read(*elements):
    return WORD.read(transcribe(from_xml(*elements)).text)


def kinds(*elements):
    return [block.kind for block in read(*elements).blocks]


def styled(name, text):
    return paragraph(text, properties=f'<w:pStyle w:val="{name}"/>')


def marked(document, mark):
    (prose,) = document.blocks[0].prose
    return "".join(letter for letter, marks in zip(prose.text, prose.marks.tolist(), strict=True) if marks & mark)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_paragraph_is_what_it_shows_with_changes_accepted(spelling):
    document = read(paragraph("朝は", SPELLINGS[spelling], "を炊きます。"))
    assert [(block.kind, block.prose[0].text) for block in document.blocks] == [
        (Kind.PARAGRAPH, "朝は新米を炊きます。")
    ]
    assert not marked(document, Mark.BOLD)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_highlight_and_a_comment_land_on_exactly_their_words(spelling, tmp_path):
    word_file = from_xml(paragraph("朝は", SPELLINGS[spelling], "を炊きます。"))
    block = WORD.read(transcribe(word_file).text).blocks[0]
    remark = Remark(block.source_span(5, 7), "一行目\n<b>&二行目")
    (path := tmp_path / "copy.docx").write_bytes(reviewed(word_file, [remark], [block.source_span(1, 5)]))
    assert "".join(highlighted(path)) == ("はを" if spelling == "ruby as a field" else "は新米を")
    assert comments(path) == [("Merihari", "炊き", remark.text)]


def test_any_spans_leave_the_text_and_every_construct_as_they_were():
    chooser, body = random.Random(0), [paragraph("朝は", each, "を炊きます。") for each in SPELLINGS.values()]
    body += [table(ONE), paragraph("式は", FORMULA, "です。"), styled("ListNumber", "研ぎます。"), TWO]

    def contents(word_file):
        cut = set(map(qn, ("w:r", "w:t", "w:rPr", "w:rPrChange", "w:b", "w:highlight")))
        elements = [each for each in word_file.element.body.iter() if "comment" not in each.tag]
        letters = "".join(each.text or "" for each in elements if each.tag.endswith(("}t", "Text")))
        return letters, [(each.tag, dict(each.attrib)) for each in elements if each.tag not in cut]

    for _ in range(15):
        word_file = from_xml(*body)
        before, text = contents(word_file), transcribe(word_file).text
        spans = [(start, start + chooser.randrange(30)) for start in chooser.sample(range(len(text)), 24)]
        remarks = [Remark(span, f"指摘{number}") for number, span in enumerate(spans[:8])]
        copy = docx.Document(io.BytesIO(reviewed(word_file, remarks, spans[8:])))
        assert (contents(copy), transcribe(copy).text, len(copy.comments)) == (before, text, 8)
        changes = copy.element.xpath("//w:rPrChange")
        assert len({each.get(qn("w:id")) for each in changes}) == len(changes)
        assert all(each.getnext() is None for each in changes)


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    joined = paragraph("朝は米を", properties=f'<w:rPr><w:del w:id="1" {CHANGE}/></w:rPr>')
    assert read(joined, paragraph("炊きます。"), TWO).shown(0) == "朝は米を炊きます。"


@pytest.mark.parametrize("space", [paragraph(), paragraph("　"), paragraph(DELETED), paragraph() * 3])
def test_empty_paragraphs_do_not_part_a_pair(space):
    assert list(read(ONE, space, TWO).pairs()) == [0]


def test_paragraphs_in_a_content_control_are_body_text_but_its_prompt_is_not():
    control = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
    prompt = control.format("<w:showingPlcHdr/>", paragraph("ここに文を入力してください。"))
    assert kinds(control.format("", ONE + TWO), prompt) == [Kind.PARAGRAPH] * 2


@pytest.mark.parametrize(
    ("element", "kind"),
    [
        (table(ONE + TWO, ONE), Kind.TABLE),
        (paragraph(text_box(ONE, TWO)), Kind.IMAGE),
        (styled("Caption", "炊き上がった米の様子です。"), Kind.IMAGE),
        (paragraph("図", field(" SEQ 図 ", "1"), "　米の断面"), Kind.IMAGE),
        (paragraph(f"<m:oMathPara>{FORMULA}</m:oMathPara>", "(1)"), Kind.MATH),
        (paragraph(field(' TOC \\o "1-3" ', "米の炊き方を説明します。")), Kind.MARKUP),
        (paragraph('<w:r><w:br w:type="page"/></w:r>'), Kind.BREAK),
        (styled("Quote", "米は八十八の手間と言います。"), Kind.QUOTE),
        (styled("ListBullet", "米を研ぎます。") + styled("ListBullet", "水を量ります。"), Kind.LIST),
        (paragraph("・米を研ぎます。") + paragraph("・水を量ります。"), Kind.LIST),
        (styled("Heading2", "夜の食事について述べます。"), Kind.HEADING),
        (paragraph("夜の食事", properties='<w:outlineLvl w:val="0"/>'), Kind.HEADING),
        (paragraph(run("夜の食事", "<w:b/>")), Kind.HEADING),
        (paragraph("２．夜の食事"), Kind.HEADING),
        (paragraph("Rice is cooked in the morning."), Kind.FOREIGN),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_only_body_text_is_paired(element, kind):
    assert kinds(ONE, element, TWO) == [Kind.PARAGRAPH, kind, Kind.PARAGRAPH]


def test_a_heading_is_known_by_its_styles_name_whatever_the_id():
    word_file = from_xml(styled("1", "食事"), ONE, styled("mine", "夜"), TWO)
    word_file.styles["Heading 1"].style_id = "1"
    word_file.styles.add_style("mine", 1).base_style = word_file.styles["Heading 2"]
    document = WORD.read(transcribe(word_file).text)
    first, _, second, last = document.blocks
    assert WORD.heading_level(document, first) + 1 == WORD.heading_level(document, second)
    assert (document.title, WORD.place(document, last.end - 1).ja) == ("食事", "「夜」の「夜は魚を焼きます。」")


def test_lines_broken_by_hand_are_one_paragraph():
    assert (
        read(paragraph("朝は早く起きて、"), paragraph("米を炊きます。"), TWO).shown(0)
        == "朝は早く起きて、米を炊きます。"
    )


@pytest.mark.parametrize(
    ("properties", "is_bold"),
    [("<w:b/>", True), ('<w:rStyle w:val="Strong"/>', True), ('<w:em w:val="comma"/>', True),
     ('<w:b w:val="0"/>', False), ('<w:rStyle w:val="Strong"/><w:b w:val="false"/>', False), ("<w:bCs/>", False)],
)  # fmt: skip
def test_bold_and_side_dots_count_as_emphasis(properties, is_bold):
    document = read(paragraph("朝は", run("新", properties), run("米", properties), "を炊きます。"))
    assert marked(document, Mark.BOLD) == "新米" * is_bold


def test_an_equation_in_a_sentence_is_one_noun():
    assert (
        read(paragraph("水の量は", FORMULA, "で決まります。")).blocks[0].prose[0].text
        == f"水の量は{ATOM}で決まります。"
    )


def test_a_word_comment_silences_its_paragraph():
    word_file = from_xml(ONE, TWO, ONE)
    word_file.add_comment(word_file.paragraphs[1].runs, "merihari-disable-next numbering")
    document = WORD.read(transcribe(word_file).text)
    assert [document.shown(index) for index in silenced_blocks(document, "numbering")] == ["夜は魚を焼きます。"]
    assert not silenced_blocks(document, "paragraph-order")
