import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from command_line import FIRST, LAST, NEXT, OPENING, write
from editing import keep_order
from merihari.errors import MerihariError
from merihari.rules.paragraph_order import kept_order
from merihari.syntaxes import read
from merihari.workspace.dismissals import FILE_NAME, Dismissals, load_for, mute_phrase, restore

DRAFT, WORKSPACE = Path("work/part/a.md"), Path("work")
STORE = WORKSPACE / FILE_NAME


@pytest.fixture(autouse=True)
def workspace(in_an_empty_folder_in_english):
    write(DRAFT, "")


def document(*paragraphs):
    return read("\n\n".join(paragraphs), "markdown")


@pytest.mark.parametrize(
    ("first", "second", "kept"),
    [
        (NEXT, FIRST, True),
        (NEXT.replace("一気に", "ゆっくり"), FIRST.replace("しっかり", "十分に"), True),
        (NEXT.replace("急須", "**急須**").replace("入れ、", "入れ、\n"), FIRST, True),
        (NEXT + "量は大さじ一杯が目安です。", FIRST, True),
        (FIRST, NEXT, False),
        (LAST, FIRST, False),
        (NEXT, "まず、フライパンで茶葉を香りが立つまで煎ります。", False),
    ],
)
def test_a_kept_order_survives_small_edits_and_no_more(first, second, kept):
    keep_order(DRAFT, WORKSPACE, document(NEXT, FIRST), 0)
    assert load_for(DRAFT).holds(kept_order(document("# 見出し", OPENING, first, second), 2, 3)) is kept


def test_keeping_two_like_paragraphs_does_not_keep_their_reverse():
    one, other = "第二に、管理画面を開いて設定を確認します。", "第一に、管理画面を開いて設定を保存します。"
    keep_order(DRAFT, WORKSPACE, document(one, other), 0)
    assert load_for(DRAFT).holds(kept_order(document(one, other), 0, 1))
    assert not load_for(DRAFT).holds(kept_order(document(other, one), 0, 1))


def test_a_long_paragraph_survives_a_new_opening_sentence():
    long = NEXT + OPENING + LAST + "".join(f"{number}杯目は少しずつ味が変わります。" for number in range(20))
    keep_order(DRAFT, WORKSPACE, document(long, FIRST), 0)
    assert load_for(DRAFT).holds(kept_order(document("ここが腕の見せどころになります。" + long, FIRST), 0, 1))


def test_the_store_is_one_file_at_the_root_of_the_workspace():
    mute_phrase(DRAFT, WORKSPACE, "急須")
    mute_phrase(None, WORKSPACE, "茶葉")
    assert sorted(path.name for path in WORKSPACE.iterdir()) == [FILE_NAME, "part"]
    assert load_for(DRAFT) == load_for(None, WORKSPACE) == Dismissals(phrases=frozenset({"急須", "茶葉"}))
    assert load_for(Path("elsewhere.md"), WORKSPACE) == Dismissals()


def test_a_store_above_the_workspace_is_honoured_but_not_written():
    mute_phrase(Path("loose.md"), WORKSPACE, "急須")
    above = Path(FILE_NAME).read_bytes()
    mute_phrase(DRAFT, WORKSPACE, "茶葉")
    assert Path(FILE_NAME).read_bytes() == above
    assert load_for(DRAFT).phrases == {"急須", "茶葉"}


def test_an_unsaved_document_outside_a_workspace_has_nowhere_to_store():
    assert load_for(None) == Dismissals()
    with pytest.raises(MerihariError, match="save the document"):
        mute_phrase(None, None, "急須")


def test_version_1_opens():
    write(
        STORE, '{"version": 1, "keep_order": [["次に、茶を注ぐ。", "まず、湯を沸かす。"]], "muted_phrases": ["急須"]}'
    )
    assert load_for(DRAFT).holds(kept_order(document("次に、茶を注ぐ。", "まず、湯を沸かす。"), 0, 1))
    assert load_for(DRAFT).phrases == {"急須"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "damaged"),
        ('<<<<<<< HEAD\n{"version": 1}', "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "keep_order": [["a"]], "muted_phrases": []}', "damaged"),
        ('{"version": 1, "keep_order": [], "muted_phrases": [3]}', "damaged"),
        ('{"version": 1, "keep_order": [], "muted_phrases": [], "notes": "would be lost"}', "damaged"),
        ('{"version": 3}', "version 3 is newer"),
    ],
)
def test_a_store_that_cannot_be_read_is_reported_and_never_overwritten(content, cause):
    write(STORE, content)
    for attempt in (lambda: load_for(DRAFT), lambda: mute_phrase(DRAFT, WORKSPACE, "急須")):
        with pytest.raises(MerihariError, match=f"{FILE_NAME}: .*{cause}"):
            attempt()
    assert STORE.read_text() == content


def test_a_lone_surrogate_from_an_editor_is_stored():
    mute_phrase(DRAFT, WORKSPACE, "壊\ud83d")
    assert load_for(DRAFT).phrases == {"壊\ud83d"}


def test_writers_at_the_same_moment_lose_nothing():
    script = (
        "import pathlib; from merihari.workspace.dismissals import mute_phrase; print(flush=True); name = input()\n"
        "for number in range(25): mute_phrase(None, pathlib.Path('work'), f'{name}{number}')"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = {name: subprocess.Popen([sys.executable, "-c", script], **pipes) for name in "abc"}
    for writer in writers.values():
        writer.stdout.readline()
    for name, writer in writers.items():
        print(name, file=writer.stdin, flush=True)
    for writer in writers.values():
        writer.communicate(timeout=60)
    assert load_for(DRAFT).phrases == {f"{name}{number}" for name in "abc" for number in range(25)}


def test_a_lock_left_by_a_crash_is_taken_over():
    lock = STORE.with_suffix(".lock").as_posix()
    script = f"import filelock, os; lock = filelock.SoftFileLock('{lock}'); lock.acquire(); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    assert STORE.with_suffix(".lock").exists()
    mute_phrase(DRAFT, WORKSPACE, "急須")
    assert load_for(DRAFT).phrases == {"急須"}


def git(*arguments):
    return subprocess.run(["git", "-C", WORKSPACE, *arguments], capture_output=True, text=True, check=True).stdout


def ignore_by_configuration():
    git("config", "core.excludesFile", write("personal", "a.md\n").absolute())


def link_from_outside():
    DRAFT.unlink()
    DRAFT.symlink_to(write("elsewhere/a.md", "").absolute())


PRIVACIES = {
    "an ignored file": lambda: write("work/.gitignore", "a.md\n"),
    "an ignored folder": lambda: write("work/.gitignore", "part/\n!a.md\n"),
    "git's own list": lambda: write("work/.git/info/exclude", "*.md\n"),
    "git's configuration": ignore_by_configuration,
    "another repository": lambda: git("init", "part"),
    "a link out of the repository": link_from_outside,
    "a file for its owner": lambda: DRAFT.chmod(0o600),
    "a file for its group": lambda: DRAFT.chmod(0o640),
    "a folder for its owner": lambda: DRAFT.parent.chmod(0o700),
}
needs_git = pytest.mark.skipif(os.name != "posix" or not shutil.which("git"), reason="needs git and POSIX's modes")


@needs_git
@pytest.mark.parametrize("privacy", PRIVACIES)
def test_a_private_drafts_words_are_neither_committed_nor_readable_by_others(privacy):
    git("init")
    mute_phrase(write("work/public.md", ""), WORKSPACE, "茶葉")
    STORE.chmod(0o644)
    PRIVACIES[privacy]()
    keep_order(DRAFT, WORKSPACE, document(NEXT, FIRST), 0)
    mute_phrase(DRAFT, WORKSPACE, "急須")

    assert load_for(DRAFT).holds(kept_order(document(NEXT, FIRST), 0, 1))
    assert load_for(DRAFT).phrases == {"急須", "茶葉"}
    (holder,) = (path for path in Path().rglob("*") if path.is_file() and "急須".encode() in path.read_bytes())
    assert holder.stat().st_mode & 0o077 == 0
    assert git("status", "--porcelain", "--untracked-files=all", "--", holder.parent.name) == ""
    restore(holder.parent, Dismissals(phrases=frozenset({"急須"})))
    assert load_for(DRAFT).phrases == {"茶葉"}


@needs_git
def test_a_shared_drafts_dismissals_are_shared_and_an_unsaved_ones_are_not():
    git("init")
    mute_phrase(DRAFT, WORKSPACE, "急須")
    mute_phrase(None, WORKSPACE, "茶葉")
    assert json.loads(STORE.read_bytes())["muted_phrases"] == ["急須"]
    assert load_for(None, WORKSPACE).phrases == {"急須", "茶葉"}
