import os
import shutil
import subprocess
from pathlib import Path

import pytest

from command_line import write
from merihari.cli.folders import expand


def listed(*names):
    return [Path(name).as_posix() for name in expand(names, pytest.fail)[0]]


def test_a_folder_gives_its_documents_in_order_and_each_once():
    for name in ("b.md", "a.TXT", "part/c.mdx", "d.py", "._b.md", ".obsidian/e.md", "node_modules/x/f.md"):
        write(f"book/{name}", "")
    assert listed("book", "book/part/../b.md", "book/d.py") == [
        "book/a.TXT",
        "book/b.md",
        "book/part/c.mdx",
        "book/d.py",
    ]


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
def test_a_loop_of_links_and_a_pipe_do_not_hold_it_up():
    write("book/a.md", "")
    Path("book/again").symlink_to(".")
    os.mkfifo("book/pipe.md")
    assert listed("book") == ["book/a.md"]


@pytest.mark.skipif(not shutil.which("git"), reason="compares with git")
@pytest.mark.parametrize("folder", [".", "book", "book/part"])
def test_it_skips_exactly_what_git_ignores(folder):
    subprocess.run(["git", "init", "-q"], check=True)
    write(
        ".gitignore", "\ufeffbuild/\r\n*.old.md\r\n/top.md\n!\n下書き/\nbook/**/secret.md\n!build/kept.md\nnotes.md/\n"
    )
    write("book/.gitignore", "!kept.old.md\n/near.md\n!part/build/\n")
    write(".git/info/exclude", "private.md\n")
    write(".config/git/ignore", "personal.md\n")
    names = [
        "a",
        "a.old",
        "kept.old",
        "top",
        "near",
        "secret",
        "private",
        "personal",
        "notes",
        "下書き/a",
        "build/kept",
    ]
    for place in ("", "book/", "book/part/"):
        for name in names:
            write(f"{place}{name}.md", "")
    command = ["git", "ls-files", "-z", "--others", "--exclude-standard", f"{folder}/*.md"]
    environment = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    assert sorted(listed(folder)) == subprocess.check_output(command, env=environment).decode().split("\0")[:-1]


def test_naming_an_ignored_folder_or_file_checks_it():
    write(".git/HEAD", "")
    write(".gitignore", "drafts/\nb.md\n")
    write("drafts/a.md", "")
    write("b.md", "")
    assert listed(".") == []
    assert listed("drafts", "b.md") == ["drafts/a.md", "b.md"]
