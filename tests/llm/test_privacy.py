"""What is sent, where, and what is kept."""

import os
import stat
from pathlib import Path

import pytest

from chat_server import MISPLACED, STEPS, TITLE, ChatServer, Reply
from command_line import merihari, write
from formatted import SPELLINGS, spelled
from llm_runs import book, check, read
from rule_texts import draft
from word_files import CHANGE, from_markdown, from_xml, paragraph, run, save

SECRET = "門外不出"


def sent(server):
    return "".join(request.question for request in server.requests)


def test_nothing_is_sent_without_the_flag(server, monkeypatch):
    monkeypatch.setenv("MERIHARI_LLM_URL", server.url)
    assert merihari("check", write("draft.md", MISPLACED)).exit_code == 0
    assert server.requests == []
    result = merihari("check", "--llm", "sage", "draft.md")
    assert f"sending the text to sage at {server.url}" in result.stderr and "1 finding" in result.stdout


def test_the_address_has_no_default_and_no_project_file_gives_one(server):
    write("merihari.toml", f'llm-url = "{server.url}"')
    write(".env", f"MERIHARI_LLM_URL={server.url}")
    result = merihari("check", "--llm", "sage", write("draft.md", MISPLACED))
    assert result.exit_code == 2 and "--llm needs the model's address" in result.stderr
    assert server.requests == []


@pytest.mark.parametrize("syntax", SPELLINGS)
def test_comments_and_silenced_passages_are_never_sent(server, syntax):
    spelling = SPELLINGS[syntax]
    disable, enable, skip, note = (
        spelled(spelling.comment, text)
        for text in ("merihari-disable", "merihari-enable", "merihari-disable-next numbering", SECRET)
    )
    hidden = [spelled(spelling.section, SECRET), f"{SECRET}の配合です。", spelled(spelling.listing, SECRET)]
    listing = spelled(spelling.listing, "ls")
    text = draft(STEPS[0], note, listing, disable, *hidden, enable, STEPS[1], skip, *hidden[1:], STEPS[2])
    read(server, text, "--syntax", syntax)
    assert all(step in sent(server) for step in STEPS[:3])
    assert SECRET not in sent(server) and "merihari-" not in sent(server)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"---\ntitle: {SECRET}\n---\n\n◯"),
        ("a.md", f"+++\ntitle = '{SECRET}'\n+++\n\n◯"),
        ("a.md", f"# 梅酒<!-- {SECRET} -->\n\n梅を<!-- {SECRET} -->選びます。\n\n◯"),
        (
            "a.md",
            f"◯\n\n| 梅 | <!-- {SECRET} --> |\n| - | - |\n\n- 瓶<!-- {SECRET} -->\n\nPlums <!-- {SECRET} --> only.",
        ),
        ("a.md", f"◯\n\n[//]: # ({SECRET})\n\n<div hidden>\n\n{SECRET}です。\n\n</div>"),
        ("a.md", f"◯\n\n<!--\n\n{SECRET}です。\n\n{SECRET}です。"),
        ("a.mdx", f"◯\n\n梅を{{/* {SECRET} */}}選びます。"),
        ("a.tex", f"\\title{{{SECRET}}}\n\\begin{{document}}\n\n◯\n\n梅を% {SECRET}\n選びます。\n\n\\end{{document}}"),
        ("a.tex", f"◯\n\n\\iffalse\n\n{SECRET}です。\n\n\\fi\n\n\\[ x % {SECRET}\n\\]"),
        ("a.typ", f"◯\n\n/*\n\n{SECRET}です。\n\n{SECRET}です。"),
        ("a.txt", f"◯\n\n<!--\n\n{SECRET}です。\n\n{SECRET}です。\n\n-->"),
        ("a.re", f"◯\n\n#@+++\n\n{SECRET}です。\n\n{SECRET}です。"),
        ("a.tex", f"◯\n\n\\iffalse\n\n{SECRET}です。\n\n{SECRET}です。"),
        ("a.adoc", f"◯\n\n////\n\n{SECRET}です。\n\n{SECRET}です。"),
        ("a.tex", f"◯\n\n\\begin{{comment}}\n\n{SECRET}です。\n\n{SECRET}です。\n\n\\end{{comment}}"),
        ("a.typ", f"◯\n\n梅を/* {SECRET} */選びます。"),
        (f"{SECRET}.txt", "◯"),
    ],
)
def test_nor_is_anything_else_that_readers_do_not_see(server, name, text):
    read(server, text.replace("◯", draft(*STEPS)), name=name)
    assert STEPS[4] in sent(server) and SECRET not in sent(server)


def test_nor_is_a_silenced_heading_in_the_outline(server):
    silenced = ["<!-- merihari-disable -->", f"## {SECRET}", "<!-- merihari-enable -->"]
    read(server, draft(*silenced, *book(8, 25)))
    assert "<outline>" in sent(server) and SECRET not in sent(server)


def test_nor_are_hidden_and_deleted_words_in_word(server):
    deleted = f"<w:del {CHANGE}><w:r><w:delText>{SECRET}</w:delText></w:r></w:del>"
    paragraphs = paragraph(run(STEPS[0]), run(SECRET, "<w:vanish/>"), deleted), paragraph(run(STEPS[1]))
    assert check(server, save(from_xml(*paragraphs), "draft.docx")).exit_code == 0
    assert f"[1] {STEPS[0]}\n" in sent(server) and SECRET not in sent(server)


def test_excluded_files_and_unknown_formats_are_never_sent(server):
    write("merihari.toml", 'exclude = ["private*"]')
    write("private.md", MISPLACED)
    write("notes.org", MISPLACED)
    write("quiet.md", draft("<!-- merihari-disable -->", TITLE, *STEPS))
    from_markdown(MISPLACED, "private.docx")
    said = check(server, ".", "private.md", "notes.org").stderr
    assert "notes.org: Nothing was sent" in said and "quiet.md: Nothing was sent" in said
    result = merihari("annotate", "private.docx", "--out", "copy.docx", "--llm", "sage", "--llm-url", server.url)
    assert "Nothing was sent, since this file is excluded" in result.stderr and Path("copy.docx").exists()
    assert server.requests == []


def test_only_our_own_key_goes_to_the_server(server, monkeypatch):
    for variable in ("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY"):
        monkeypatch.setenv(variable, "theirs")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: theirs\nX-Token: theirs")
    read(server)
    monkeypatch.setenv("MERIHARI_LLM_KEY", "ours\n")
    read(server, draft(*STEPS))
    assert server.requests[-1].headers["authorization"] == "Bearer ours"
    assert "theirs" not in str([request.headers for request in server.requests])


@pytest.mark.parametrize("status", [400, 401, 429, 500])
def test_no_secret_is_shown_though_the_server_repeats_it(server, monkeypatch, status):
    monkeypatch.setenv("MERIHARI_LLM_KEY", "sesame")
    server.model = lambda question: Reply(status, {"error": {"message": "sesame, mellon"}})
    server.url = server.url.replace("//", "//me:mellon@")
    result = check(server, write("draft.md", MISPLACED))
    assert result.exit_code == 2 and server.questions
    assert "sesame" not in result.output and "mellon" not in result.output


def test_text_follows_no_redirect_and_takes_no_proxy_to_this_machine(server, monkeypatch):
    with ChatServer() as elsewhere:
        for variable in ("HTTP_PROXY", "http_proxy", "ALL_PROXY"):
            monkeypatch.setenv(variable, elsewhere.url.removesuffix("/v1"))
        for variable in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(variable, raising=False)
        server.model = lambda question: Reply(307, {}, [("Location", f"{elsewhere.url}/chat/completions")])
        assert "redirects elsewhere" in check(server, write("draft.md", MISPLACED)).stderr
        assert elsewhere.requests == []


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
def test_answers_are_kept_privately_for_a_month(server):
    read(server)
    folder = Path(os.environ["XDG_CACHE_HOME"], "merihari/answers")
    kept = list(folder.iterdir())
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *kept)} == {0o700, 0o600}
    assert [path.name for path in Path().iterdir()] == ["draft.md"]
    for path in kept:
        os.utime(path, (0, 0))
    read(server)
    assert len(server.questions) == 2


def test_a_books_chapters_are_sent_but_none_that_is_excluded_conditional_or_outside(server):
    for name in ("book/excluded", "book/conditional", "book/commented", "outside"):
        write(f"{name}.tex", f"{SECRET}の配合です。")
    write("book/merihari.toml", 'exclude = ["excluded.tex"]')
    write("book/chapter.tex", draft(*STEPS))
    includes = "\\input{chapter}", "\\input{excluded}", "% \\input{commented}", "\\input{../outside}"
    check(server, write("book/main.tex", draft(*includes, "\\ifdraft\\input{conditional}\\fi")))
    assert all(step in sent(server) for step in STEPS) and SECRET not in sent(server)
    (question,) = [each.question for each in server.requests if STEPS[0] in each.question]
    assert "unkept-promise" not in question  # another chapter may keep it
