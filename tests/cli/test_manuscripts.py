"""Which files are read, which are refused, and which of them decide the exit status."""

import json
import os
import re
import unicodedata

import pytest

from command_line import ESSAY, FIRST, NEXT, OPENING, WRONG, merihari, write
from merihari.syntaxes import SYNTAXES
from word_files import from_markdown

PARAGRAPHS = f"{OPENING}\n\n{NEXT}\n\n{FIRST}\n"
SUFFIXES = [".docx", ".qmd", *(each.suffixes[0] for each in SYNTAXES.values())]
TABLE = "はじめに。\n\n| 手順 |\n| - |\n" + "".join(f"| {each} |\n" for each in (OPENING, NEXT, FIRST))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_strict_and_diff_act_on_every_format_that_a_folder_brings_in(suffix):
    name = f"book/a{suffix}"
    from_markdown(PARAGRAPHS, name) if suffix == ".docx" else write(name, PARAGRAPHS)
    assert merihari("check", "--strict", "book").exit_code == 1
    patched = merihari("check", "--diff", "--strict", "book")
    assert patched.exit_code == 1
    assert "never changes a Word document" in patched.stderr if suffix == ".docx" else f"+{FIRST}" in patched.stdout
    write("merihari.toml", f'exclude = ["*{suffix}"]')
    assert merihari("check", "--strict", "book").exit_code == 0


@pytest.mark.parametrize("name", ["a.tex", "a.docx"])
def test_one_that_cannot_be_read_fails_its_folder_and_is_in_the_report(name):
    write(f"book/{name}", bytes(range(128, 256)))
    result = merihari("check", "--format", "html", "book")
    assert (result.exit_code, name in result.stdout, name in result.stderr) == (2, True, True)


@pytest.mark.parametrize("style", ["text", "json", "github", "sarif", "html"])
def test_every_format_says_that_little_was_read_and_why(style):
    write("book/a.md", TABLE)
    result = merihari("check", "--strict", "--format", style, "book")
    reason = "Only 4 of its 88 Japanese characters were read as prose. Most of the rest is in tables, as at line 3"
    assert reason in result.stderr
    assert style == "text" or reason in result.stdout
    assert (result.exit_code, "1 file had text that could not be read" in result.output) == (0, True)


@pytest.mark.parametrize("command", ["emphasize", "score", "check --diff"])
def test_so_does_every_command(command):
    assert "Most of the rest is in tables" in merihari(*command.split(), write("a.md", TABLE)).stderr


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.md", f"```\n{PARAGRAPHS}", "code, as at line 1"),
        ("a.tex", f"\\begin{{honbun}}\n{PARAGRAPHS}\\end{{honbun}}", "markup that is unknown or not closed"),
        ("a.md", f"<div>\n{OPENING}{NEXT}\n</div>", "markup that is unknown or not closed"),
        ("a.md", f"{PARAGRAPHS}\n```\n{PARAGRAPHS}", "code, as at line 7"),
        ("a.md", f"<div>\n{FIRST}\n</div>", "markup that is unknown or not closed"),
        (
            "a.typ",
            f"= 題\n\n#columns(2)[\n{PARAGRAPHS}]",
            "box at line 3, where the order of paragraphs is not checked",
        ),
        ("a.md", "Only English here.\n", "no Japanese prose"),
        ("a.txt", "", "no Japanese prose"),
    ],
)
def test_the_cause_is_named(name, text, cause):
    assert cause in merihari("check", write(name, text)).stderr


def test_a_folders_english_files_and_unread_formats_are_counted_in_the_log_and_named_in_reports():
    write("README.md", "Only English here.\n")
    write("a.org", PARAGRAPHS)
    assert merihari("check", ".").stderr == ""
    assert json.loads(merihari("check", "--format", "json", ".").stdout)["unread"] == [
        {"path": "a.org", "message": "Merihari does not read Org, so it was skipped."},
        {"path": "README.md", "message": "It has no Japanese prose, so nothing was checked."},
    ]


@pytest.mark.parametrize(("name", "format"), [("a.org", "Org"), ("a.html", "HTML"), ("a.py", "Python")])
@pytest.mark.parametrize("line", ["emphasize", "emphasize --write", "check --diff"])
def test_a_format_that_is_not_read_is_edited_only_with_a_syntax(name, format, line):
    path = write(name, text := f"{PARAGRAPHS}\n{ESSAY}")
    result = merihari(*line.split(), path)
    assert (result.exit_code, result.stdout, path.read_text("utf-8")) == (2, "", text)
    assert result.stderr.startswith(f"merihari: {name}: Merihari does not read {format}")
    assert merihari(*line.split(), "--syntax", "plain", path).exit_code == 0


def test_check_warns_of_such_a_file_and_goes_on_without_edits():
    result = merihari("check", "--format", "json", write("a.org", PARAGRAPHS))
    (found,) = json.loads(result.stdout)["files"][0]["diagnostics"]
    assert (result.exit_code, found["edits"], "does not read Org" in result.stderr) == (0, [], True)


def test_a_folders_summary_counts_the_manuscripts_that_it_skipped():
    for name in ("a.md", "b.org", "c.doc", "~$c.doc", "d.py"):
        write(name, WRONG)
    result = merihari("check", ".")
    assert result.stdout.endswith("1 file: 1 finding. Skipped 2 manuscripts in formats that Merihari does not read.\n")


TEA = ESSAY.replace("髙", "高")
UNREADABLE = {
    "Shift_JIS opened as UTF-8": (TEA.encode("cp932").decode(errors="replace").encode(), "garbled"),
    "UTF-8 opened as Shift_JIS": (TEA.encode().decode("cp932", "replace").encode(), "garbled"),
    "UTF-8 opened as Latin-1": (TEA.encode().decode("latin-1").encode(), "garbled"),
    "ISO-2022-JP": (TEA.encode("iso2022_jp"), "ISO-2022-JP"),
    "one line of ISO-2022-JP": (TEA.splitlines()[2].encode("iso2022_jp"), "ISO-2022-JP"),
    "UTF-16 without a mark": (TEA.encode("utf-16-le"), "UTF-16 with a byte order mark"),
    "UTF-32": (TEA.encode("utf-32"), "garbled|not text"),
}


@pytest.mark.parametrize("kind", UNREADABLE)
@pytest.mark.parametrize("line", ["check", "emphasize --write"])
def test_a_garbled_text_or_another_encoding_gets_one_true_line_and_no_edit(kind, line):
    data, cause = UNREADABLE[kind]
    result = merihari(*line.split(), path := write("a.md", data))
    assert (result.exit_code, path.read_bytes()) == (2, data)
    assert re.fullmatch(rf"merihari: a\.md: .*(?:{cause}).*\n", result.stderr)


def test_euc_jp_with_a_circled_digit_is_read():
    data = WRONG.replace("髙", "高").replace("三十秒", "①三十秒").encode("euc_jis_2004")
    assert merihari("check", write("a.md", data)).stdout.startswith("a.md:5:1:")


@pytest.mark.parametrize(("stored", "typed"), [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize(("file", "content"), [("merihari.toml", 'exclude = ["ボツ/"]'), (".gitignore", "ボツ/")])
def test_a_pattern_matches_a_name_however_either_is_composed(stored, typed, file, content):
    write(file, unicodedata.normalize(typed, content))
    write(unicodedata.normalize(stored, "ボツ/a.md"), WRONG)
    assert "in 0 files" in merihari("check", ".").stdout


def test_saving_keeps_extended_attributes():
    path = write("a.md", ESSAY)
    try:
        os.setxattr(path, "user.xdg.tags", "推敲中".encode())
    except (AttributeError, OSError):
        pytest.skip("needs extended attributes")
    merihari("emphasize", "--write", path)
    assert ("**" in path.read_text("utf-8"), os.getxattr(path, "user.xdg.tags").decode()) == (True, "推敲中")
