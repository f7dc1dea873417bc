import re
from pathlib import Path

import pytest

from command_line import ESSAY, SAVERS, merihari, write
from merihari import analyze
from merihari.analysis import Version
from merihari.workspace.dismissals import mute_phrase


def bold(*arguments, **options):
    return re.findall(r"\*\*(.+?)\*\*", merihari("emphasize", *arguments, **options).stdout)


def test_it_prints_the_highlights_in_bold_and_leaves_the_file():
    phrases = [ESSAY[start:end].strip("「」。") for start, end in analyze(ESSAY).emphasis]
    assert [phrase.strip("「」。") for phrase in bold(write("a.md", ESSAY))] == phrases != []
    assert bold("-", stdin=ESSAY.encode()) == bold("a.md")
    assert Path("a.md").read_text("utf-8") == ESSAY


@pytest.mark.parametrize("saver", SAVERS)
def test_saving_adds_the_marks_and_changes_no_other_byte(saver):
    path = write("a.md", original := SAVERS[saver](ESSAY.replace("\n", "\r\n")))
    printed = merihari("emphasize", path).stdout_bytes
    result = merihari("emphasize", "--write", path)
    marker = SAVERS[saver]("**").removeprefix(SAVERS[saver](""))
    assert path.read_bytes() == printed != original
    assert printed.replace(marker, b"") == original
    assert (result.stdout, result.stderr.split()[:2]) == ("", ["Emphasised", str(printed.count(marker) // 2)])


@pytest.mark.parametrize(
    ("setting", "flags", "marks"),
    [
        ("", [], "《《|》》"),
        ('emphasis.notation = "aozora"', [], "［＃「.+?」に傍点］"),
        ('emphasis = { notation = "aozora", enabled = false }', ["--notation", "kakuyomu"], "《《|》》"),
    ],
)
def test_plain_text_gets_the_chosen_notation(setting, flags, marks):
    write("merihari.toml", setting)
    text = ESSAY.removeprefix("# ")
    printed = merihari("emphasize", *flags, write("a.txt", text)).stdout
    assert re.sub(marks, "", printed) == text != printed


def test_the_amount_flag_wins_over_the_setting(monkeypatch):
    amounts = []
    monkeypatch.setattr(Version, "highlights", lambda self: amounts.append(self.setup.settings.emphasis.amount) or ())
    write("merihari.toml", 'emphasis.amount = "low"')
    merihari("emphasize", write("a.md", ESSAY))
    merihari("emphasize", "--amount", "high", "a.md")
    assert amounts == ["low", "high"]


def test_a_muted_phrase_is_not_marked():
    phrase = ESSAY[slice(*analyze(ESSAY).emphasis[0])]
    mute_phrase(write("a.md", ESSAY), None, phrase)
    assert phrase not in bold("a.md")


def test_with_nothing_to_mark_the_file_is_not_touched():
    before = write("a.md", "Hello.\n").stat()
    assert merihari("emphasize", "--write", "a.md").stderr == "Nothing to emphasise in a.md\n"
    assert Path("a.md").stat().st_ino == before.st_ino


def test_standard_input_cannot_be_saved():
    assert merihari("emphasize", "--write", "-", stdin=ESSAY.encode()).exit_code == 2
    assert not Path("-").exists()


@pytest.mark.parametrize(
    ("saver", "encoding", "mark"), [("shift_jis", "cp932", "・"), ("euc-jp", "euc_jp", "・"), ("utf-8", "utf-8", "﹅")]
)
def test_side_dots_use_a_mark_that_the_encoding_holds(saver, encoding, mark):
    path = write("a.txt", SAVERS[saver](ESSAY))
    assert merihari("emphasize", "--write", "--notation", "pixiv", path).exit_code == 0
    assert f">{mark}]]" in path.read_text(encoding)
