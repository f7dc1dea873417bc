"""Fixes as tracked changes."""

import os
import random
import re
import shutil

import pytest

from libreoffice import ALL, decided
from merihari.document.blocks import Remark
from merihari.document.edits import Edit, apply
from merihari.syntaxes.word import Word
from merihari.syntaxes.word.notation import BOLD
from merihari.syntaxes.word.package import WordFile
from merihari.syntaxes.word.review import WordDraft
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
from word_fixes import (
    CASES,
    DATA,
    INDENT,
    LONG,
    NOTE,
    SPACE,
    TEXTS,
    A,
    B,
    C,
    D,
    body_of,
    bookmark,
    decide,
    delete,
    looks,
    move,
    part,
    random_draft,
    random_fixes,
    remark,
    replace,
    review,
    revisions,
    styled,
    swap,
)

TRACKED = "This suggestion is also a tracked change"


def written(*elements):
    return looks(from_xml(*elements).element.body)


def said(data):
    return ["".join(each.xpath(".//w:t/text()")) for each in WordFile(data).comments]


def is_well_formed(body):
    numbers = body.xpath(".//*[@w:author]/@w:id | .//w:commentReference/@w:id | .//w:bookmarkStart/@w:id")
    starts, ends = (sorted(body.xpath(f".//w:commentRange{edge}/@w:id")) for edge in ("Start", "End"))
    misplaced = body.xpath(".//w:del//w:t | .//w:delText[not(ancestor::w:del)] | .//w:rPr/w:ins[preceding-sibling::*]")
    return len(set(numbers)) == len(numbers) and starts == ends and not misplaced


@pytest.mark.parametrize("name", CASES)
def test_rejecting_gives_the_draft_and_accepting_gives_the_fix(name):
    draft, fix, fixed = CASES[name]
    copy, tracked = review(draft, fix)
    body = body_of(copy)
    assert tracked == [True] and is_well_formed(body)
    assert (looks(decide(body, False)), looks(decide(body, True))) == (written(*draft), written(*fixed))
    assert all(TRACKED in text for text in said(copy))


def test_any_fixes_together_are_made_exactly_and_can_be_taken_back():
    def paragraphs(text):
        return re.findall(r"[^\s|\u2061\u2062\u206f]+", text.replace(BOLD, ""))

    made = 0
    for chooser in map(random.Random, range(12)):
        elements = random_draft(chooser)
        draft = WordDraft(opened(from_xml(*elements)))
        document = Word().read(draft.text)
        remarks = [remark(document, lambda _, edits=edits: edits) for edits in random_fixes(chooser, document)]
        edits = [edit for each in draft.trackable(remarks) for edit in each.edits]
        copy = draft.reviewed(remarks, [(at, at + 3) for at in range(0, len(draft.text), 17)])
        assert is_well_formed(body_of(copy)) and looks(decide(body_of(copy), False)) == written(*elements)
        assert paragraphs(WordDraft(WordFile(copy)).text) == paragraphs(apply(draft.text, edits))
        made += len(edits)
    assert made > 60


def lunch(*content, properties=""):
    return paragraph("昼は", *content, "をゆでます。", properties=properties)


def revised(kind, content=""):
    return f'<w:{kind} w:id="901" {CHANGE}>{content}</w:{kind}>'


NOODLES = run("麺")
# Neither a paragraph that holds one, nor its 麺, is changed.
AROUND_A_WORD = {
    "a field": field(" REF a ", "麺"),
    "a simple field": f'<w:fldSimple w:instr=" TITLE ">{NOODLES}</w:fldSimple>',
    "a link": f'<w:hyperlink w:anchor="a">{NOODLES}</w:hyperlink>',
    "ruby": ruby("麺", "めん"),
    "a content control": control(NOODLES),
    "alternatives": alternatives(NOODLES, NOODLES),
    "an insertion": revised("ins", NOODLES),
    "a deletion beside it": revised("del", "<w:r><w:delText>芋</w:delText></w:r>") + NOODLES,
    "a tracked format": run("麺", revised("rPrChange", "<w:rPr/>")),
    "a bookmark": bookmark("_Ref1", NOODLES),
    "a bookmark of Word's that a link leads to": bookmark("_Hlk1", NOODLES) + field(" HYPERLINK \\l _Hlk1 "),
}
UNMOVABLE = {
    **{name: lunch(content) for name, content in AROUND_A_WORD.items()},
    "a footnote": lunch(NOTE),
    "a picture": lunch("<w:r><w:drawing/></w:r>"),
    "a text box": lunch(text_box(paragraph())),
    "an equation": lunch("<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"),
    "a page break": lunch('<w:r><w:br w:type="page"/></w:r>'),
    "a new page": lunch(properties="<w:pageBreakBefore/>"),
    "a section break": lunch(properties="<w:sectPr/>"),
    "a tracked mark": lunch(properties=f"<w:rPr>{revised('ins')}</w:rPr>"),
    "another's comment": lunch('<w:r><w:commentReference w:id="902"/></w:r>'),
    "a line of a paragraph": paragraph(TEXTS[1] * 2, "<w:r><w:br/></w:r>", TEXTS[3] * 2),
    "a sealed control": control(B, "<w:text/>"),
    "a table in its unit": B + DATA,
}
BEGIN, END = (f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "end"))
SEPARATE = '<w:r><w:fldChar w:fldCharType="separate"/></w:r>'
TOPIC = styled("Heading2", "献立")
DEEPER = replace(("", "###", "####"))
REFUSED = {
    **{f"moving {name}": ([A, each, C, D, LONG], move("昼", after="夜")) for name, each in UNMOVABLE.items()},
    **{f"deleting {name}": ([lunch(each)], replace(("", "麺", ""))) for name, each in AROUND_A_WORD.items()},
    "a swap of two that cannot move": ([paragraph(TEXTS[0], NOTE), lunch(NOTE), C], swap("朝", "昼")),
    "a swap inside a field": ([paragraph(BEGIN, SEPARATE), A, B, paragraph(END)], swap("朝", "昼")),
    "a swap in a content control": ([control(A + B + C), D], swap("朝", "昼")),
    "a swap in an inserted row": ([grid(row(A + B, properties=revised("ins"))), C], swap("朝", "昼")),
    "a move out of a cell": (
        [table(A + B), C, D],
        replace(("", f"{TEXTS[0]}\n\n", ""), (TEXTS[2], "", f"\n\n{TEXTS[0]}")),
    ),
    "a last paragraph unlike the one above": ([A, lunch(properties=INDENT)], delete("昼")),
    "the paragraph between two tables": ([A, DATA, B, DATA, C], delete("昼")),
    "a word across a footnote": ([paragraph("品は三", NOTE, "つです。")], replace(("", "三つ", "二つ"))),
    "a word across hidden text": (
        [paragraph("品は三", run("秘", "<w:vanish/>"), "つです。")],
        replace(("", "三つ", "二つ")),
    ),
    "a word in a sealed control": ([control(LONG, "<w:text/>"), A], replace(("", "三つ", "二つ"))),
    "a typed bullet": ([paragraph("・米を研ぎます。")], replace(("- ", " ", "一"))),
    "a number that Word counts": ([styled("ListNumber", "研ぎます。")], replace(("", "1", "2"))),
    "taking bold off": ([lunch(run("麺", "<w:b/>"))], replace(("", BOLD, ""), ("麺", BOLD, ""))),
    "text that XML cannot hold": ([B], replace(("", "麺", "\0"))),
    "a fix of which half is unsafe": ([A, lunch(field(" REF a ", "麺"))], replace(("", "米", "麦"), ("", "麺", "芋"))),
    "a break in a section's last paragraph": ([paragraph(TEXTS[4], properties="<w:sectPr/>"), A], part("汁")),
    "a break in a field": ([paragraph(field(" REF a ", TEXTS[4]))], part("汁")),
    "a typed heading": ([A, paragraph("■献立"), B], replace(("", "#" * 12, "##"))),
    "a level of a heading's own": ([A, paragraph("献立", properties='<w:outlineLvl w:val="1"/>'), B], DEEPER),
    "a level that has no style": ([A, TOPIC, B], replace(("", "###", "#" * 11))),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_not_known_to_be_safe_gets_its_comment_alone(name):
    draft, fix = REFUSED[name]
    copy, tracked = review(draft, fix)
    assert (tracked, revisions(body_of(copy))) == ([False], [])
    assert [text[-3:] for text in said(copy)] == ["指摘0"]


def test_a_word_is_changed_beside_what_cannot_be_moved_and_inside_its_bookmark():
    copy, tracked = review([lunch(bookmark("_Ref1", NOODLES), NOTE)], replace(("", "麺", "芋")))
    assert tracked == [True]
    assert body_of(copy).xpath("//w:ins[preceding::w:bookmarkStart][following::w:bookmarkEnd]//w:t/text()") == ["芋"]


def test_a_break_leaves_a_footnote_with_its_sentence():
    copy, _ = review([paragraph("品は三つです。", NOTE, "汁も付けます。")], part("汁"))
    assert len(body_of(copy).xpath("w:p[1]//w:footnoteReference")) == 1


@pytest.mark.parametrize(
    ("fixes", "expected"),
    [
        ([swap("朝", "昼"), swap("昼", "夕")], [True, False]),
        ([swap("朝", "昼"), swap("夕", "夜")], [True, False]),
        ([move("朝", after="夕"), replace(("", "麺", "芋"))], [True, False]),
        ([replace(("", "米", "麦")), delete("昼"), replace(("", "夕", "晩")), part("汁")], [True, True, False, True]),
        ([replace(("", "米", "麦"), ("", "魚", "肉")), swap("昼", "夕")], [True, True]),
    ],
)
def test_of_two_fixes_that_overlap_or_touch_only_the_first_is_tracked(fixes, expected):
    assert review([A, B, C, D, LONG], *fixes)[1] == expected


def test_an_edit_outside_the_text_is_not_tracked():
    draft = WordDraft(opened(from_xml(A)))
    assert not draft.trackable([Remark((0, 1), "指摘", (Edit(at, at + 1, "あ"),)) for at in (-1, 10, 99)])


def test_a_second_review_changes_nothing_that_a_pending_move_passes():
    draft = WordDraft(WordFile(review([A, B, C, D, LONG], move("朝", after="夜"))[0]))
    document = Word().read(draft.text)
    remarks = [remark(document, replace(("", old, "芋"))) for old in ("豆", "米", "汁")]
    assert draft.trackable(remarks) == remarks[2:]
    rejected = decide(body_of(draft.reviewed(remarks, [])), False)
    assert looks(rejected) == written(A, B, C, D, LONG)
    assert len(rejected.xpath(".//w:commentReference")) == 3


def test_a_moved_paragraph_leaves_its_id_behind():
    copy, _ = review([A.replace("<w:p>", '<w:p w14:paraId="0A0A0A0A">'), B, C, D], move("朝", after="夕"))
    assert len(body_of(copy).xpath("//@w14:paraId")) == 1


def test_new_words_do_not_take_on_the_highlight_beside_them(tmp_path):
    draft = WordDraft(opened(from_xml(A)))
    (path := tmp_path / "copy.docx").write_bytes(
        draft.reviewed([Remark((0, 1), "指摘", (Edit(3, 3, "（新）"),))], [(2, 3)])
    )
    assert highlighted(path) == ["米"]


@pytest.mark.skipif(not shutil.which("soffice") and not os.environ.get("CI"), reason="needs LibreOffice")
def test_libreoffice_rejects_to_the_draft_and_accepts_to_each_fix(tmp_path):
    """One test, so that LibreOffice starts once."""
    jobs, expected = {}, {}

    def add(name, copy, outcomes):
        (path := tmp_path / f"{len(jobs)}.docx").write_bytes(copy)
        for accepted, elements in outcomes.items():
            jobs[name, accepted], expected[name, accepted] = (path, accepted), written(*elements)

    for name, (draft, fix, fixed) in CASES.items():
        add(name, review(draft, fix)[0], {(): draft, ALL: fixed})

    three, two, cut = lunch("、三つ"), lunch("、二つ"), [paragraph("品は三つです。"), paragraph("汁も付けます。")]
    draft = [A, SPACE, B, SPACE, three, LONG, C, TOPIC, LONG, D]
    fixes = swap("朝", "昼"), replace(("、", "三つ", "二つ")), part("汁"), DEEPER, delete("夜")
    each_alone = {
        (0, 1): [B, SPACE, A, *draft[3:]],
        (2, 3): [*draft[:4], two, *draft[5:]],
        (4,): [*draft[:5], *cut, *draft[6:]],
        (5,): [*draft[:7], styled("Heading3", "献立"), *draft[8:]],
        (6,): draft[:-1],
    }
    add("several", review(draft, *fixes)[0], each_alone)

    marked = WordDraft(opened(from_xml(A, B, C, D)))
    remarks = [remark(Word().read(marked.text), move("朝", after="夕")), Remark((4, 6), "別の指摘")]
    add("marked", marked.reviewed(remarks, [(2, 3)]), {(): [A, B, C, D], ALL: [B, C, A, D]})

    results = dict(zip(jobs, decided(list(jobs.values()), tmp_path), strict=True))
    bodies = {job: body_of(path.read_bytes()) for job, path in results.items()}
    assert {job: looks(body) for job, body in bodies.items()} == expected
    assert not any(map(revisions, bodies.values()))
    assert {len(comments(results[name, ()])) for name in CASES} == {1}
    for accepted in ((), ALL):
        (moved,) = bodies["marked", accepted].xpath("w:p[.//w:commentReference]")
        assert (moved.text, len(comments(results["marked", accepted]))) == (TEXTS[0], 2)
        assert moved.xpath("w:r[w:rPr/w:highlight or w:rPr/w:shd/@w:fill='FFFF00']/w:t/text()") == ["米"]
