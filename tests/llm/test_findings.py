"""What a model's answers become."""

import json
import os
import random
import re

import pytest

from chat_server import IN_ORDER, MISPLACED, PHRASE, REASON, STEPS, TITLE, answer, capable, number_of, units_in
from command_line import FIRST, NEXT, RIGHT, WRONG, Terminal, merihari, valid_sarif, write
from formatted import SPELLINGS, spelled
from llm_runs import book, check, fixed, moving, read, remark
from rule_texts import draft
from word_files import comments, from_markdown, highlighted


def test_a_slip_that_only_the_meaning_shows_is_cured(server):
    assert "no findings" in merihari("check", write("draft.md", MISPLACED)).stdout
    result = read(server, MISPLACED, "--emphasis")
    [found] = result["diagnostics"]
    assert (found["code"], found["model"], found["statistical"]) == ("paragraph-place", "sage", False)
    assert found["message"].startswith(REASON) and found["message"].endswith("(according to sage)")
    assert fixed(MISPLACED, found) == IN_ORDER
    assert [(each["phrase"], each["model"]) for each in result["emphasis"]] == [(PHRASE, "sage")]


def test_built_in_results_have_no_model(server):
    result = json.loads(merihari("check", "--format", "json", "--emphasis", write("tea.md", WRONG)).stdout)
    assert "model" not in json.dumps(result) and result["files"][0]["diagnostics"]


@pytest.mark.parametrize("syntax", SPELLINGS)
def test_a_paragraph_goes_to_another_section_with_its_code(server, syntax):
    spelling = SPELLINGS[syntax]
    title, first, second = (
        spelled(spelling.title, "梅酒"),
        *(spelled(spelling.section, name) for name in ("準備", "保存")),
    )
    unit = [STEPS[1], spelled(spelling.listing, "wash plums")]
    given = draft(title, first, STEPS[0], second, STEPS[3], *unit, STEPS[4])
    server.model = moving(STEPS[1], STEPS[0])
    [found] = read(server, given, "--syntax", syntax)["diagnostics"]
    assert fixed(given, found) == draft(title, first, STEPS[0], *unit, second, STEPS[3], STEPS[4])
    assert "up, before “保存” at line" in found["message"]


def test_a_paragraph_may_pass_a_heading_alone(server):
    given = draft(TITLE, "## 準備", STEPS[0], STEPS[3], "## 保存", STEPS[4])
    server.model = moving(STEPS[3], "保存")
    [found] = read(server, given)["diagnostics"]
    assert fixed(given, found) == draft(TITLE, "## 準備", STEPS[0], "## 保存", STEPS[3], STEPS[4])


def test_a_swap_given_from_both_sides_is_one_finding(server):
    given = draft(TITLE, *(STEPS[at] for at in (0, 2, 1, 3, 4)))
    moves = [{"unit": 3, "after": 4, "reason": "Wash first"}, {"unit": "4", "after": "2", "reason": "Wash first"}]
    server.model = lambda question: answer(question, moves=moves)
    result = read(server, given)
    assert [(each["code"], fixed(given, each)) for each in result["diagnostics"]] == [("paragraph-order", IN_ORDER)]
    assert [each["model"] for each in result["findings"]] == ["sage"]


@pytest.mark.parametrize(
    "move",
    [
        {"unit": 99, "after": 2},
        {"unit": 3, "after": 99},
        {"unit": 3, "after": -1},
        {"unit": 3, "after": 3},
        {"unit": 3, "after": 2},  # where it is
        {"unit": 3, "after": 0},  # above the title
        {"unit": 1, "after": 4},  # a heading
        {"unit": 3, "after": "S1"},
        {"unit": [3], "after": None},
        {"unit": 3, "after": 5, "reason": " "},
        "3 after 5",
    ],
)
def test_a_move_that_fails_its_checks_is_dropped(server, move):
    server.model = lambda question: answer(question, moves=[{"reason": "So"} | move if type(move) is dict else move])
    assert read(server)["diagnostics"] == []


def test_an_unsafe_move_is_dropped_and_the_writer_is_told(server):
    given = draft(TITLE, STEPS[0], "<!-- ANCHOR: a -->", STEPS[3], STEPS[1], "<!-- ANCHOR_END: a -->", STEPS[2])
    server.model = moving(STEPS[3], STEPS[2])
    assert read(server, given)["diagnostics"] == []
    assert "draft.md: sage proposed 1 move that cannot be made safely" in check(server, "draft.md").stderr
    server.model = capable
    assert "proposed" not in check(server, write("draft.md", MISPLACED)).stderr


def test_a_report_marks_the_paragraphs_that_it_leaves_out_of_a_long_move(server):
    def gaps(paragraphs):
        blocks = book(1, paragraphs)
        server.model = moving(blocks[1], blocks[-1])
        return check(server, "--format", "html", write("draft.md", draft(*blocks))).stdout.count("⋮")

    assert (gaps(6), gaps(7)) == (0, 1)


@pytest.mark.parametrize("wrapping", ["```json\n◯\n```", '<think>{"checks": []}</think>◯', "Here {it} is: ◯ Done."])
def test_what_surrounds_the_json_is_ignored(server, wrapping):
    server.model = lambda question: wrapping.replace("◯", capable(question))
    assert len(read(server)["diagnostics"]) == 1


@pytest.mark.parametrize(("rejected", "count"), [(["D1"], 0), ([], 1), (["D2", 1], 1)])
def test_a_built_in_finding_goes_quiet_only_if_it_is_rejected(server, rejected, count):
    server.model = lambda question: answer(question, rejected=rejected)
    found = read(server, WRONG)["diagnostics"]
    assert len(found) == count and not any("model" in each for each in found)
    assert "D1: [3] should come later than [4]" in server.questions[0]


def test_the_models_move_stands_for_the_built_in_one(server):
    server.model = moving(NEXT, FIRST)
    assert [(each["model"], fixed(WRONG, each)) for each in read(server, WRONG)["diagnostics"]] == [("sage", RIGHT)]


def test_remarks_are_few_and_tied_to_words_of_the_text(server):
    def model(question):
        wrong = [remark(question, "青梅") | {"quote": "白桃"}, remark(question, "青梅", kind="spelling")]
        return answer(question, remarks=[*wrong, *(remark(question, q) for q in ("琥珀色", "床下", "氷砂糖", "竹串"))])

    server.model = model
    found = read(server, IN_ORDER)["diagnostics"]
    assert [IN_ORDER[slice(*each["span"])] for each in found] == ["氷砂糖", "床下", "琥珀色"]
    assert found[0]["message"] == "A digression (“氷砂糖”): It leaves the subject (according to sage)"
    assert {(each["code"], each["model"], len(each["edits"])) for each in found} == {("editor-remark", "sage", 0)}
    assert read(server, IN_ORDER, "--rules", "paragraph-place")["diagnostics"] == []


def test_settings_that_turn_order_off_hold_for_the_model_too(server):
    write("merihari.toml", "order.enabled = false")
    assert read(server)["diagnostics"] == []


def test_a_quotation_is_found_through_markup_and_the_best_phrases_come_first(server):
    marked = "梅は[水で](https://example.com)洗い，**竹串**で `heta` を一つずつ取り除きます。"
    given = draft(TITLE, STEPS[0], marked, *STEPS[2:])
    quotes = [(3, "水で洗い、"), (3, "竹串"), (3, "で洗い"), (1, "梅酒"), (3, "heta を一つ"), (6, "琥珀色")]
    server.model = lambda question: answer(question, emphasis=[{"unit": at, "quote": quote} for at, quote in quotes])

    def shown(amount):
        return [given[slice(*each["span"])] for each in read(server, given, "--amount", amount)["emphasis"]]

    assert shown("low") == ["水で](https://example.com)洗い"]
    assert shown("high") == ["水で](https://example.com)洗い", "`heta` を一つ"]
    assert read(server, given, "--amount", "high")["emphasis"][1]["phrase"] == "heta を一つ"


def test_the_reason_is_asked_for_in_the_writers_language(server, monkeypatch):
    monkeypatch.setenv("LC_ALL", "ja_JP.UTF-8")
    server.model = moving(STEPS[3], STEPS[2], "蓋をするのは梅を入れた後です。")
    [found] = read(server)["diagnostics"]
    assert "sentence in Japanese" in server.questions[0]
    assert re.fullmatch("蓋をするのは梅を入れた後です。この段落を、.*（sage の指摘）", found["message"])


HOSTILE = "<script>x</script>\n::error::\x1b[2J\ud800\u202e[a](command:b) {0}"


@pytest.mark.parametrize("style", ["text", "json", "github", "sarif", "html"])
def test_its_words_stay_text_in_every_format(server, style):
    server.model = moving(STEPS[3], STEPS[2], HOSTILE)
    output = check(server, "--format", style, write("draft.md", MISPLACED)).stdout
    assert "(according to sage)" in output and "command:b" in output
    assert not re.search("^::error|\x1b|\u202e|\\\\u001b" + "|<script" * (style == "html"), output, re.MULTILINE)
    if style == "sarif":
        assert valid_sarif("--llm", "sage", "--llm-url", server.url, "draft.md")["results"][0]["fixes"]


def test_word_gets_comments_and_highlights(server):
    emphasis = [{"unit": 4, "quote": PHRASE}]
    server.model = lambda question: answer(
        question, moves=[{"unit": 3, "after": 5, "reason": HOSTILE}], emphasis=emphasis
    )
    from_markdown(MISPLACED, "draft.docx")
    result = merihari("annotate", "draft.docx", "--out", "copy.docx", "--llm", "sage", "--llm-url", server.url)
    assert result.exit_code == 0, result.output
    assert list(units_in(server.questions[0])) == MISPLACED.strip().split("\n\n")
    assert "(according to sage) [paragraph-place]" in str(comments("copy.docx"))
    assert "".join(highlighted("copy.docx")) == PHRASE


def test_word_names_the_place_of_a_move_once(server):
    server.model = moving(STEPS[3], STEPS[4])
    from_markdown(draft(TITLE, STEPS[0], STEPS[3], "## 保存", STEPS[4]), "draft.docx")
    result = json.loads(check(server, "--format", "json", "draft.docx").stdout)
    [found] = result["files"][0]["diagnostics"]
    assert re.search("down, after “半年たつと[^”]*” under “保存” [(]", found["message"])


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_fix_applies_a_move_and_keeps_a_remark_quiet(server):
    def model(question):
        return json.dumps(json.loads(capable(question)) | {"remarks": [remark(question, "琥珀色")]})

    server.model, path = model, write("draft.md", MISPLACED)
    with Terminal("check", "--fix", "--llm", "sage", "--llm-url", server.url, path) as terminal:
        terminal.wait_for("sage is reading")
        terminal.answer("y")
        terminal.answer("k")
        assert terminal.finish() == 0
    assert path.read_text("utf-8") == IN_ORDER
    assert read(server, IN_ORDER)["diagnostics"] == []


@pytest.mark.parametrize("seed", range(20))
def test_no_answer_makes_a_fix_that_changes_words(server, seed):
    chance = random.Random(seed)
    extras = [
        "## 準備",
        "- 瓶\n- 蓋",
        "```\nls\n```",
        "<!-- 控え -->",
        ":::message\n\n注意します。\n\n:::",
        "---",
        "> 引用です。",
    ]
    given = draft(TITLE, *chance.sample([*STEPS, *extras], len(STEPS) + len(extras)))

    def model(question):
        moves = [{"unit": number_of(question, step), "after": chance.randrange(14), "reason": "So"} for step in STEPS]
        return answer(question, moves=chance.sample(moves, 3))

    server.model = model
    for found in read(server, given)["diagnostics"]:
        assert sorted(fixed(given, found).split()) == sorted(given.split())
        assert fixed(given, found).split() != given.split() or "model" not in found


def test_evaluate_counts_cures_beside_the_built_in_ones(server):
    for number in range(4):
        write(f"posts/{number}.md", IN_ORDER)
    write("posts/secret.md", RIGHT)
    write("merihari.toml", 'exclude = ["secret.md"]')
    command = "evaluate", "llm", "posts", "--llm", "sage", "--llm-url", server.url
    figures = json.loads(merihari(*command, "--format", "json", "--jobs", "2").stdout)
    assert (figures["documents"], figures["slips"], figures["broken"]) == (4, 3, 0)
    assert figures["llm"] == {"cured": 3, "other_moves": 0, "remarks": 0}
    assert figures["built_in"]["cured"] < 3
    assert "sage: cured 3 of 3; other moves 0" in merihari(*command).stdout
    assert not any(FIRST in question for question in server.questions)


def test_evaluate_fails_if_an_answer_is_broken(server):
    write("posts/a.md", IN_ORDER)
    server.model = lambda question: "よく書けています。"
    result = merihari("evaluate", "llm", "posts", "--llm", "sage", "--llm-url", server.url)
    assert result.exit_code == 2 and "a broken answer for 1 of them" in result.stderr
    assert "sage: cured" in result.stdout
