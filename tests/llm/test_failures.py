"""Each failure gives one line and an exit status, and the built-in findings are still reported."""

import json
import os
import random
import socket
from pathlib import Path

import pytest

from chat_server import IN_ORDER, MISPLACED, Reply, answer, capable, completion, units_in
from command_line import RIGHT, WRONG, Terminal, merihari, write
from llm_runs import check, read
from word_files import comments, from_markdown


def failure(server, *arguments):
    result = check(server, write("a.md", WRONG), *arguments)
    assert result.exit_code == 2 and "[paragraph-order]" in result.stdout
    _notice, line = result.stderr.splitlines()
    return line


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(401, {"error": {"message": "no"}}), "needs a key"),
        (Reply(404, {"error": {"message": "model not found"}}), "has no model named sage"),
        (Reply(429, {"error": {"message": "slow\ndown"}}), "try again later (slow down)"),
        (Reply(500, b"<html>\x1b[2J</html>"), "answered with error 500"),
        (Reply(500, {"error": "context deadline exceeded"}), "answered with error 500"),
        (Reply(200, b"<html></html>"), "did not answer as a chat-completions server does"),
        (Reply(200, {"choices": []}), "did not answer as a chat-completions server does"),
    ],
)
def test_a_server_that_fails_is_asked_no_more(server, reply, said):
    server.model = lambda question: reply
    assert said in failure(server, write("b.md", RIGHT))
    assert len(server.questions) == 1


def test_a_wrong_key(server, monkeypatch):
    monkeypatch.setenv("MERIHARI_LLM_KEY", "wrong")
    server.on_trial = lambda question: Reply(401, {})
    assert failure(server) == f"merihari: {server.url} refused the key"


def test_a_refused_connection(server):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        server.url = f"http://127.0.0.1:{unheard.getsockname()[1]}/v1"
        assert f"cannot reach {server.url}" in failure(server)


def test_a_time_out(server):
    server.hold.set()
    assert "gave no answer in 0.2 seconds" in failure(server, "--llm-timeout", "0.2")


@pytest.mark.parametrize("url", ["localhost:11434", "ftp://127.0.0.1", "http://", "http://127.0.0.1:port", "http://["])
def test_an_address_that_is_none(url):
    result = merihari("check", "--llm", "sage", "--llm-url", url, write("a.md", WRONG))
    assert result.exit_code == 2 and "must be a URL such as" in result.stderr


@pytest.mark.parametrize("query", ["", "?version=1"])
@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_an_address_as_people_paste_it(server, ending, query):
    server.url += ending + query
    read(server)
    assert server.requests[-1].path == "/v1/chat/completions" + query


@pytest.mark.parametrize(
    ("model", "said"),
    [
        (lambda question: "よく書けています。", "did not answer in the form"),
        (lambda question: completion(None), "did not answer in the form"),
        (lambda question: capable(question)[:-20], "did not answer in the form"),
        (lambda question: '{"a":' * 100_000, "did not answer in the form"),
        (lambda question: completion("", "length", completion_tokens=8192), "never finished"),
        (lambda question: answer(question, moves="none"), "does not fit the text"),
        (lambda question: answer(question, moves=[{"unit": 2, "after": 4}] * 4), "does not fit the text"),
        (lambda question: answer(question, emphasis=[{"unit": 2, "quote": "紅茶"}] * 4), "does not fit the text"),
    ],
)
def test_a_broken_answer_spoils_one_document_and_is_not_kept(server, model, said):
    server.model = lambda question: (model if "ほうじ茶" in question else capable)(question)
    line = failure(server, write("b.md", MISPLACED))
    assert line.startswith("merihari: a.md: sage ") and said in line
    server.model = capable
    assert check(server, "a.md", "b.md").exit_code == 0
    assert len(server.questions) == 3


def test_a_model_that_takes_no_limit_is_asked_without_one(server):
    refusal = Reply(400, {"error": {"message": "Unsupported parameter: 'max_tokens'"}})
    server.on_trial = lambda question: refusal if "max_tokens" in server.requests[-1].body else capable(question)
    assert len(read(server)["diagnostics"]) == 1


def at_random(chance):
    def model(question):
        count = len(units_in(question))
        move = {"unit": chance.randint(1, count), "after": chance.randint(0, count), "reason": "So"}
        return answer(question, moves=[move] * chance.randrange(2))

    return model


@pytest.mark.parametrize("model", [answer, str.upper, *(at_random(random.Random(seed)) for seed in range(20))])
def test_a_weak_model_gives_a_message_and_sees_no_draft(server, model):
    server.model = server.on_trial = model
    assert "sage could not put short sample texts in order" in failure(server)
    assert server.questions == []


def test_a_model_is_tried_once_and_another_is_tried_anew(server):
    read(server)
    tried = len(server.requests) - 1
    read(server, IN_ORDER)
    assert len(server.requests) == tried + 2
    server.on_trial = answer
    assert merihari("check", "--llm", "other", "--llm-url", server.url, "draft.md").exit_code == 2


def test_a_cache_that_is_damaged_or_cannot_be_written_only_costs_a_question(server, monkeypatch):
    expected = read(server)
    for path in Path(os.environ["XDG_CACHE_HOME"], "merihari/answers").iterdir():
        path.write_bytes(path.read_bytes()[:3])
    assert read(server) == expected
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("a file", "").absolute()))
    assert read(server) == expected


def test_json_and_a_word_copy_are_still_written(server):
    server.model = lambda question: Reply(429, {})
    result = json.loads(check(server, "--format", "json", write("a.md", WRONG)).stdout)
    assert len(result["errors"]) == len(result["files"][0]["diagnostics"]) == 1
    from_markdown(WRONG, "a.docx")
    result = merihari("annotate", "a.docx", "--out", "copy.docx", "--llm", "sage", "--llm-url", server.url)
    assert result.exit_code == 2 and len(comments("copy.docx")) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_ctrl_c_ends_the_wait(server):
    server.hold.set()
    with Terminal("check", "--llm", "sage", "--llm-url", server.url, write("a.md", WRONG)) as terminal:
        terminal.wait_for("Trying sage")
        terminal.interrupt()
        assert terminal.finish() == 130 and "Traceback" not in terminal.screen
