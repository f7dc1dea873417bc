import os
import shutil
import subprocess
from pathlib import Path

import pytest

from command_line import FIRST, LAST, NEXT, RIGHT, SAVERS, WRONG, merihari, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's file names")


@pytest.fixture(params=["git apply", "patch -p1 --batch"])
def mend(request):
    tool = request.param.split()
    if not shutil.which(tool[0]) and not os.environ.get("CI"):
        pytest.skip(f"needs {tool[0]}")
    return lambda *paths: subprocess.run(tool, input=merihari("check", "--diff", *paths).stdout_bytes, check=True)


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_patch_applies_to_the_files_own_bytes(mend, saver, end):
    mend(path := write("a.md", SAVERS[saver](WRONG.replace("\n", end))))
    assert path.read_bytes() == SAVERS[saver](RIGHT.replace("\n", end))


def test_a_missing_final_newline_and_blank_lines_stay(mend):
    mend(path := write("a.txt", f"{NEXT}\n\u3000\n \n{FIRST}"))
    assert path.read_text("utf-8") == f"{FIRST}\n\u3000\n \n{NEXT}"


@pytest.mark.parametrize("saver", SAVERS)
def test_paragraphs_of_unequal_lines_at_the_very_end(mend, saver):
    # In UTF-16, 上 holds the byte of a line feed.
    wrapped, save = NEXT.replace("入れ、", "入れ、\n") + "以上", SAVERS[saver]
    mend(path := write("a.md", save(f"{wrapped}\n\n{FIRST}")))
    assert path.read_bytes() == save(f"{FIRST}\n\n{wrapped}")


def test_several_files_with_awkward_names_and_several_swaps(mend):
    names = ["原稿/第 1 章.md", 'quote"back\\slash.md', "line\nbreak\t.md"]
    filler = f"\n## 続き\n\n{LAST}\n\n" * 3
    for name in names:
        write(name, WRONG + filler + WRONG)
    mend(Path().absolute(), write("right.md", RIGHT))
    assert [Path(name).read_text("utf-8") for name in names] == [RIGHT + filler + RIGHT] * 3


def test_a_link_is_patched_where_it_points_from_inside_a_repository(mend, monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    write("book/real.md", WRONG)
    monkeypatch.chdir("book")
    Path("link.md").symlink_to("real.md")
    mend("link.md")
    assert Path("link.md").is_symlink()
    assert Path("real.md").read_text("utf-8") == RIGHT


def test_printing_a_patch_changes_nothing():
    result = merihari("check", "--diff", "--strict", path := write("a.md", WRONG))
    assert result.stdout.startswith("--- a/a.md\n+++ b/a.md\n@@")
    assert (result.exit_code, path.read_text("utf-8")) == (1, WRONG)
    assert merihari("check", "--diff", write("b.md", RIGHT)).stdout == ""
