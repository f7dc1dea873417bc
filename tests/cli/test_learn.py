import json
import random
import re
import subprocess
import sys

import pytest

from command_line import merihari, write
from drafts import DRAFTS
from emphasis_texts import post
from merihari import analyze
from merihari.workspace import model_files


def posts(folder, count):
    for number in range(count):
        write(folder / f"{number}.md", post(number))
    return folder


def highlighted(path, *options):
    spans = json.loads(merihari("score", path, *options).stdout)["emphasis"]
    return [path.read_text("utf-8")[start:end] for start, end in spans]


def test_it_learns_a_writers_habit(tmp_path):
    result = merihari("learn", posts(tmp_path / "blog", 16), "--out", tmp_path / "mine")
    assert result.exit_code == 0
    assert "64 bold spans in 16 documents" in result.stdout
    assert "Learnt what you make bold" in result.stdout
    before, after = map(float, next(line for line in result.stdout.splitlines() if "(F)" in line).split()[-2:])
    assert after > before + 0.3
    draft = write(tmp_path / "draft.md", post(99).replace("**", ""))
    assert not any(phrase.endswith("分間") for phrase in highlighted(draft))
    learnt = highlighted(draft, "--models", tmp_path / "mine")
    assert len(learnt) >= 2
    assert all(phrase.endswith("分間") for phrase in learnt)


def test_a_writers_favourite_term_is_highlighted_even_in_a_series(tmp_path):
    text = "第{}回の会議では、予算の使い道を決めました。\n\n決定ごとに**担当者**と期限を添えて送ります。\n"
    for number in range(30):
        write(tmp_path / "blog" / f"{number}.md", text.format(number))
    merihari("learn", tmp_path / "blog", "--out", tmp_path / "mine")
    draft = write(tmp_path / "draft.md", text.format(99).replace("**", ""))
    assert "担当者" not in highlighted(draft)
    assert "担当者" in highlighted(draft, "--models", tmp_path / "mine")


@pytest.mark.parametrize(("count", "other_bold", "is_trusted"), [(8, False, True), (8, True, False), (16, True, True)])
def test_a_few_posts_are_trusted_wholly_only_for_an_unmistakable_habit(tmp_path, count, other_bold, is_trusted):
    for number in range(count):
        text = re.sub("「(.+?)」", r"「**\1**」", post(number)) if other_bold else post(number)
        write(tmp_path / "blog" / f"{number}.md", text)
    result = merihari("learn", tmp_path / "blog", "--out", tmp_path / "mine", "--format", "json")
    assert (json.loads(result.stdout)["strength"] == 1) == is_trusted


def test_bold_without_a_habit_changes_only_the_amount(tmp_path):
    chance = random.Random(0)
    for number, each in enumerate(DRAFTS[::8]):
        text = each.source()
        start, end, _score = chance.choice(analyze(text).words)
        write(tmp_path / "blog" / f"{number}.md", f"{text[:start]}<b>{text[start:end]}</b>{text[end:]}")
    said = json.loads(merihari("learn", tmp_path / "blog", "--out", tmp_path / "mine", "--format", "json").stdout)
    assert (said["strength"], said["after"]) == (0, said["before"])
    assert "Only the amount" in said["message"]["en"] and "量だけ" in said["message"]["ja"]
    draft = write(tmp_path / "draft.md", post(99).replace("**", ""))
    choices = ([], ["--models", tmp_path / "mine"])
    shipped, learnt = (json.loads(merihari("score", draft, *each).stdout) for each in choices)
    assert [word[2] for word in learnt["words"]] == pytest.approx([word[2] for word in shipped["words"]], abs=0.1)


def test_too_little_bold_writes_nothing(tmp_path):
    write(posts(tmp_path / "blog", 7) / "last.md", "最後に、**塩**をひとつまみ振ります。\n")
    result = merihari("learn", tmp_path / "blog", "--out", tmp_path / "mine")
    assert result.exit_code == 2
    assert "found 29 bold spans; learning needs at least 30" in result.stderr
    assert not (tmp_path / "mine").exists()


def test_only_the_writers_own_documents_count(tmp_path):
    posts(tmp_path / "node_modules" / "package", 8)
    posts(tmp_path / "quoted", 8)
    write(tmp_path / "merihari.toml", 'exclude = ["quoted/"]\n')
    assert "found 0 bold spans" in merihari("learn", tmp_path, "--out", tmp_path / "mine").stderr


def test_one_manuscript_is_enough_and_an_unreadable_file_is_named(tmp_path):
    write(tmp_path / "book" / "all.md", "\n".join(map(post, range(8))))
    write(tmp_path / "book" / "broken.md", b"\xff\x00\x81\xfe\x80")
    result = merihari("learn", tmp_path / "book", "--out", tmp_path / "mine")
    assert result.exit_code == 0
    assert "Learnt what you make bold" in result.stdout
    assert "broken.md" in result.stderr


@pytest.mark.parametrize(
    ("folder", "out", "cause"), [("missing", "mine", "no such folder"), (".", model_files.SHIPPED, "shipped models")]
)
def test_refusals(tmp_path, folder, out, cause):
    result = merihari("learn", tmp_path / folder, "--out", tmp_path / out)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_it_needs_no_torch(tmp_path):
    program = "import sys; sys.modules.update(torch=None, transformers=None); from merihari.cli import main; main()"
    arguments = ["learn", posts(tmp_path / "blog", 8), "--out", tmp_path / "mine"]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True, capture_output=True)
    assert model_files.locate("emphasis", tmp_path / "mine") == tmp_path / "mine" / "emphasis.npz"
