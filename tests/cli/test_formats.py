import json
import os
import re
from html import escape
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
from markdown_it import MarkdownIt

from command_line import ESSAY, FIRST, NEXT, RIGHT, WRONG, merihari, valid_sarif, write
from merihari import analyze
from merihari.cli.formats import github
from merihari.rules import RULES

ODD_TEXT = WRONG.replace("髙橋さんの", "`<script>`\x1b\\[2J\\]\x9b\u202e##\\[error\\]%0A\n::error::の")
ODD_NAME = "::error file=x,y::<script>\x1b[2J\n::error::%0A##[error]\udcff.md"

odd_names = pytest.mark.skipif(os.uname().sysname != "Linux" if os.name == "posix" else True, reason="needs any name")


def test_json_gives_places_and_spans():
    result = merihari("check", "--format", "json", write("a.md", WRONG), "gone.md")
    report = json.loads(result.stdout)
    start, pair = WRONG.index(NEXT), analyze(WRONG).pairs[1]
    message = report["files"][0]["findings"][0]["message"]
    assert "次に" in message
    place = {"line": 5, "column": 1, "span": [start, start + 2]}
    about = {"code": "paragraph-order", "message": message, "statistical": False, **place}
    finding = about | {"first": list(pair.first), "second": list(pair.second), "margin": pair.margin}
    edits = [{"span": list(pair.first), "text": FIRST}, {"span": list(pair.second), "text": NEXT}]
    diagnostic = about | {"related": [[pair.second[0], pair.second[0] + 2]], "edits": edits}
    files = [{"path": "a.md", "pairs": 3, "findings": [finding], "diagnostics": [diagnostic], "emphasis": []}]
    assert report == {"version": 1, "files": files, "errors": ["gone.md: No such file or directory"], "unread": []}
    assert result.stderr.endswith("1 finding. 1 error.\n")


def test_json_emphasis_is_what_analyze_finds():
    report = json.loads(merihari("check", "--format", "json", "--emphasis", write("a.md", ESSAY)).stdout)
    assert tuple(tuple(each["span"]) for each in report["files"][0]["emphasis"]) == analyze(ESSAY).emphasis != ()


@pytest.mark.parametrize(("folder", "name"), [(".", "book"), ("book", "a.md"), ("tools", "../book/a.md")])
def test_github_annotations_name_the_file_from_the_repositorys_root(monkeypatch, folder, name):
    write(".git/HEAD", "")
    write("book/a.md", WRONG)
    write("tools/build.sh", "")
    monkeypatch.chdir(folder)
    output = merihari("check", "--format", "github", name).stdout
    place = "file=book/a.md,line=5,endLine=5,col=1,endColumn=3"
    assert output.startswith(f"::notice {place},title=Merihari (paragraph-order)::")


def test_outside_a_repository_they_name_it_from_the_current_folder():
    output = merihari("check", "--format", "github", write("book/a.md", WRONG).absolute()).stdout
    assert output.startswith("::notice file=book/a.md,line=5,")


def test_sarif_is_valid_with_findings_emphasis_and_errors():
    run = valid_sarif("--emphasis", write("原稿 1.md", WRONG), write("b.md", ESSAY), "gone.md")
    assert {result["ruleId"] for result in run["results"]} == {"paragraph-order", "emphasis"}
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == [*RULES, "emphasis"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%E5%8E%9F%E7%A8%BF%201.md"},
        "region": {"startLine": 5, "startColumn": 1, "endLine": 5, "endColumn": 3},
    }
    assert run["invocations"][0]["executionSuccessful"] is False


def test_the_sarif_fix_is_the_swap():
    (result,) = valid_sarif(write("a.md", WRONG), write("b.md", RIGHT))["results"]
    replaced = [
        (each["deletedRegion"]["startLine"], each["deletedRegion"]["endColumn"], each["insertedContent"]["text"])
        for each in result["fixes"][0]["artifactChanges"][0]["replacements"]
    ]
    assert replaced == [(5, len(NEXT) + 1, FIRST), (7, len(FIRST) + 1, NEXT)]


@odd_names
@pytest.mark.parametrize("style", ["text", "json", "github", "sarif", "html"])
def test_text_and_names_never_act_as_commands(style):
    result = merihari("check", "--format", style, "--emphasis", write(ODD_NAME, ODD_TEXT), f"gone{ODD_NAME}")
    output = result.stdout_bytes.decode() + result.stderr_bytes.decode()
    assert "1 finding. 1 error." in output
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|##\[", output)
    assert set(re.findall(r"^\s*::(\w+)", output, re.MULTILINE)) == ({"notice"} if style == "github" else set())


@odd_names
def test_an_odd_name_can_be_recovered_from_each_format():
    write(ODD_NAME, ODD_TEXT)
    assert json.loads(merihari("check", "--format", "json", ".").stdout)["files"][0]["path"] == ODD_NAME
    assert json.loads(merihari("score", ODD_NAME).stdout)["path"] == ODD_NAME
    uri = valid_sarif(".")["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert unquote_to_bytes(uri) == os.fsencode(ODD_NAME)
    annotation = merihari("check", "--format", "github", write("a,b::c%0A\n.md", WRONG)).stdout
    assert annotation.startswith("::notice file=a%2Cb%3A%3Ac%250A%0A.md,line=5,")


@pytest.mark.parametrize(("folder", "name"), [(".", "book"), ("book", "a.md"), ("tools", "../book/a.md")])
def test_sarif_names_the_file_from_the_repositorys_root_and_describes_each_rule(monkeypatch, folder, name):
    for each in (".git/HEAD", "book/a.md", "tools/build.sh"):
        write(each, WRONG)
    monkeypatch.chdir(folder)
    run = valid_sarif(name)
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "book/a.md"}
    for rule in run["tool"]["driver"]["rules"]:
        assert len(rule["shortDescription"]["text"]) < len(rule["fullDescription"]["text"]) <= 1024


def test_the_job_summary_adds_every_finding_and_error_as_text(monkeypatch):
    summary = write("summary", "An earlier command's line\n")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary))
    names = [write(f"{number} [a](b)_c_ &lt;.md", WRONG) for number in range(12)]
    merihari("check", "--format", "github", *names, "gone.md")
    page = MarkdownIt().enable("table").render(summary.read_text("utf-8"))
    assert page.startswith("<p>An earlier command's line</p>")
    assert re.findall(r"<tr>\s*<td>(.*)</td>\s*<td>line 5</td>", page) == [escape(str(name)) for name in names]
    assert "<li>gone.md: " in page


def test_the_job_summary_stays_within_githubs_limit(monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    monkeypatch.setattr(github, "_SUMMARY_BYTES", 500)
    merihari("check", "--format", "github", *(write(f"{number}.md", WRONG) for number in range(12)))
    kept, ending = Path("summary").read_bytes().rsplit(b"\n\n", 1)
    assert (len(kept) <= 500, b"12 findings" in kept, ending) == (True, True, b"The rest is in the step's log.\n")
