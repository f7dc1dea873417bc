import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from command_line import RIGHT, SAVERS, write
from merihari.document.edits import Edit, apply, rearrange
from merihari.errors import LimitError, MerihariError
from merihari.workspace.files import decode, read_file, save_edits, write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="modes, links and limits are POSIX's")


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("text", [RIGHT, RIGHT.replace("\n", "\r\n"), "こんにちは。", "表示", "晴れ\n" * 500])
def test_each_encoding_reads_as_the_same_text(saver, text):
    text = text.replace("髙", "高")
    assert decode(SAVERS[saver](text), "a").text == text


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("", "utf-8"),
        ("é", "utf-8"),
        ("𠮷👨‍👩‍👧", "utf-8"),
        ("\x1b[31m赤い字\x1b[0m", "utf-8"),
        ("☆★◇◆□■△▲▽▼※〒→←↑↓" * 9 + "記号の多い文です。", "cp932"),
        ("魑魅魍魎《ちみもうりょう》が跋扈《ばっこ》する。" * 9, "cp932"),
        ("┌──┬──┐\n│甲　│乙　│\n└──┴──┘\n" * 9, "euc_jp"),
    ],
)
def test_no_heuristic_refuses_or_garbles_unusual_text(text, codec):
    assert decode(text.encode(codec), "a").text == text


def test_a_binary_file_is_refused_by_name():
    with pytest.raises(MerihariError, match=r"^photo\.md: not text"):
        read_file(write("photo.md", b"\x89PNG\r\n" + random.Random(0).randbytes(2000)))


def test_a_huge_file_is_refused_without_being_read():
    with Path("huge.txt").open("wb") as file:
        file.truncate(1 << 33 if os.name == "posix" else 1 << 24)
    with pytest.raises(LimitError, match=r"^huge\.txt: .*2,000,000"):
        read_file(Path("huge.txt"))


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(st.sampled_from(list(SAVERS)), st.lists(st.text("あ表髙ｱa\r\n𠮷", max_size=6), min_size=5, max_size=5))
def test_an_edit_changes_no_byte_but_its_own(saver, parts):
    if not saver.startswith("utf"):
        parts = [part.replace("𠮷", "吉") for part in parts]
    before, first, between, second, after = parts
    before, save = f"これは髙橋さんの原稿です。{before}", SAVERS[saver]
    saved = decode(save(before + first + between + second + after), "a")
    one = len(before), len(before + first)
    other = one[1] + len(between), one[1] + len(between + second)
    if first and second:
        swapped = saved.edited(rearrange(saved.text, [one, other], (1, 0)))
        assert swapped == save(before + second + between + first + after)
    marks = [Edit(one[0], one[0], "《《"), Edit(other[1], other[1], "》》")]
    assert saved.edited(marks) == save(apply(before + first + between + second + after, marks))


def test_two_spellings_of_one_character_both_survive_a_swap():
    one, other = b"\xfb\xfc" + "い山です。".encode("cp932"), b"\xee\xe0" + "い空です。".encode("cp932")
    saved = decode(one + b"\n" + other, "a")
    assert saved.edited(rearrange(saved.text, [(0, 6), (7, 13)], (1, 0))) == other + b"\n" + one


@pytest.mark.parametrize("mark", ["•", "〜"])
def test_a_mark_that_the_encoding_cannot_hold_is_refused_by_name(mark):
    saved = decode("日本語の文です。".encode("cp932"), "old.txt")
    with pytest.raises(MerihariError, match=f"^old.txt: Shift_JIS cannot hold '{mark}'"):
        saved.edited([Edit(0, 0, mark)])


def test_a_file_that_changed_since_it_was_read_is_left_alone():
    saved = read_file(path := write("a.md", "古い"))
    write(path, "新しい")
    with pytest.raises(MerihariError, match="changed since"):
        save_edits(path, saved, [Edit(0, 0, "x")])
    assert path.read_text("utf-8") == "新しい"


@posix
def test_writing_keeps_the_mode_and_follows_a_symlink():
    write("real/a.md", "old").chmod(0o640)
    Path("link.md").symlink_to("real/a.md")
    write_atomically(Path("link.md"), b"new")
    assert Path("link.md").is_symlink()
    assert Path("real/a.md").read_bytes() == b"new"
    assert Path("real/a.md").stat().st_mode & 0o777 == 0o640
    assert [path.name for path in Path("real").iterdir()] == ["a.md"]


def test_a_read_only_file_is_not_replaced():
    write("a.md", "old").chmod(0o444)
    with pytest.raises(MerihariError, match=r"^a\.md: cannot write"):
        write_atomically(Path("a.md"), b"new")
    assert Path("a.md").read_bytes() == b"old"


@posix
def test_running_out_of_room_halfway_leaves_the_original_whole():
    write("a.md", "old")
    script = (
        "import pathlib, resource; from merihari.workspace.files import write_atomically;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); write_atomically(pathlib.Path('a.md'), bytes(1000))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert "MerihariError: a.md: cannot write: File too large" in result.stderr
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a.md": b"old"}


def test_an_interrupted_write_leaves_the_original_whole(monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    write("a.md", "old")
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(Path("a.md"), b"new")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"a.md": b"old"}
