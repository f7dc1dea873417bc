import os

import pytest

from command_line import FIRST, NEXT, RIGHT, SAVERS, WRONG, Terminal, merihari, write

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")


def test_each_answer_does_what_it_says():
    save = SAVERS["shift_jis"]
    other = WRONG.replace(NEXT, "次に、豆を細かく挽いて紙の上に広げます。").replace(
        FIRST, "まず、秤で豆の重さを量ります。"
    )
    contents = {"a.md": save(f"{WRONG}\n{WRONG}\n{WRONG}"), "b.md": other, "c.md": f"{WRONG}\n{WRONG}", "d.md": WRONG}
    paths = [write(name, content) for name, content in contents.items()]
    with Terminal("check", "--fix", "--strict", ".") as terminal:
        for answer in ("y", "", "perhaps", "ｙ", "k", "yes", "q"):
            terminal.answer(answer)
        assert terminal.finish() == 1
    assert NEXT in terminal.screen
    assert paths[0].read_bytes() == save(f"{RIGHT}\n{WRONG}\n{RIGHT}")
    assert [path.read_text("utf-8") for path in paths[1:]] == [other, f"{RIGHT}\n{WRONG}", WRONG]
    assert merihari("check", "--strict", "b.md").exit_code == 0


def test_a_file_that_changes_meanwhile_is_refused_and_the_next_is_still_offered():
    changed, other = write("a.md", WRONG), write("b.md", WRONG)
    with Terminal("check", "--fix", "a.md", "b.md") as terminal:
        terminal.wait_for("Swap the two")
        write(changed, f"{WRONG}\n追記です。\n")
        terminal.answer("y")
        terminal.answer("y")
        assert terminal.finish() == 2
    assert "a.md: changed since it was read" in terminal.screen
    assert (changed.read_text("utf-8"), other.read_text("utf-8")) == (f"{WRONG}\n追記です。\n", RIGHT)


def test_ctrl_c_saves_nothing():
    path = write("a.md", f"{WRONG}\n{WRONG}")
    with Terminal("check", "--fix", "a.md") as terminal:
        terminal.answer("y")
        terminal.wait_for("Swap the two")
        terminal.interrupt()
        assert terminal.finish() == 130
    assert "Traceback" not in terminal.screen
    assert path.read_text("utf-8") == f"{WRONG}\n{WRONG}"


@pytest.mark.parametrize(("name", "cause"), [("a.md", "needs a terminal"), ("-", "needs a file")])
def test_nothing_is_swapped_unreviewed(name, cause):
    path = write("a.md", WRONG)
    result = merihari("check", "--fix", name, stdin="y\n" * 9)
    assert (result.exit_code, path.read_text("utf-8")) == (2, WRONG)
    assert cause in result.stderr
