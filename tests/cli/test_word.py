import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import docx
import pytest
from docx.enum.text import WD_COLOR_INDEX

from command_line import ESSAY, FIRST, NEXT, RIGHT, WRONG, Terminal, merihari, process, valid_sarif, write
from drafts import DRAFTS
from emphasis_texts import post
from merihari.document.prose import Mark
from merihari.syntaxes.word import package, review
from merihari.training.corpus import load
from merihari.workspace.files import write_atomically
from word_files import (
    comments,
    control,
    from_markdown,
    from_xml,
    highlighted,
    paragraph,
    parts_of,
    save,
    table,
    with_parts,
)
from word_fixes import body_of, decide, looks, revisions

PLACE = f"“{NEXT[:16]}…” under “ほうじ茶のいれ方”"
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


@pytest.fixture
def draft():
    return from_markdown(f"{WRONG}\n{ESSAY}", "draft.docx")


def reports(*arguments):
    return json.loads(merihari("check", "--format", "json", "--emphasis", *arguments).stdout)["files"]


def test_check_reports_by_heading_and_opening_words(draft):
    result = merihari("check", "--strict", draft)
    heading, *rest = result.stdout.splitlines()
    assert re.fullmatch(rf"draft\.docx: {PLACE}: .*次に.*まず.* \[paragraph-order\]", heading)
    assert rest[:2] == [f"       | {NEXT}", f"       | {FIRST}"]
    assert (result.exit_code, result.stderr) == (1, "")


def test_json_names_the_place_and_offers_a_script_nothing_to_edit(draft):
    (report,) = reports(draft)
    assert [(each["place"], each["edits"]) for each in report["diagnostics"]] == [(PLACE, [])]
    assert report["findings"] == []
    assert "under “下書きを寝かせる”" in report["emphasis"][-1]["place"]


def test_the_other_formats_name_the_place_and_no_line(draft):
    annotation = merihari("check", "--format", "github", draft).stdout
    assert annotation.startswith(f"::notice file=draft.docx,title=Merihari (paragraph-order)::{PLACE}: ")
    (result,) = valid_sarif(draft)["results"]
    artifact = {"artifactLocation": {"uri": "draft.docx"}}
    assert result["locations"] == [{"physicalLocation": artifact, "logicalLocations": [{"name": PLACE}]}]
    assert result["fixes"] == []
    page = merihari("check", "--format", "html", draft).stdout
    assert f">{PLACE}</a>" in page
    assert not re.search(r"[Ll]ine \d", page)


def test_the_same_draft_gives_what_it_gives_in_markdown():
    lists = (
        "要点は次の三つです。\n\n1. 湯を**十分に**沸かします。\n2. 茶葉を量ります。\n\n> 茶は服のよきように点てます。\n"
    )
    texts = [WRONG, ESSAY, post(1), f"{ESSAY}\n## 補足\n\n{lists}", *(each.source(each.pair) for each in DRAFTS[::25])]
    for number, text in enumerate(texts):
        write(f"markdown/{number}.md", text)
        from_markdown(text, f"word/{number}.docx")

    def said(folder):
        place = r"\d+行目|lines? \d+|“[^“”]*” under “[^“”]*”"
        return [
            (
                report["pairs"],
                [(each["code"], re.sub(place, "", each["message"])) for each in report["diagnostics"]],
                [(each["phrase"], each["message"]) for each in report["emphasis"]],
            )
            for report in reports(folder)
        ]

    expected = said("markdown")
    assert said("word") == expected
    assert sum(bool(findings) for _, findings, _ in expected) > 5 < sum(len(phrases) for *_, phrases in expected)


def test_annotate_comments_on_each_finding_and_highlights_each_phrase(draft):
    original, (report,) = draft.read_bytes(), reports(draft)
    result = merihari("annotate", draft, "--out", "copy.docx")
    ((author, words, text),) = comments("copy.docx")
    assert (author, words) == ("Merihari", "次に")
    assert text.startswith(f"{report['diagnostics'][0]['message']} [paragraph-order]\n")
    assert FIRST[:16] in text
    assert highlighted("copy.docx") == [each["phrase"] for each in report["emphasis"]] != []
    assert re.search(r"1 comment and \d+ highlights? to copy\.docx\n", result.stdout)
    assert draft.read_bytes() == original
    assert reports("copy.docx") == [report | {"path": "copy.docx"}]


def test_the_copy_keeps_the_writers_own_comments_and_highlights_and_every_other_part(draft):
    word_file = docx.Document(str(draft))
    own = next(each for each in word_file.paragraphs if "勧める" in each.text)
    word_file.add_comment(own.runs, "出典を確かめる", "著者")
    for run in own.runs:
        run.font.highlight_color = WD_COLOR_INDEX.BRIGHT_GREEN
    word_file.sections[0].header.paragraphs[0].text = "社外秘"
    merihari("annotate", save(word_file, draft), "--out", "copy.docx")
    assert comments("copy.docx")[0] == ("著者", own.text, "出典を確かめる")
    assert highlighted("copy.docx", "green") == [own.text]
    before, after = parts_of(draft), parts_of("copy.docx")
    assert {name for name in before | after if before[name] != after[name]} == {
        "word/document.xml",
        "word/comments.xml",
    }


def test_reviewing_a_copy_again_repeats_no_comment(draft):
    merihari("annotate", draft, "--out", "copy.docx")
    merihari("annotate", "copy.docx", "--out", "again.docx")
    assert (comments("again.docx"), highlighted("again.docx")) == (comments("copy.docx"), highlighted("copy.docx"))


SLIPS = "## 理由\n理由は三つあります。\n第一に、速く読めます。\n第二に、探しやすくなります。\n## 付録\n"


def test_tracked_changes_come_when_asked_and_are_named_and_counted():
    draft = from_markdown(WRONG + SLIPS, "draft.docx")
    assert "tracked" not in merihari("annotate", draft, "--out", "plain.docx").stdout
    assert not revisions(body_of(Path("plain.docx").read_bytes()))
    result = merihari("annotate", draft, "--out", "copy.docx", "--track-changes")
    assert "2 comments, 2 tracked changes and " in result.stdout
    notes = [text.splitlines()[-1] for *_, text in comments("copy.docx")]
    assert notes == [f"This suggestion is also a tracked change, in {places}." for places in ("2 places", "1 place")]
    body, right = (
        body_of(Path("copy.docx").read_bytes()),
        from_markdown(RIGHT + SLIPS.replace("三つ", "二つ"), "a.docx"),
    )
    assert looks(decide(body, False)) == looks(body_of(draft.read_bytes()))
    assert looks(decide(body, True)) == looks(body_of(right.read_bytes()))
    assert parts_of("copy.docx")["word/settings.xml"] == parts_of(draft)["word/settings.xml"]


def test_reviewing_again_repeats_no_tracked_change_and_adds_one_to_an_earlier_comment():
    draft = from_markdown(WRONG + SLIPS, "draft.docx")
    merihari("annotate", draft, "--out", "plain.docx")
    for source, out in ((draft, "copy.docx"), ("copy.docx", "again.docx"), ("plain.docx", "later.docx")):
        merihari("annotate", source, "--out", out, "--track-changes")
    assert parts_of("again.docx") == parts_of("copy.docx")
    assert [text for *_, text in comments("later.docx")] == [text for *_, text in comments("copy.docx")]
    assert reports("later.docx")[0]["diagnostics"] == []


def test_a_fix_that_cannot_be_tracked_is_not_counted():
    draft = save(from_xml(control(paragraph(NEXT) + paragraph(FIRST))), "draft.docx")
    assert "1 comment, 0 tracked changes" in merihari("annotate", draft, "--out", "a.docx", "--track-changes").stdout
    assert "tracked" not in comments("a.docx")[0][2]


def test_annotate_follows_settings_and_flags(draft):
    write("merihari.toml", "rules.paragraph-order = false\nrules.paragraph-place = false")
    merihari("annotate", draft, "--out", "a.docx")
    merihari("annotate", draft, "--out", "b.docx", "--rules", "paragraph-order", "--no-emphasis")
    counts = [(len(comments(name)), bool(highlighted(name))) for name in ("a.docx", "b.docx")]
    assert counts == [(0, True), (1, False)]


def test_an_existing_file_is_replaced_only_when_asked(draft):
    copy = write("copy.docx", "earlier")
    result = merihari("annotate", draft, "--out", copy)
    assert (result.exit_code, result.stderr) == (2, "merihari: copy.docx: already exists; --force replaces it\n")
    assert copy.read_text() == "earlier"
    assert merihari("annotate", draft, "--out", copy, "--force").exit_code == 0
    assert len(comments(copy)) == 1


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        ("./draft.docx", "the draft itself"),
        ("link.docx", "the draft itself"),
        ("notes.md", "must end in .docx"),
        ("gone/copy.docx", "cannot write"),
    ],
)
def test_even_force_writes_only_a_copy(draft, out, cause):
    os.link(draft, "link.docx")
    write("notes.md", RIGHT)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = merihari("annotate", draft, "--out", out, "--force")
    assert (result.exit_code, cause in result.stderr) == (2, True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_annotate_takes_only_word_documents():
    assert "not a Word document" in merihari("annotate", write("a.md", WRONG), "--out", "copy.docx").stderr


@pytest.mark.parametrize("line", ["emphasize --write", "emphasize --syntax plain", "check --diff", "score"])
def test_commands_that_edit_text_or_count_into_it_refuse(draft, line):
    original, result = draft.read_bytes(), merihari(*line.split(), draft)
    assert (result.exit_code, result.stdout, draft.read_bytes()) == (2, "", original)
    assert re.match(r"merihari: draft\.docx: .*Word document.*\n", result.stderr)


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_fixing_a_folder_shows_a_word_documents_findings_and_never_changes_it(draft):
    original, other = draft.read_bytes(), write("tea.md", WRONG)
    with Terminal("check", "--fix", "--rules", "paragraph-order", ".") as terminal:
        terminal.answer("n")
        terminal.answer("y")
        assert terminal.finish() == 0
    assert "`merihari annotate`" in terminal.screen and terminal.screen.count("y Swap") == 1
    assert (draft.read_bytes(), other.read_text("utf-8")) == (original, RIGHT)


def changed(draft, name, change):
    parts = parts_of(draft)
    return with_parts(draft, parts | {name: change(parts[name])}).read_bytes()


UNREADABLE = {
    "old .doc format": lambda draft: COMPOUND_FILE + "WordDocument".encode("utf-16-le"),
    "protected by a password": lambda draft: COMPOUND_FILE + "EncryptedPackage".encode("utf-16-le"),
    "damaged (cut short)": lambda draft: draft.read_bytes()[:9000],
    "damaged (empty)": lambda draft: b"",
    "damaged (text)": lambda draft: WRONG.encode(),
    "damaged (its XML)": lambda draft: changed(draft, "word/document.xml", lambda xml: xml[:-40]),
    "damaged (another archive)": lambda draft: with_parts(draft, {"a.txt": b""}).read_bytes(),
    "limit of 500 MB, or 50 MB": lambda draft: changed(
        draft, "word/document.xml", lambda xml: xml + b" " * package.MAX_XML_MEGABYTES * 1_000_000
    ),
    "macro or Strict format": lambda draft: changed(
        draft, "[Content_Types].xml", lambda xml: xml.replace(b"document.main", b"template.main")
    ),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_a_file_that_cannot_be_read_gets_one_line_that_names_the_cause(draft, cause):
    path = write("bad.doc" if "old" in cause else "bad.docx", UNREADABLE[cause](draft))
    for result in (merihari("check", path), merihari("annotate", path, "--out", "copy.docx")):
        assert result.exit_code == 2
        assert re.fullmatch(rf"merihari: {path}: .*{cause.partition(' (')[0]}.*\n", result.stderr)
    assert not Path("copy.docx").exists()


def test_lock_files_are_skipped_even_when_a_shell_names_them(draft):
    lock = write("~$draft.docx", b"\x05Owner" + bytes(156))
    for result in (merihari("check", "--rules", "all", "."), merihari("check", lock, draft)):
        assert (result.exit_code, result.stderr) == (0, "")
        assert result.stdout.endswith("in 1 file: 1 finding.\n")


def test_learn_and_train_read_bold_as_they_do_in_markdown():
    for number in range(8):
        from_markdown(post(number), f"blog/{number}.docx")
    write("blog/~$0.docx", b"\x05Owner")
    result = merihari("learn", "blog", "--out", "mine")
    assert (result.exit_code, result.stderr) == (0, "")
    assert "32 bold spans in 8 documents" in result.stdout
    runs = [prose for sample in load([Path("blog")]) for block in sample.document.blocks for prose in block.prose]
    bold = "".join(prose.text[at] for prose in runs for at in (prose.marks & Mark.BOLD.value).nonzero()[0])
    assert bold == "".join(re.findall(r"\*\*(.+?)\*\*", "".join(map(post, range(8)))))


def test_other_documents_do_not_wait_for_python_docx():
    imports = process("check", write("a.md", WRONG), env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert b"sudachipy" in imports
    assert not re.search(rb"\| +(docx|lxml)\b", imports)


LINKS = "word/_rels/document.xml.rels"
RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def with_link(kind, target):
    link = f'<Relationship Id="rId90" Type="{RELATIONSHIPS}/{kind}" Target="{target}"/></Relationships>'.encode()
    return lambda parts: parts | {LINKS: parts[LINKS].replace(b"</Relationships>", link)}


def with_main_part(name, target):
    def change(parts):
        folder, _, file = name.rpartition("/")
        parts[name] = parts.pop("word/document.xml")
        parts[f"{folder}/_rels/{file}.rels"] = parts.pop(LINKS)
        for holder in ("_rels/.rels", "[Content_Types].xml"):
            parts[holder] = parts[holder].replace(b"word/document.xml", target.encode())
        return parts

    return change


ODDITIES = {
    "a picture that is gone": with_link("image", "../NULL"),
    "a link to a bookmark": with_link("hyperlink", "#_top"),
    "an empty link": with_link("hyperlink", ""),
    "an address not marked as external": with_link("hyperlink", "https://example.com/"),
    "comments that are gone": with_link("comments", "comments.xml"),
    "comments that lead nowhere": with_link("comments", ""),
    "a part without a type": lambda parts: with_link("image", "media/a.bin")(parts) | {"word/media/a.bin": b"a"},
    "a stray part in the comments' place": lambda parts: parts | {"word/comments.xml": b"<a/>"},
    "no styles": lambda parts: {name: data for name, data in parts.items() if name != "word/styles.xml"},
    "no relationships": lambda parts: {name: data for name, data in parts.items() if name != LINKS},
    "a numbered main part": with_main_part("word/document2.xml", "word/document2.xml"),
    "another case": with_main_part("word/Document.xml", "word/document.xml"),
    "an escaped name": with_main_part("word/本文.xml", "word/%E6%9C%AC%E6%96%87.xml"),
    "backslashes": lambda parts: {name.replace("/", "\\"): data for name, data in parts.items()},
}


@pytest.mark.parametrize("oddity", ODDITIES)
def test_a_file_that_word_opens_is_reviewed_and_loses_no_part(oddity):
    draft = from_markdown(WRONG, "draft.docx")
    with_parts(draft, ODDITIES[oddity](parts_of(draft)))
    assert merihari("annotate", draft, "--out", "copy.docx").exit_code == 0
    (comment,) = package.open_word_file(Path("copy.docx")).comments
    assert "[paragraph-order]" in "".join(comment.itertext())
    before, after = parts_of(draft), parts_of("copy.docx")
    changed = [name for name, data in before.items() if after[name.replace("\\", "/")] != data]
    assert [name for name in changed if not re.search(r"(?i)document2?\.xml|本文|Content_Types", name)] == []
    links = b"".join(data for name, data in after.items() if name.endswith(".rels"))
    assert (links.count(b"relationships/comments"), after["[Content_Types].xml"].count(b".comments+xml")) == (1, 1)


@pytest.mark.skipif(not shutil.which("pandoc") and "CI" not in os.environ, reason="needs pandoc")
def test_pandoc_finds_the_same_text_and_the_comment_in_a_copy():
    draft = save(from_xml(table(paragraph(NEXT) + control(paragraph(FIRST), "<w:text/>"))), "draft.docx")
    with_parts(draft, with_link("image", "../NULL")(parts_of(draft)))
    merihari("annotate", draft, "--out", "copy.docx")

    def pandoc(*arguments):
        return subprocess.run(["pandoc", "--wrap=none", *arguments], capture_output=True, check=True).stdout.decode()

    assert FIRST in pandoc("copy.docx") == pandoc(draft)
    assert pandoc("copy.docx", "--track-changes=all").count('author="Merihari"') == 1


def test_only_the_highlights_that_were_written_are_counted():
    paragraphs = [line for line in ESSAY.splitlines() if line.endswith("。")]
    draft = save(from_xml(*(control(paragraph(line), "<w:text/>") for line in paragraphs)), "draft.docx")
    assert reports(draft)[0]["emphasis"]
    assert " 0 highlights " in merihari("annotate", draft, "--out", "copy.docx").stdout
    assert highlighted("copy.docx") == []


@pytest.mark.parametrize("others", ["", paragraph(FIRST)])
def test_what_could_not_be_read_is_said_on_the_terminal_and_in_the_copy(others):
    draft = save(from_xml(others, '<w:altChunk r:id="rId90"/>'), "draft.docx")
    result = merihari("annotate", draft, "--out", "copy.docx")
    ((_, _, text),) = comments("copy.docx")
    assert "another file was not checked" in text
    assert (result.exit_code, result.stderr) == (0, f"merihari: draft.docx: {text}\n")
    merihari("annotate", "copy.docx", "--out", "again.docx")
    assert comments("again.docx") == comments("copy.docx")


posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


def mode_of(path):
    return Path(path).stat().st_mode & 0o7777


@posix
@pytest.mark.parametrize(("mode", "expected"), [(0o600, 0o600), (0o664, 0o664), (0o440, 0o640)])
def test_the_copy_has_the_drafts_permissions_and_can_be_replaced(mode, expected):
    (draft := from_markdown(WRONG, "draft.docx")).chmod(mode)
    write("open.docx", "earlier").chmod(0o666)
    for out in ("new.docx", "new.docx", "open.docx"):
        result = merihari("annotate", draft, "--out", out, "--force")
        assert (result.exit_code, mode_of(out)) == (0, expected)


@posix
def test_a_private_file_is_never_more_open_while_it_is_written(monkeypatch):
    def spy(*arguments, real=os.open):
        descriptor = real(*arguments)
        modes.append(os.fstat(descriptor).st_mode & 0o777)
        return descriptor

    modes, private = [], write("private", "a")
    private.chmod(0o600)
    monkeypatch.setattr(os, "open", spy)
    write_atomically(Path("copy"), b"a", like=private)
    write_atomically(private, b"b")
    assert modes == [0o600, 0o600]


@posix
def test_the_copy_takes_the_drafts_group_or_else_gives_its_own_nothing(monkeypatch):
    groups = {*os.getgroups(), *([1] if os.geteuid() == 0 else [])} - {os.getegid()}
    if not groups:
        pytest.skip("needs a second group")
    (draft := write("draft", "a")).chmod(0o640)
    os.chown(draft, -1, group := groups.pop())
    write_atomically(Path("member"), b"a", like=draft)
    monkeypatch.setattr(os, "chown", lambda *_: None)
    write_atomically(Path("outsider"), b"a", like=draft)
    assert (Path("member").stat().st_gid, mode_of("member"), mode_of("outsider")) == (group, 0o640, 0o600)


@pytest.mark.skipif(sys.platform != "linux", reason="needs access lists")
def test_the_copy_has_the_drafts_access_list_and_not_the_folders():
    # The owner, user 1, the group, the mask and everyone else.
    entries = [(1, 6, -1), (2, 4, 1), (4, 0, -1), (16, 4, -1), (32, 0, -1)]
    one_reader = struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)
    plain, listed, access = write("plain", "a"), write("listed", "a"), "system.posix_acl_access"
    Path("team").mkdir()
    try:
        os.setxattr("team", "system.posix_acl_default", one_reader)
    except OSError:
        pytest.skip("needs a disk with access lists")
    os.setxattr(listed, access, one_reader)
    write_atomically(Path("copy"), b"a", like=listed)
    write_atomically(Path("team/copy"), b"a", like=plain)
    assert (os.getxattr("copy", access), access in os.listxattr("team/copy")) == (one_reader, False)


@pytest.mark.parametrize("slip", ["order", "repeat"])
def test_no_finding_compares_two_cells(slip):
    first = FIRST + "道具はあらかじめ温めておくと、香りがよく立ちます。急須は大きめのものが向いています。"
    second = NEXT + "湯の温度は、好みに合わせて変えてかまいません。迷ったら袋の表示に従います。"
    texts = [paragraph(second if slip == "order" else first), paragraph(first)]
    (together,) = reports(save(from_xml(table("".join(texts))), "together.docx"))
    (apart,) = reports(save(from_xml(table(*texts)), "apart.docx"))
    assert (len(together["diagnostics"]), apart["diagnostics"]) == (1, [])


def test_annotating_transcribes_the_draft_once(draft, monkeypatch):
    transcribe = Mock(wraps=review.transcribe)
    monkeypatch.setattr(review, "transcribe", transcribe)
    assert merihari("annotate", draft, "--out", "copy.docx").exit_code == 0
    assert transcribe.call_count == 1
