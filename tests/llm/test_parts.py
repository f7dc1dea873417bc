"""Long documents, and servers that cut a question short."""

import re

import pytest

from chat_server import MISPLACED, Reply, answer, capable, completion, number_of, units_in
from command_line import write
from llm_runs import book, check, fixed, read, remark
from merihari.llm.model import LARGEST_PART
from rule_texts import draft

ONLY_ORDER = "--rules", "paragraph-order,paragraph-place,editor-remark"


def own_findings(server, text):
    return [each for each in read(server, text, *ONLY_ORDER)["diagnostics"] if "model" in each]


@pytest.mark.parametrize("headings", [True, False])
def test_a_book_goes_in_parts_and_a_second_run_asks_only_about_what_changed(server, headings):
    blocks = book(24, 20, headings)
    read(server, draft(*blocks), *ONLY_ORDER)
    first = server.questions
    assert [text for question in first for text in units_in(question)] == blocks
    assert len(first) > 3 and max(map(len, first)) < 1.5 * LARGEST_PART
    outlines = {re.search(r"(?s)<outline>.*</outline>", question)[0] for question in first}
    assert len(outlines) == 1 and all(block in str(outlines) for block in blocks if block.startswith("#"))
    read(server, draft(*blocks), *ONLY_ORDER)
    assert server.questions == first
    read(server, draft(*blocks[:30], "この列には、新しく豆をまきました。", *blocks[30:]), *ONLY_ORDER)
    assert ["豆をまきました" in question for question in server.questions[len(first) :]] == [True]


def test_an_outline_too_long_to_send_loses_its_deepest_headings(server):
    sections = ([f"### 畑の南にある{at}番目の区画での水やりについて", "水をやります。"] for at in range(600))
    blocks = [block for at, own in enumerate(sections) for block in [f"## 第{at}区"] * (at % 100 == 0) + own]
    read(server, draft(*blocks), *ONLY_ORDER)
    assert re.findall(r"^S\d+ (.*)", server.questions[0], re.MULTILINE) == [f"# 第{at}区" for at in range(0, 600, 100)]


def test_a_paragraph_goes_to_its_exact_place_in_another_part(server):
    blocks = book(10, 20)
    stray, neighbour = blocks[-3], blocks[-4]

    def model(question):
        if "<paragraph>" in question:
            return answer(question, after=number_of(question, neighbour))
        number = units_in(question).get(stray)
        return answer(question, moves=[{"unit": number, "after": "S10", "reason": "So"}] if number else [])

    server.model, given = model, draft(*blocks[:3], stray, *blocks[3:-3], *blocks[-2:])
    [found] = own_findings(server, given)
    assert fixed(given, found) == draft(*blocks)


def test_a_part_alone_cannot_show_that_a_promise_is_never_kept(server):
    server.model = lambda question: answer(question, remarks=[remark(question, "水やり", kind="unkept-promise")])
    assert len(own_findings(server, draft(*book(1, 5)))) == 1
    assert own_findings(server, draft(*book(10, 20))) == []


CONTEXT = 6000  # characters


def noisy(question):
    return answer(question, moves=[{"unit": 2, "after": 4, "reason": "From half a text"}])


@pytest.mark.parametrize(
    "cutting",
    [
        lambda question: completion(noisy(question), prompt_tokens=4096),
        lambda question: noisy(question[-CONTEXT:]),
        lambda question: noisy(question[: CONTEXT // 2 - 200] + question[-CONTEXT // 2 + 200 :]),
        lambda question: completion(noisy(question), "length", completion_tokens=90),
        lambda question: Reply(400, {"error": {"message": "the request exceeds the available context size"}}),
        lambda question: Reply(413, {}),
    ],
    ids=["counted", "start dropped", "middle dropped", "no room to answer", "refused", "too large"],
)
def test_a_question_that_was_cut_short_is_asked_again_in_smaller_parts(server, cutting):
    server.model = lambda question: cutting(question) if len(question) > CONTEXT else capable(question)
    blocks = book(5, 20)
    assert own_findings(server, draft(*blocks)) == []
    asked = server.questions
    assert {text for question in asked if len(question) <= CONTEXT for text in units_in(question)} == set(blocks)
    own_findings(server, draft(*blocks))
    assert server.questions == asked


def test_a_context_too_small_for_any_part_is_named_and_can_be_enlarged(server):
    server.model = lambda question: completion(capable(question), prompt_tokens=2048)
    result = check(server, write("draft.md", MISPLACED))
    assert result.exit_code == 2 and "give it a context of 8,192 tokens" in result.stderr
    assert "no findings" in result.stdout and len(server.questions) == 1
    server.model = capable
    assert len(read(server)["diagnostics"]) == 1
