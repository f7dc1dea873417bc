import json
import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from command_line import ESSAY, FIRST, NEXT, RIGHT, WRONG, merihari, write
from extras import need
from merihari import analyze


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    need(chromium, "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def report(browser):
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))

    def opened(*arguments):
        path = write("report.html", merihari("check", "--format", "html", *arguments).stdout_bytes)
        page.goto(path.absolute().as_uri())
        return page

    yield opened
    assert {url.rpartition("/")[2] for url in requests} == {"report.html"}
    page.close()


def test_a_doubtful_pair_is_shown_both_ways_with_its_reason(report):
    page = report(write("a.md", WRONG))
    assert page.title() == "ほうじ茶のいれ方 - Merihari report"
    assert "次に" in page.inner_text(".finding h3")
    assert page.locator(".before p").all_inner_texts() == [NEXT, FIRST]
    assert page.locator(".after p").all_inner_texts() == [FIRST, NEXT]
    assert page.locator(".manuscript .doubtful p").all_inner_texts() == [NEXT, FIRST]
    assert page.locator(".manuscript u").all_inner_texts() == ["次に", "まず"]


def test_the_outline_has_the_rows_of_the_command_with_their_highlights(report):
    page = report(write("a.md", text := ESSAY.replace("、", "，")))
    rows = json.loads(merihari("outline", "--format", "json", "a.md").stdout)["files"][0]["outline"]
    assert page.locator(".outline a").all_inner_texts() == [row["text"] for row in rows]
    keys = [range(*row["key"]) for row in rows if "key" in row]
    in_keys = [text[a:b] for a, b in analyze(text).emphasis if any(a in key for key in keys)]
    assert page.locator(".outline mark").all_inner_texts() == in_keys != []
    assert page.inner_text(".outline .length") == f"{rows[0]['characters']} characters, 100%"
    assert "、" not in page.inner_text("main")


def test_the_document_is_shown_whole_with_its_highlights(report):
    page = report(write("a.md", ESSAY))
    assert page.inner_text(".manuscript").split() == ESSAY.removeprefix("# ").split()
    assert page.locator(".manuscript mark").all_inner_texts() == [ESSAY[a:b] for a, b in analyze(ESSAY).emphasis] != []
    assert report("--no-emphasis", "a.md").locator("mark").count() == 0


def test_a_list_keeps_its_numbers_and_its_code(report):
    page = report(
        write("a.md", "3. [道具](https://example.com)を入れます。\n\n   ```\n   brew tea\n   ```\n4. **注ぎ**ます。\n")
    )
    items = page.locator(".manuscript li")
    assert [" ".join(text.split()) for text in items.all_inner_texts()] == [
        "道具を入れます。 ``` brew tea ```",
        "注ぎます。",
    ]
    assert (items.first.get_attribute("value"), page.inner_text("strong")) == ("3", "注ぎ")


def test_ruby_and_struck_out_words_are_kept(report):
    text = "これは~~間違い~~正しい、<ruby>急須<rt>きゅうす</rt></ruby>と｜焙じ茶《ほうじちゃ》の話です。\n"
    page = report(write("a.md", text))
    assert page.locator(".manuscript s").all_inner_texts() == ["間違い"]
    assert page.locator(".manuscript ruby").all_text_contents() == ["急須きゅうす", "焙じ茶ほうじちゃ"]
    assert page.locator(".manuscript rt").all_inner_texts() == ["きゅうす", "ほうじちゃ"]
    assert page.locator(".outline s").all_inner_texts() == ["間違い"]


NESTED = {
    "md": "- 道具を出す\n  1. 急須を洗う\n  1. Staub\n- 湯を沸かす\n",
    "tex": "\\begin{itemize}\n\\item 道具を出す\n\\begin{enumerate}\n\\item 急須を洗う\n\\item Staub\n"
    "\\end{enumerate}\n\\item 湯を沸かす\n\\end{itemize}\n",
}


@pytest.mark.parametrize("suffix", NESTED)
def test_a_nested_list_stays_nested(report, suffix):
    page = report(write(f"a.{suffix}", NESTED[suffix]))
    inner = page.locator(".list li li")
    assert inner.all_inner_texts() == ["急須を洗う", "Staub"]
    assert [each.get_attribute("value") for each in inner.all()] == ["1", "2"]
    assert page.locator(".list > ul > li").last.inner_text() == "湯を沸かす"


def test_the_outline_nests_sections_and_leads_to_paragraphs_and_findings(report):
    page = report(write("a.md", WRONG + "\n#" + ESSAY))
    title, section = (each.bounding_box()["x"] for each in page.locator(".outline .section > a:first-child").all())
    assert title < section
    page.click(f".outline >> text={FIRST}")
    assert page.inner_text(":target p") == FIRST
    page.click(".outline .badge")
    assert "次に" in page.inner_text(".finding:target h3")


def test_many_files_show_linked_findings_and_fold_their_texts(report):
    names = [write(f"{number:02}.md", WRONG if number % 2 == 0 else ESSAY) for number in range(5)]
    page = report("--rules", "paragraph-order", *names)
    assert page.locator(".manuscript:visible").count() == 0
    assert page.locator(".finding:visible").count() == 3
    page.click(".finding [rel=next]")
    assert page.inner_text(":target .steps span").startswith("2 / ")
    page.click(":target h3 a")
    assert page.inner_text(":target p") == NEXT
    assert page.locator(".manuscript:visible").count() == 1


def test_a_japanese_user_gets_a_japanese_page(report, monkeypatch):
    monkeypatch.setenv("LANG", "ja_JP.UTF-8")
    page = report(write("a.md", WRONG))
    assert page.locator("h2").all_inner_texts() == ["指摘", "アウトライン", "本文"]


def test_several_files_get_an_index_and_errors_are_shown(report):
    page = report(write("a.md", RIGHT), write("b.md", WRONG), write("empty.md", ""), "gone.md")
    assert page.inner_text(".error").startswith("gone.md: ")
    page.click("nav >> text=b.md")
    assert page.locator(":target .finding").count() == page.locator(".finding").count() == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX's file names")
def test_text_and_names_stay_text(report):
    markup = '"><script>alert(1)</script><img src=x onerror=alert(1)>'
    body = WRONG.replace("髙橋さんの", f"`{markup}`の")
    name = '"><img src=x onerror=alert(1)>.md'
    text = f"---\ntitle: '題</title>{markup}'\n---\n\n{body}\n<div>{markup}</div>\n\n```\n</pre>{markup}\n```\n"
    page = report(write(name, text), write("b.md", ""), f"gone{name}")
    assert page.locator("script, img, [onerror]").count() == 0
    assert page.inner_text(".path") == name
    for selector in ("h1", ".before .first", ".manuscript pre"):
        assert markup in page.text_content(selector)


def test_nothing_overflows_a_phone(report):
    page = report(write(f"{'long' * 40}.md", f"{WRONG}\n```\n{'x' * 300}\n```\n" + f"\n{ESSAY}" * 30))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


STEPS = f"{NEXT}\n\n{FIRST}"
PRIVATE = {
    "md": [
        "---\ntitle: 茶 # ◯\nreviewer: ◯\n---", "<!-- ◯ -->", "本文<!-- ◯ -->です。", "本文です。<!-- ◯\n\n◯です。-->",
        "%%◯%%", "本文{/* ◯ */}です。", "% ◯", "[//]: # (◯)", "| 表 |\n| - |\n| 値<!-- ◯ --> |",
        "- 項目です。\n  <!-- ◯ -->\n- item <!-- ◯ -->", "> 引用です。\n> <!-- ◯ -->", "English <!-- ◯ --> text",
        "![絵](a.png) <!-- ◯ -->", "[^1]: 注です。<!-- ◯ -->", "本文<span hidden>◯</span>です。",
        "<div hidden>\n<h2>◯</h2>\n</div>", "<h2 hidden>◯</h2>", "<div>\n<h2>節</h2>\n◯\n</div>",
        '<div style="display: none">\n\n## ◯\n\n大切なのは◯です。\n\n</div>', "::: {.content-hidden}\n◯です。\n:::",
        "```{r, include=FALSE}\nkey <- '◯'\n```", "<script>\n◯\n</script>", "{% comment %}\n◯\n{% endcomment %}",
        "{{< comment >}}\n◯\n{{< /comment >}}", "{% if false %}\n\n◯です。\n\n{% endif %}", "export const a = '◯'",
        "[^unused]: ◯", "{::comment}\n◯です。\n{:/comment}", "[](◯)です。", "$$\nx % ◯\n$$", "```mermaid\n%% ◯\n```",
        '<aside class="notes">\n\n◯です。\n\n</aside>', "<table><!-- ◯ --></table>", "本文<% # ◯ %>です。",
        "**崩れた。**次に<!-- ◯ -->です。", "```sh\nmake # 見える\n```",
    ],
    "tex": [
        "\\documentclass{article} % ◯\n\\title{茶\\memo{◯}}\n\\excludecomment{proof}\n\\begin{document}",
        "\\begin{proof}\n◯です。\n\\end{proof}", "本文\\textcolor{white}{◯}です。", "% ◯", "本文% ◯\nです。",
        "本文です。\n% ◯\n\\begin{figure}\n% ◯\n\\end{figure}", "\\begin{table}\n値 \\todo{◯} % ◯\n\\end{table}",
        "値は\n\\[\nx % ◯\n\\]\nです。", "値は$x % ◯\n$です。", "\\iffalse\n◯\n\\fi", "本文{\\iffalse ◯\\fi}です。",
        "\\ifdraft\n\n◯です。\n\n\\fi", "\\begin{comment}\n◯\n\\end{comment}", "\\begin{memo}\n◯\n\\end{memo}",
        "本文\\yamada{◯}です。",
        "\\begin{itemize}\n\\item 項目です。 % ◯\n% \\item ◯\n\\item item % ◯\n\\end{itemize}",
        "English % ◯\ntext", "\\section{節\\phantom{◯}}", "% ◯\n\\begin{verbatim}\n50% 見える\n\\end{verbatim}",
    ],
    "re": [
        "#@# ◯", "本文@<comment>{◯}です。", "//comment{\n◯\n//}", " * 項目です。\n#@# ◯\n * item@<comment>{◯}",
        "//image[a][図]{\n◯\n//}", "#@+++\n◯です。\n#@---",
        "//table[a][表]{\n#@# ◯\n値\n//}", "//emlist{\n見える\n//}",
    ],
    "rst": [
        ":author: ◯", ".. ◯\n\n   ◯", ".. todo:: ◯", ".. only:: draft\n\n   ◯です。", ".. ifconfig:: a\n\n   ◯",
        "+--------------+\n| .. ◯ |\n+--------------+", ".. math::\n\n   x % ◯", ".. graphviz::\n\n   // ◯",
        ".. note:: 注です。\n\n   .. ◯\n      ◯\n\n   続きです。",
        "- 項目です。\n\n  .. todo:: ◯",
        ".. code::\n\n   見える",
    ],
    "adoc": [
        "= 茶\n:key: ◯", "// ◯", "本文\n// ◯\nです。", "////\n◯\n////", "[comment]\n◯",
        "ifdef::draft[]\n\n◯です。\n\nendif::[]",
        "====\n例です。\n\n////\n◯\n////\n\n続きです。\n====", "|===\n// ◯\n|値\n|===", "* 項目です。\n// ◯\n* item",
        "----\nmake\nifdef::draft[]\n◯\nendif::[]\n----",
        ".題\n// ◯\n----\n// 見える\n----",
    ],
    "typ": [
        '/* title: "◯" */\n#let key = "◯"', "// ◯", "本文/* ◯ */です。", "本文#hide[◯]です。",
        "本文#if false [◯]です。",
        "#memo[\n◯\n]", "#table(\n// ◯\n[値], hide[◯])", "$ x // ◯\n$", "- 項目です。 // ◯\n- item /* ◯ */",
        "#table([値], memo[◯])",
        "```\n// 見える\n```",
    ],
    "txt": ["<!-- ◯ -->", "本文<!-- ◯ -->です。", "<!-- ◯\n\n◯です。\n-->", "見える言葉です。"],
}  # fmt: skip


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("suffix", PRIVATE)
def test_nothing_that_readers_would_not_see_is_in_the_page(suffix, line_end):
    parts = [part.replace("◯", f"機密{number}X") for number, part in enumerate(PRIVATE[suffix])]
    text = "\n\n".join([*parts, STEPS, "\\endinput\n機密\n\\end{document}\n機密" * (suffix == "tex")]).replace(
        "\n", line_end
    )
    page = merihari("check", "--format", "html", "--amount", "high", write(f"a.{suffix}", text)).stdout
    assert re.findall("機密.{0,3}", page) == []
    assert "見える" in page and "やかんに水を入れて" in page


def test_a_finding_in_hidden_text_quotes_none_of_it():
    write("a.md", f"::: {{.content-hidden}}\n{RIGHT}\n{STEPS}\n\n**「髙橋」**です。\n:::\n")
    page = merihari("check", "--format", "html", "a.md").stdout
    assert ("broken-bold" in page, re.findall("髙橋|まず|次に|ほうじ茶", page)) == (True, [])


def test_a_findings_reason_has_the_width_of_a_phone(report):
    page = report(write("a.md", WRONG), write("b.md", WRONG))
    page.set_viewport_size({"width": 390, "height": 700})
    widths = page.eval_on_selector_all(".finding h3 .badge + span", "all => all.map(each => each.offsetWidth)")
    assert len(widths) == 2 and min(widths) > 180


def test_latex_that_a_markdown_list_quotes_is_shown_as_it_is(report):
    page = report(write("a.md", "- 次のように書きます。\n  ```tex\n  \\begin{itemize}\n  ```\n- 以上です。\n"))
    assert page.inner_text(".list pre").count("\\begin{itemize}") == 1
    assert page.locator(".list > ul > li").count() == 2
