import json
import re
import shlex
from pathlib import Path

import pytest

from command_line import ESSAY, FIRST, NEXT, RIGHT, WRONG, merihari, write
from editing import keep_order
from merihari import analyze
from merihari.analysis import Setup, Version
from merihari.syntaxes import read
from merihari.workspace.dismissals import FILE_NAME

ROOT = Path(__file__).parents[2]


def test_a_finding_gives_its_place_its_reason_and_both_openings():
    result = merihari("check", write("a.md", WRONG))
    heading, *rest = result.stdout.splitlines()
    assert re.fullmatch(r"a\.md:5:1: .*次に.*まず.* \[paragraph-order\]", heading)
    assert rest == [f"     5 | {NEXT}", f"     7 | {FIRST}", "", "Checked 3 pairs of paragraphs in 1 file: 1 finding."]
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_counted_as_an_editor_counts_them(end):
    text = WRONG.replace("ほうじ茶の", "ほうじ茶\u2028の", 1).replace("\n", end)
    assert merihari("check", write("a.md", text)).stdout.startswith("a.md:5:1:")


@pytest.mark.parametrize(("text", "status"), [(WRONG, 1), (RIGHT, 0)])
def test_strict_fails_on_findings(text, status):
    assert merihari("check", "--strict", "-", stdin=text.encode()).exit_code == status


@pytest.mark.parametrize("text", ["", "Next, pour the water.\n\nFirst, boil it.\n"])
def test_an_empty_or_foreign_document_has_no_findings(text):
    result = merihari("check", "--strict", "--emphasis", write("a.md", text))
    assert (result.exit_code, result.stderr) == (
        0,
        "merihari: a.md: It has no Japanese prose, so nothing was checked.\n",
    )
    assert result.stdout.startswith("Checked 0 pairs of paragraphs in 1 file: no findings. 1 file had")


def test_text_pasted_from_a_word_processor_is_read_as_plain():
    pasted = WRONG.removeprefix("# ").replace("\n\n", "\r\n").encode("cp932")
    assert merihari("check", "--syntax", "plain", "-", stdin=pasted).stdout.startswith("-:3:1:")


@pytest.mark.parametrize(
    ("variables", "japanese"),
    [({"LANG": "ja_JP.UTF-8"}, True), ({"LC_MESSAGES": "ja_JP"}, True), ({"LANG": "ja_JP", "LC_ALL": "C"}, False)],
)
def test_the_locale_chooses_the_language(monkeypatch, variables, japanese):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    output = merihari("check", write("a.md", WRONG)).stdout
    assert ("の後に置きます" in output, "指摘は 1 件です" in output) == (japanese, japanese)


def test_emphasis_lists_the_highlighted_phrases():
    write("a.md", ESSAY)
    phrases = [ESSAY[start:end] for start, end in analyze(ESSAY).emphasis]
    assert (
        re.findall(r"^a\.md:\d+:\d+: emphasis: (\S+)", merihari("check", "--emphasis", "a.md").stdout, re.M) == phrases
    )
    assert phrases
    assert "emphasis" not in merihari("check", "a.md").stdout


def test_flags_win_over_the_settings_file(monkeypatch):
    seen = []
    monkeypatch.setattr(Setup, "load", lambda setup: seen.append(setup.settings))
    write("merihari.toml", 'order.sensitivity = "low"\nemphasis = { enabled = false, amount = "low" }')
    merihari("check", write("a.md", RIGHT))
    merihari("check", "--sensitivity", "high", "--amount", "high", "a.md")
    chosen = [(each.order.sensitivity, each.emphasis.enabled, each.emphasis.amount) for each in seen]
    assert chosen == [("low", False, "low"), ("high", True, "high")]


def test_each_file_has_its_own_settings_and_exclusions_are_counted():
    write("merihari.toml", 'exclude = ["old/"]')
    write("poems/merihari.toml", "order.enabled = false")
    for name in ("a.md", "old/a.md", "poems/a.md"):
        write(name, WRONG)
    summary = merihari("check", ".", "old/a.md").stdout.splitlines()[-1]
    assert summary == "Checked 3 pairs of paragraphs in 2 files: 1 finding. 1 file excluded."


def test_a_kept_order_is_honoured_from_any_folder(monkeypatch):
    keep_order(write("book/part/a.md", WRONG), Path("book"), read(WRONG, "markdown"), 2)
    monkeypatch.chdir("book/part")
    assert merihari("check", "--strict", "a.md").exit_code == 0


def test_damaged_dismissals_are_reported_once_and_the_check_goes_on():
    write(FILE_NAME, "{")
    result = merihari("check", write("a.md", WRONG), write("b.md", WRONG))
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert FILE_NAME in result.stderr
    assert result.stdout.endswith("2 findings. 1 error.\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (bytes(range(128, 256)) * 9, "not text"),
        ("あ" * 2_000_001, "over the limit of 2,000,000"),
        ("あ" * 3_000_000, "over the limit of 2,000,000"),
        (">" * 5000 + "深い", "nested"),
    ],
    ids=["missing", "binary", "long", "huge", "nested"],
)
def test_a_bad_file_gets_one_line_and_the_others_are_checked(content, cause):
    if content:
        write("bad.md", content)
    result = merihari("check", "--strict", "bad.md", write("good.md", WRONG))
    assert result.exit_code == 2
    assert re.fullmatch(rf"merihari: bad\.md: .*{cause}.*\n", result.stderr)
    assert result.stdout.startswith("good.md:5:1:")


def test_a_fault_of_our_own_spoils_only_its_document(monkeypatch):
    order = Version.order
    monkeypatch.setattr(Version, "order", lambda self, *more: self.document().blocks[0] and order(self, *more))
    result = merihari("check", write("a.md", ""), write("b.md", WRONG))
    assert re.fullmatch(r"merihari: a\.md: internal error: IndexError: .*\n", result.stderr)
    assert (result.exit_code, result.stdout[:5]) == (2, "b.md:")


@pytest.mark.parametrize("command", ["check a.md b.md", "score a.md b.md", "emphasize a.md"])
@pytest.mark.parametrize(("version", "cause"), [(None, "not a model folder"), (1, "damaged"), (99, "newer")])
def test_a_bad_model_gets_one_line(command, version, cause):
    write("a.md", WRONG)
    write("b.md", WRONG)
    write("mine/emphasis.npz", b"PK\x03\x04 cut short")
    if version:
        write("mine/manifest.json", json.dumps({"format": version, "models": ["emphasis"]}))
    result = merihari(*command.split(), "--models", "mine")
    assert result.exit_code == 2
    assert re.fullmatch(f"merihari: .*mine.*{cause}.*\n", result.stderr)


@pytest.mark.parametrize("flags", ["--diff --fix", "--diff --format json", "--diff --emphasis"])
def test_flags_that_contradict_each_other_are_refused(flags):
    result = merihari("check", *flags.split(), write("a.md", WRONG))
    assert (result.exit_code, result.stdout) == (2, "")


def test_the_pre_commit_hook_reports_and_does_not_block():
    hook = dict(re.findall(r"^  (\w+): (.*)", (ROOT / ".pre-commit-hooks.yaml").read_text(), re.MULTILINE))
    result = merihari(*shlex.split(hook["entry"])[1:], write("a.md", WRONG))
    assert (result.exit_code, result.stdout[:9], hook["verbose"]) == (0, "a.md:5:1:", "true")
    assert [name for name in ("a.md", "b.TXT", "c.py") if re.search(hook["files"], name)] == ["a.md", "b.TXT"]


@pytest.mark.parametrize("page", ["docs/command-line.md", "docs/ja/command-line.md"])
@pytest.mark.parametrize("command", ["check", "emphasize", "score", "serve"])
def test_the_manual_has_every_flag(command, page):
    flags = set(re.findall(r"--[a-z-]+", merihari(command, "--help").stdout))
    assert "--models" in flags
    assert flags <= set(re.findall(r"--[a-z-]+", (ROOT / page).read_text("utf-8")))
