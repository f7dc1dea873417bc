import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from command_line import ESSAY, FIRST, NEXT, RIGHT, WRONG, merihari, write
from merihari import analyze


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium")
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


def test_the_strip_points_up_where_a_paragraph_follows_firmly_and_leads_to_it(report):
    page = report(write("a.md", WRONG + "\n" + ESSAY))
    rises = "bars => bars.map(bar => parseFloat(getComputedStyle(bar, '::before').top) < bar.clientHeight / 2)"
    expected = [pair.margin <= 0 and not pair.flagged for pair in analyze(WRONG + "\n" + ESSAY).pairs]
    assert page.eval_on_selector_all(".strip a", rises) == expected
    page.click(".strip .flagged")
    assert page.inner_text(":target p") == FIRST


def test_the_document_is_shown_whole_with_its_highlights(report):
    page = report(write("a.md", ESSAY))
    assert page.inner_text(".manuscript").split() == ESSAY.removeprefix("# ").split()
    assert page.locator(".manuscript mark").all_inner_texts() == [ESSAY[a:b] for a, b in analyze(ESSAY).emphasis] != []
    assert report("--no-emphasis", "a.md").locator("mark").count() == 0


def test_a_list_keeps_its_numbers_and_its_code(report):
    page = report(
        write("a.md", "3. [道具](https://example.com)を入れます。\n\n   ```\n   brew tea\n   ```\n4. **注ぎ**ます。\n")
    )
    items = page.locator(".manuscript ul > *")
    assert [" ".join(text.split()) for text in items.all_inner_texts()] == [
        "道具を入れます。",
        "``` brew tea ```",
        "注ぎます。",
    ]
    assert (items.first.get_attribute("value"), page.inner_text("strong")) == ("3", "注ぎ")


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
        assert markup in page.inner_text(selector)


def test_nothing_overflows_a_phone(report):
    page = report(write(f"{'long' * 40}.md", f"{WRONG}\n```\n{'x' * 300}\n```\n" + f"\n{ESSAY}" * 30))
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
