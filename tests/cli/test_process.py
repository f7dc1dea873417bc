"""What only a real process shows: pipes, terminals, signals and workers."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from command_line import ESSAY, PROGRAM, WRONG, Terminal, merihari, process, write
from merihari import __version__
from merihari.cli import batch

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's terminals and signals")


def write_a_folder_worth_workers():
    code = "\n```\n" + f"{'x' * 79}\n" * 400 + "```\n"
    for number in range(40):
        write(f"book/{number:02}.md", WRONG + code)


def test_version_and_help():
    assert merihari("--version").stdout == f"merihari {__version__}\n"
    commands = re.findall(r"^  ([a-z]+)  ", merihari("--help").stdout, re.MULTILINE)
    assert " ".join(sorted(commands)) == "annotate check emphasize evaluate learn outline score serve train"
    assert [merihari(command, "--help").exit_code for command in commands] == [0] * len(commands)
    assert merihari("chekc").exit_code == 2


def test_serve_takes_the_flags_that_editors_pass_and_ends_with_its_input():
    result = process("serve", "--stdio", "--clientProcessId=1", stdin=subprocess.DEVNULL)
    assert (result.returncode, result.stdout) == (0, b"")


def test_workers_give_the_same_output_in_the_same_order(monkeypatch):
    write_a_folder_worth_workers()
    write("book/07.md", bytes(range(128, 256)) * 9)
    monkeypatch.setattr(batch, "_cores", lambda: 1)
    alone = merihari("check", "book")
    monkeypatch.setattr(batch, "_cores", lambda: 2)
    monkeypatch.setattr("merihari.analysis.Version.order", None)  # only a fresh process can do the work now
    together = merihari("check", "book")
    assert (together.exit_code, together.output) == (2, alone.output)
    assert together.stdout.endswith("in 39 files: 39 findings. 1 error.\n")


@posix
def test_a_terminal_shows_progress_and_ctrl_c_stops_every_process_quietly():
    write_a_folder_worth_workers()
    with Terminal("check", "--fix", "book") as terminal:
        terminal.wait_for(r"\] 0/40")
        terminal.wait_for("Swap the two")
        terminal.interrupt()
        assert terminal.finish() == 130
    assert not re.search("Traceback|Warning|Error", terminal.screen)


@posix
@pytest.mark.parametrize("command", ["check --emphasis", "check --diff", "emphasize"])
def test_a_terminal_gets_decoded_text_and_no_escape_code_but_our_colours(command):
    write("a.md", (WRONG.replace("急須", "急須\x1b]0;title\x07") + "\n" + ESSAY).encode("cp932"))
    with Terminal(*command.split(), "a.md") as terminal:
        assert terminal.finish() == 0
    assert r"急須\x1b]0;title\x07" in terminal.screen.replace("**", "")
    assert not re.search(r"\x1b(?!\[\d+m)", terminal.screen)
    assert ("\x1b[103m" in terminal.screen) == (command == "check --emphasis")


@posix
def test_a_closed_pipe_ends_it_quietly():
    write_a_folder_worth_workers()
    with subprocess.Popen([*PROGRAM, "check", "book"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.close()
        assert (running.stderr.read(), running.wait()) == (b"", 141)


@posix
def test_being_terminated_leaves_no_worker_and_no_warning():
    write_a_folder_worth_workers()
    with subprocess.Popen([*PROGRAM, "check", "book"], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        running.stdout.readline()
        running.terminate()
        # The pipes close only when the last process that holds them has gone.
        assert running.communicate(timeout=60)[1] == b""


@posix
def test_a_closed_standard_input_is_named():
    assert process("score", "-", preexec_fn=lambda: os.close(0)).stderr == b"merihari: -: standard input is closed\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_the_output_is_an_error():
    with Path("/dev/full").open("wb") as full:
        result = process("score", write("a.md", WRONG), capture_output=False, stdout=full, stderr=subprocess.PIPE)
    assert (result.returncode, result.stderr) == (2, b"merihari: No space left on device\n")


@pytest.mark.parametrize(("codec", "shown"), [("cp932", r"\U00020bb7田さんの"), ("euc_jp", r"\U00020bb7田さんの")])
def test_a_japanese_encoding_that_is_asked_for_gets_escapes_for_what_it_lacks(monkeypatch, codec, shown):
    monkeypatch.setenv("PYTHONIOENCODING", codec)
    result = process("check", write("a.md", WRONG.replace("髙橋", "𠮷田")))
    assert (result.returncode, result.stderr) == (0, b"")
    assert shown in result.stdout.decode(codec)
