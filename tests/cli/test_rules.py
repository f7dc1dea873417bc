"""What the command line does with any rule's findings. A made-up rule shows that it needs only their shape."""

import json
import re
import shutil
import subprocess

import pytest

from command_line import ESSAY, RIGHT, SAVERS, WRONG, merihari, valid_sarif, write
from merihari.cli import check
from merihari.document.edits import Edit, apply
from merihari.rules import RULES
from merihari.rules.finding import Finding, Fingerprint, Fix, Related

CODE = "paragraph-place"
TITLE = "Take the star out"
STARRED = "\n## 片付け\n\n急須は★すぐに洗います。\n\n## 保存\n\n茶葉は☆缶に入れます。\n"
MENDED = STARRED.replace("★", "")


def stars(context):
    """Taking out a black one is the preferred fix. A white one goes only on request."""
    document = context.document
    for star in re.finditer("[★☆]", document.source):
        block, fix = document.block_at(star.start()), Fix(TITLE, (Edit(*star.span(), ""),), star[0] == "☆")
        fingerprint, related = Fingerprint.of(CODE, document.shown(block)), Related((0, 1), TITLE)
        yield Finding(CODE, star.span(), "A star", (block,), (fingerprint,), (related,), (fix,))


@pytest.fixture(autouse=True)
def made_up_rule(monkeypatch):
    monkeypatch.setitem(RULES, CODE, RULES[CODE]._replace(check=stars))


@pytest.fixture
def fix(monkeypatch):
    monkeypatch.setattr(check, "_require_terminal", lambda paths: None)
    return lambda answers, *arguments: merihari("check", "--fix", *arguments, stdin="\n".join(answers) + "\n")


def report(*arguments):
    return json.loads(merihari("check", "--format", "json", *arguments).stdout)["files"][0]


def test_diagnostics_lists_every_rule_and_findings_keeps_to_swaps():
    found = report(write("a.md", text := WRONG + STARRED))
    assert [each["code"] for each in found["findings"]] == ["paragraph-order"]
    assert [each["code"] for each in found["diagnostics"]] == ["paragraph-order", CODE, CODE]
    span = [text.index("☆"), text.index("☆") + 1]
    about = {"code": CODE, "message": "A star", "statistical": False, "line": 17, "column": 4, "span": span}
    assert found["diagnostics"][2] == about | {"related": [[0, 1]], "edits": []}
    edits = [Edit(*edit["span"], edit["text"]) for each in found["diagnostics"] for edit in each["edits"]]
    assert apply(text, edits) == RIGHT + MENDED


@pytest.mark.parametrize("style", ["text", "github", "sarif", "html"])
def test_every_format_reports_every_rule(style):
    assert merihari("check", "--format", style, write("a.md", RIGHT + STARRED)).stdout.count("A star") >= 2


def test_sarif_leaves_out_a_fix_that_is_on_request():
    assert [len(each["fixes"]) for each in valid_sarif(write("a.md", STARRED))["results"]] == [1, 0]


@pytest.mark.parametrize(
    ("setting", "flags", "codes"),
    [
        ("", ["--rules", CODE], {CODE}),
        ("", ["--rules", f"paragraph-order, {CODE}"], {"paragraph-order", CODE}),
        (f"rules.{CODE} = false", [], {"paragraph-order"}),
        (f"rules.{CODE} = false", ["--rules", "all"], {"paragraph-order"}),
        (f"rules.{CODE} = false", ["--rules", CODE], {CODE}),
    ],
)
def test_the_flag_and_the_settings_choose_the_rules(setting, flags, codes):
    write("merihari.toml", setting)
    assert {each["code"] for each in report(*flags, write("a.md", WRONG + STARRED))["diagnostics"]} == codes


@pytest.mark.parametrize("value", ["spelling", "", f"{CODE},"])
def test_an_unknown_rule_is_refused_with_the_choices(value):
    result = merihari("check", "--rules", value, write("a.md", WRONG))
    assert (result.exit_code, result.stdout, "paragraph-order" in result.stderr) == (2, "", True)


@pytest.mark.parametrize(("flags", "status"), [("", 1), ("--rules paragraph-order", 0), ("--rules all", 1)])
def test_strict_acts_on_every_rule_that_is_reported(flags, status):
    assert merihari("check", "--strict", *flags.split(), write("a.md", RIGHT + STARRED)).exit_code == status


@pytest.mark.skipif(not shutil.which("git"), reason="git applies the patch")
@pytest.mark.parametrize(
    ("flags", "expected"),
    [("", RIGHT + MENDED), (f"--rules {CODE}", WRONG + MENDED), ("--rules paragraph-order", RIGHT + STARRED)],
    ids=["default", "one", "order"],
)
def test_so_does_the_patch_and_it_holds_no_fix_on_request(flags, expected):
    path = write("a.md", SAVERS["shift_jis"](WRONG + STARRED))
    patch = merihari("check", "--diff", *flags.split(), path).stdout_bytes
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=patch, check=True)
    assert path.read_bytes() == SAVERS["shift_jis"](expected)


def test_fix_asks_about_every_rule_and_a_yes_is_a_request(fix):
    path = write("a.md", WRONG + STARRED)
    result = fix("yky", "--strict", "--rules", "all", path)
    assert "y Take the star out" in result.stdout
    assert (result.exit_code, path.read_text("utf-8")) == (0, RIGHT + STARRED.replace("☆", ""))
    assert report(path)["diagnostics"] == []


def test_a_fix_inside_text_that_moves_waits_for_the_next_run(fix, monkeypatch):
    monkeypatch.setitem(RULES, CODE, RULES[CODE]._replace(concerns=("emphasis",)))
    path = write("a.md", WRONG.replace("急須", "★急須"))
    assert "Run again" in fix("yn", path).stdout
    assert path.read_text("utf-8") == RIGHT.replace("急須", "★急須")


def test_thousands_of_fixes_apply_at_once(fix):
    path = write("a.md", text := f"{ESSAY}\n```\n{'髙★' * 1000}\n```\n\n" + "<br>★\n" * 1000)
    assert merihari("check", "--diff", "--rules", CODE, path).stdout.count("\n+<br>\n") == 1000
    fix("y" * 2000, "--rules", CODE, path)
    assert path.read_text("utf-8") == text.replace("★", "")
