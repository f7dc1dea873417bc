"""The program inside the standalone package."""

import json
import subprocess

import pytest

import merihari
from chat_server import IN_ORDER, MISPLACED, REASON, ChatServer
from vscode.code_server import VERSION, require
from vscode.drafts import DRAFT


@pytest.fixture(autouse=True)
def needs_the_bundled_program(host):
    require(host.bundled.exists(), "the standalone package")


def test_it_is_the_server(draft, host):
    assert set(host.servers().values()) == {host.bundled}


def test_the_bundled_program_runs_every_command_with_an_empty_path(host, tmp_path):
    def run(*arguments):
        return subprocess.run(
            [host.bundled, *arguments], env={"PATH": ""}, cwd=tmp_path, capture_output=True, check=True
        )

    # Enough bytes for `check` to start its worker processes.
    for number in range(40):
        (tmp_path / f"{number}.md").write_bytes(f"{DRAFT}\n```\n{'x' * 20_000}\n```\n".encode())
    assert run("--version").stdout.split() == [b"merihari", VERSION.encode()]
    assert run("check", ".").stdout.count(b".md:5:1") == 40
    assert b"<html" in run("check", "--format", "html", "0.md").stdout
    assert b"**" in run("emphasize", "0.md").stdout
    expected = merihari.analyze((tmp_path / "0.md").read_text("utf-8")).emphasis
    assert json.loads(run("score", "0.md").stdout)["emphasis"] == list(map(list, expected))
    libraries = {path.name for path in (host.extension / "server/_internal").iterdir()}
    assert libraries & {"numpy", "torch", "transformers", "matplotlib"} == {"numpy"}


def test_the_bundled_program_reads_closely_and_evaluates_a_model(host, tmp_path):
    def run(*arguments):
        command = [host.bundled, *arguments, "--llm", "capable", "--llm-url", server.url]
        environment = {"PATH": "", "XDG_CACHE_HOME": str(tmp_path / "cache")}
        done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    (tmp_path / "draft.md").write_text(MISPLACED, "utf-8")
    (tmp_path / "posts").mkdir()
    for number in range(4):
        (tmp_path / f"posts/{number}.md").write_text(IN_ORDER, "utf-8")
    with ChatServer() as server:
        assert REASON in run("check", "draft.md")
        assert "capable: cured 3 of 3" in run("evaluate", "llm", "posts")
