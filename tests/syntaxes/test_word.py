import random

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from merihari.document.blocks import Kind, Remark
from merihari.document.coverage import unread
from merihari.document.enclosures import torn_by
from merihari.document.prose import ATOM, Mark
from merihari.document.silence import silenced_blocks
from merihari.messages import in_language
from merihari.syntaxes.word import Word
from merihari.syntaxes.word.package import WordFile
from merihari.syntaxes.word.review import WordDraft
from merihari.syntaxes.word.transcript import transcribe
from word_files import (
    CHANGE,
    alternatives,
    comments,
    control,
    field,
    from_xml,
    grid,
    highlighted,
    opened,
    paragraph,
    row,
    ruby,
    run,
    table,
    text_box,
)

WORD = Word()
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
    "an empty text box": run("新") + text_box(paragraph()) + run("米"),
    "alternative runs": alternatives(run("新米"), run("新米")),
    "an alternative that Word would not choose": alternatives(run("麦"), run("新米"), "other"),
    "alternatives in a run": f"<w:r>{alternatives('<w:t>新米</w:t>', '<w:t>新米</w:t>')}</w:r>",
}


def read(*elements):
    return WORD.read(transcribe(opened(from_xml(*elements))).text)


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
    word_file = opened(from_xml(paragraph("朝は", SPELLINGS[spelling], "を炊きます。")))
    block = WORD.read(transcribe(word_file).text).blocks[0]
    remark = Remark(block.source_span(5, 7), "一行目\n<b>&二行目")
    (path := tmp_path / "copy.docx").write_bytes(WordDraft(word_file).reviewed([remark], [block.source_span(1, 5)]))
    assert "".join(highlighted(path)) == ("はを" if spelling == "ruby as a field" else "は新米を")
    assert comments(path) == [("Merihari", "炊き", remark.text)]


def test_any_spans_leave_the_text_and_every_construct_as_they_were():
    chooser, body = random.Random(0), [paragraph("朝は", each, "を炊きます。") for each in SPELLINGS.values()]
    body += [
        table(ONE),
        table(ONE, TWO),
        paragraph("新", text_box(ONE, TWO), "米"),
        paragraph("式は", FORMULA, "です。"),
        styled("ListNumber", "研ぎます。"),
        TWO,
    ]

    def contents(word_file):
        cut = set(map(qn, ("w:r", "w:t", "w:rPr", "w:rPrChange", "w:b", "w:highlight")))
        elements = [each for each in word_file.body.iter() if "comment" not in each.tag]
        letters = "".join(each.text or "" for each in elements if each.tag.endswith(("}t", "Text")))
        return letters, [(each.tag, dict(each.attrib)) for each in elements if each.tag not in cut]

    for _ in range(15):
        word_file = opened(from_xml(*body))
        before, text = contents(word_file), transcribe(word_file).text
        spans = [(start, start + chooser.randrange(30)) for start in chooser.sample(range(len(text)), 24)]
        remarks = [Remark(span, f"指摘{number}") for number, span in enumerate(spans[:8])]
        copy = WordFile(WordDraft(word_file).reviewed(remarks, spans[8:]))
        assert (contents(copy), transcribe(copy).text, len(copy.comments)) == (before, text, 8)
        changes = copy.body.xpath("//w:rPrChange")
        assert len({each.get(qn("w:id")) for each in changes}) == len(changes)
        assert all(each.getnext() is None for each in changes)


def test_a_comment_that_ends_in_a_field_reaches_to_its_end(tmp_path):
    draft = WordDraft(
        opened(from_xml(paragraph("朝は", field(" TITLE ", "新米"), "と", field(" TITLE ", "麦"), "です。")))
    )
    (path := tmp_path / "copy.docx").write_bytes(draft.reviewed([Remark((1, 3), "指摘")], []))
    assert comments(path) == [("Merihari", "は新米", "指摘")]


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    joined = paragraph("朝は米を", properties=f'<w:rPr><w:del w:id="1" {CHANGE}/></w:rPr>')
    assert read(joined, paragraph("炊きます。"), TWO).shown(0) == "朝は米を炊きます。"


@pytest.mark.parametrize("space", [paragraph(), paragraph("　"), paragraph(DELETED), paragraph() * 3])
def test_empty_paragraphs_do_not_part_a_pair(space):
    assert list(read(ONE, space, TWO).pairs()) == [0]


def test_paragraphs_in_a_content_control_are_body_text_but_its_prompt_is_not():
    prompt = control(paragraph("ここに文を入力してください。"), "<w:showingPlcHdr/>")
    assert kinds(control(ONE + TWO), prompt) == [Kind.PARAGRAPH] * 2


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
    document = WORD.read(transcribe(opened(word_file)).text)
    first, _, second, last = document.blocks
    assert WORD.heading_level(document, first) + 1 == WORD.heading_level(document, second)
    with in_language("ja"):
        assert (document.title, WORD.place(document, last.end - 1)) == ("食事", "「夜」の「夜は魚を焼きます。」")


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
    document = WORD.read(transcribe(opened(word_file)).text)
    assert [document.shown(index) for index in silenced_blocks(document, "numbering")] == ["夜は魚を焼きます。"]
    assert not silenced_blocks(document, "paragraph-order")


def shown(*elements):
    document = read(*elements)
    return [document.shown(index) for index, block in enumerate(document.blocks) if block.prose]


def test_alternatives_are_read_once_at_every_level():
    assert shown(alternatives(ONE, ONE), alternatives(ONE, TWO, "other")) == [
        "朝は米を炊きます。",
        "夜は魚を焼きます。",
    ]
    cell = f"<w:tc>{paragraph('米')}</w:tc>"
    rows = alternatives(row("麦", "豆"), row("麦", "豆")), f"<w:tr>{alternatives(cell, cell)}</w:tr>"
    assert read(grid(*rows)).source.strip() == "| 麦 | 豆 |\n| 米 |"
    box = text_box(ONE).removeprefix("<w:r>").removesuffix("</w:r>")
    assert read(paragraph(f"<w:r>{alternatives(box, box)}</w:r>")).source.count("朝は") == 1


def test_an_emoji_is_read_as_its_character():
    emoji = alternatives('<emoji:symEx emoji:char="1F35A"/>', "<w:t>🍚</w:t>", "emoji")
    assert shown(paragraph("朝は米", f"<w:r>{emoji}</w:r>", "を炊きます。")) == ["朝は米🍚を炊きます。"]


SOAK = (
    "研いだ米は、三十分ほど水に浸しておきます。芯まで水が届くと、ふっくらと炊き上がります。"
    "冬は長めに浸すと失敗がありません。夏は冷蔵庫に入れます。"
)
STEAM = (
    "火を止めたら、ふたを開けずに十分ほど蒸らします。余分な水分が米に戻ります。"
    "しゃもじで底から返すと、粒が立ってきます。湯気も逃がします。"
)
PASSAGE = paragraph(SOAK) + paragraph(STEAM)
BOLD_LABELS = [paragraph(run(label, "<w:b/>")) for label in ("工程", "こつ")]
SHADED_LABELS = ['<w:tcPr><w:shd w:fill="DDDDDD"/></w:tcPr>' + paragraph(label) for label in ("工程", "こつ")]
LAYOUTS = {
    "a frame": table(PASSAGE),
    "a frame with margins": grid(row("", "", ""), row("", PASSAGE, "")),
    "nested frames": table(table(table(PASSAGE)) + paragraph()),
    "a column": grid(row("炊き方"), row(SOAK), row(STEAM)),
    "two columns of a newsletter": table(SOAK, STEAM),
    "a form": grid(row("氏名", "米田"), row("浸し方", SOAK), row("蒸らし方", STEAM)),
    "a form in a frame": table(grid(row("浸し方", SOAK), row("蒸らし方", STEAM)) + paragraph()),
    "a form in content controls": grid(control(row("炊き方", control(PASSAGE)))),
}
DATA = {
    "words": grid(row("米", "一合"), row("水", "二百ミリリットル")),
    "one word": table("米"),
    "short notes": grid(row("米", "研ぎます。水を切ります。"), row("水", "量ります。冷やします。")),
    "a column of sentences": grid(row("米を研ぎます。"), row("水を量ります。")),
    "a repeated header": grid(row("工程", "こつ", properties="<w:tblHeader/>"), row("浸す", SOAK), row("蒸す", STEAM)),
    "a bold header": grid(row(*BOLD_LABELS), row("浸す", SOAK), row("蒸す", STEAM)),
    "a shaded header": grid(row(*SHADED_LABELS), row("浸す", SOAK), row("蒸す", STEAM)),
    "a glossary": grid(row("用語", "説明"), row("浸水", SOAK), row("蒸らし", STEAM)),
    "records": grid(row("1", "浸す", SOAK), row("2", "蒸す", STEAM)),
    "a comparison": grid(row(SOAK, SOAK), row(STEAM, STEAM)),
    "items beside a label": grid(row("注意", paragraph(f"・{SOAK}") + paragraph(f"・{STEAM}"))),
    "data in a frame": table(grid(row("1", "浸す", SOAK), row("2", "蒸す", STEAM)) + paragraph()),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_prose_in_a_layout_table_is_read(layout):
    assert shown(LAYOUTS[layout]) == [SOAK, STEAM]


@pytest.mark.parametrize("data", DATA)
def test_a_table_of_data_stays_a_table(data):
    assert kinds(DATA[data]) == [Kind.TABLE]


def test_a_whole_text_under_a_forms_header_is_read():
    assert len(shown(grid(row("項目", "内容"), row("炊き方", PASSAGE + ONE)))) == 3


def test_a_table_of_data_inside_a_frame_of_prose_stays_a_table():
    found = kinds(table(paragraph(SOAK) + DATA["words"] + paragraph(STEAM)))
    assert found == [Kind.EDGE, Kind.PARAGRAPH, Kind.TABLE, Kind.PARAGRAPH, Kind.EDGE]


def test_no_pair_or_move_leaves_its_cell():
    document = read(ONE, table(PASSAGE, PASSAGE), TWO)
    at = [index for index, block in enumerate(document.blocks) if block.prose]
    assert list(document.pairs()) == [at[1], at[3]]
    moves = [(at[1], at[2] + 1), (at[1], at[4]), (at[1], at[0]), (at[0], at[2]), (at[0], at[5] + 1)]
    is_refused = [bool(torn_by(document, [moved, moved + 1, before])) for moved, before in moves]
    assert is_refused == [False, True, True, True, False]


def test_each_cell_is_a_flow_of_its_own():
    document = read(ONE, table(PASSAGE, paragraph(SOAK) + table(STEAM) + TWO), TWO)
    flows = [WORD.flow_of(document, index) for index, block in enumerate(document.blocks) if block.prose]
    assert [flows.index(each) for each in flows] == [0, 1, 1, 3, 4, 3, 0]


def test_a_comment_and_a_highlight_land_in_their_cell(tmp_path):
    word_file = opened(from_xml(LAYOUTS["a form"]))
    block = [each for each in WORD.read(transcribe(word_file).text).blocks if each.prose][1]
    copy = WordDraft(word_file).reviewed([Remark(block.source_span(0, 4), "指摘")], [block.source_span(7, 9)])
    (path := tmp_path / "copy.docx").write_bytes(copy)
    assert (comments(path), highlighted(path)) == ([("Merihari", "火を止め", "指摘")], ["ふた"])


def lines(*texts):
    runs = (text if text.startswith("<") else run(text) for text in texts)
    return paragraph("<w:r><w:br/></w:r>".join(runs))


@pytest.mark.parametrize(
    ("elements", "expected"),
    [
        ([lines(SOAK, STEAM)], [SOAK, STEAM]),
        ([lines(SOAK, STEAM), ONE], [SOAK, STEAM, "朝は米を炊きます。"]),
        ([lines("米を研ぎます。", "水を量ります。")], ["米を研ぎます。", "水を量ります。"]),
        ([lines("米を研ぎます。", "水を量ります。"), ONE], ["米を研ぎます。水を量ります。", "朝は米を炊きます。"]),
        ([lines("朝は早く", "米を研ぎます。", "", STEAM)], ["朝は早く米を研ぎます。", STEAM]),
        (
            [lines("祖母は「米は研ぎすぎるな。」", "を口癖にしていました。")],
            ["祖母は「米は研ぎすぎるな。」を口癖にしていました。"],
        ),
    ],
)
def test_shift_enter_ends_a_paragraph_unless_it_only_ends_a_line(elements, expected):
    assert shown(*elements) == expected


def test_headings_and_items_typed_between_line_breaks_are_known():
    found = kinds(lines("■浸す", SOAK, "・水", "・ざる", run("蒸らす", "<w:b/>"), STEAM))
    assert found == [Kind.HEADING, Kind.PARAGRAPH, Kind.LIST, Kind.HEADING, Kind.PARAGRAPH]


def test_a_body_in_text_boxes_is_said_to_be_unread():
    document = read(paragraph("米の炊き方", text_box(PASSAGE), text_box(table(SOAK))))
    assert "text boxes" in unread(document).reason
    assert (document.source.count(SOAK), document.source.count(STEAM)) == (2, 1)
    assert unread(read(PASSAGE, paragraph(text_box(ONE)))) is None


CHUNK = '<w:altChunk r:id="rId90"/>'


@pytest.mark.parametrize(
    "element",
    [
        CHUNK,
        table("米", CHUNK),
        table(PASSAGE + CHUNK),
        paragraph(text_box(CHUNK)),
        paragraph('<w:subDoc r:id="rId90"/>'),
    ],
)
def test_text_from_another_file_is_said_to_be_unread(element):
    assert "another file" in unread(read(PASSAGE, element)).reason


SECRET = "秘密"
HIDDEN_RUN = run(SECRET, "<w:vanish/>")
BEGIN, SEPARATE, END = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end"))
HIDING_STYLES = "".join(
    f'<w:style w:type="{kind}" w:styleId="{name}">{content}</w:style>'
    for kind, name, content in [
        ("character", "hidden", "<w:rPr><w:vanish/></w:rPr>"),
        ("character", "heir", '<w:basedOn w:val="hidden"/>'),
        ("character", "plain", '<w:rPr><w:vanish w:val="0"/></w:rPr>'),
        ("paragraph", "memo", "<w:rPr><w:vanish/></w:rPr>"),
        ("table", "answers", "<w:rPr><w:vanish/></w:rPr>"),
        ("table", "keyed", '<w:tblStylePr w:type="lastRow"><w:rPr><w:vanish/></w:rPr></w:tblStylePr>'),
    ]
)
HIDDEN = {
    "a run": paragraph(HIDDEN_RUN),
    "a run, by an alternative": paragraph(run(SECRET, alternatives("<w:vanish/>", ""))),
    "a run's style": paragraph(run(SECRET, '<w:rStyle w:val="heir"/>')),
    "a paragraph's style": paragraph(run(SECRET, '<w:rStyle w:val="plain"/>'), properties='<w:pStyle w:val="memo"/>'),
    "a table's style": grid(row(SECRET), properties='<w:tblStyle w:val="answers"/>'),
    "part of a table's style": grid(row(SECRET), properties='<w:tblStyle w:val="keyed"/>'),
    "a deletion": paragraph(f'<w:del w:id="1" {CHANGE}>{run(SECRET)}</w:del>'),
    "a move": paragraph(f'<w:moveFrom w:id="1" {CHANGE}>{run(SECRET)}</w:moveFrom>'),
    "a deleted row": grid(row(SECRET, properties=f'<w:del w:id="1" {CHANGE}/>')),
    "a hidden row": grid(row(SECRET, properties="<w:hidden/>")),
    "a deleted cell": table(f'<w:tcPr><w:cellDel w:id="1" {CHANGE}/></w:tcPr>{paragraph(SECRET)}'),
    "a merged cell": table(f"<w:tcPr><w:vMerge/></w:tcPr>{paragraph(SECRET)}"),
    "a prompt": control(paragraph(SECRET), "<w:showingPlcHdr/>"),
    "an instruction": paragraph(field(f" COMMENTS {SECRET} ", "米")),
    "an instruction of two paragraphs": paragraph(BEGIN) + paragraph(SECRET, SEPARATE, END),
    "a stored value": paragraph(field(" SET a ", SECRET), f'<w:fldSimple w:instr="SET a">{run(SECRET)}</w:fldSimple>'),
    "ruby": paragraph(ruby(SECRET, "ひみつ").replace(run(SECRET), HIDDEN_RUN)),
    "a reading": paragraph(ruby("米", SECRET).replace(run(SECRET), HIDDEN_RUN)),
    "ruby as a field": paragraph(
        field(rf"EQ \o\ad(\s\up 9(ひみつ),{SECRET})").replace(
            "<w:instrText>", "<w:rPr><w:vanish/></w:rPr><w:instrText>"
        )
    ),
    "an equation": paragraph(f"<m:oMath><m:r><w:rPr><w:vanish/></w:rPr><m:t>{SECRET}</m:t></m:r></m:oMath>"),
    "a deletion in an equation": paragraph(
        f'<m:oMath><w:del w:id="1" {CHANGE}><m:r><m:t>{SECRET}</m:t></m:r></w:del>'
        f'<m:r><w:del w:id="2" {CHANGE}><m:t>{SECRET}</m:t></w:del></m:r></m:oMath>'
    ),
    "a text box's run": paragraph(
        text_box(paragraph(SECRET)).replace("<w:pict>", "<w:rPr><w:vanish/></w:rPr><w:pict>")
    ),
    "a shape": paragraph(text_box(paragraph(SECRET)).replace("<v:shape>", '<v:shape style="visibility:hidden">')),
    "a drawing": paragraph(
        f'<w:r><w:drawing><wp:anchor><wp:docPr hidden="1"/><w:txbxContent>{paragraph(SECRET)}</w:txbxContent>'
        "</wp:anchor></w:drawing></w:r>"
    ),
}


@pytest.mark.parametrize("way", HIDDEN)
def test_hidden_text_is_not_in_the_transcript(way):
    inside = HIDDEN[way] + ONE
    word_file = from_xml(inside, table(inside + PASSAGE), table("米", inside), paragraph(text_box(inside)))
    word_file.styles.element.extend(parse_xml(f"<w:styles {nsdecls('w')}>{HIDING_STYLES}</w:styles>"))
    word_file.add_comment(word_file.paragraphs[-1].runs, SECRET)
    text = transcribe(opened(word_file)).text
    assert (SECRET in text, text.count("朝は米を炊きます。")) == (False, 4)


@pytest.mark.parametrize("owner", ["w:docDefaults/w:rPrDefault", "w:style[@w:default][@w:type='paragraph']"])
def test_text_that_is_hidden_by_default_is_read_only_where_it_is_shown(owner):
    word_file = from_xml(paragraph(SECRET, run("米を炊きます。", '<w:vanish w:val="0"/>')))
    (element,) = word_file.styles.element.xpath(owner)
    element.append(parse_xml(f"<w:rPr {nsdecls('w')}><w:vanish/></w:rPr>"))
    for earlier in element.findall(qn("w:rPr"))[:-1]:
        element.remove(earlier)
    assert transcribe(opened(word_file)).text.strip() == "米を炊きます。"


def test_a_field_that_never_ends_hides_only_its_paragraph():
    assert shown(paragraph(BEGIN, SECRET), ONE, paragraph(field(" REF a ", "夜です。"))) == [
        "朝は米を炊きます。",
        "夜です。",
    ]


def review_first_words(tmp_path, *elements):
    """Of the paragraph about the morning. Also whether the content controls are as they were."""

    def controls(word_file):
        return [each.xml for each in word_file.body.xpath("//w:sdtContent//w:r | //w:sdtContent//w:p")]

    word_file = opened(from_xml(*elements))
    before, start = controls(word_file), transcribe(word_file).text.index("朝は")
    copy = WordDraft(word_file).reviewed([Remark((start, start + 2), "指摘")], [(start + 2, start + 3)])
    (path := tmp_path / "copy.docx").write_bytes(copy)
    return comments(path), highlighted(path), controls(WordFile(copy)) == before


@pytest.mark.parametrize("kind", ["w:text", "w:comboBox", "w:dropDownList", "w:date", "w14:checkbox", "w:dataBinding"])
def test_a_control_that_holds_one_run_keeps_it_as_it_is(kind, tmp_path):
    inline = paragraph(control(run("朝は米を炊きます。"), f"<{kind}/>"))
    assert review_first_words(tmp_path, inline) == ([("Merihari", "朝は米を炊きます。", "指摘")], [], True)


@pytest.mark.parametrize(
    ("elements", "words"),
    [
        ([TWO, control(ONE, "<w:text/>")], "夜は魚を焼きます。"),
        ([control(ONE, "<w:text/>"), TWO], "夜は魚を焼きます。"),
        ([control(ONE, "<w:text/>")], ""),
        ([grid(f"<w:tr>{control(f'<w:tc>{ONE}</w:tc>', '<w:text/>')}</w:tr>"), paragraph()], ""),
    ],
)
def test_a_comment_on_a_plain_text_paragraph_stands_beside_it_and_quotes_it(elements, words, tmp_path):
    assert review_first_words(tmp_path, *elements) == ([("Merihari", words, "「朝は」\n指摘")], [], True)


def test_a_rich_text_control_is_marked_as_any_paragraph_is(tmp_path):
    assert review_first_words(tmp_path, control(ONE))[:2] == ([("Merihari", "朝は", "指摘")], ["米"])
