"""A new user's empty window."""

from playwright.sync_api import expect

import merihari
from vscode.code_server import becomes, eventually
from vscode.drafts import SAMPLE, phrases
from vscode.window import Window


def test_the_sample_opens_once_and_its_dismissals_need_no_folder_and_no_server_outlives_the_window(browser, host):
    others = host.servers()
    window = Window(browser, host)
    for _ in range(2):
        window.run("Merihari: Open Sample")
        expect(window.status).to_have_text("Merihari: 3")
    becomes(window.highlighted, phrases(SAMPLE))
    expect(window.page.locator(".tab")).to_have_count(1)
    window.photograph("sample")

    window.go_to(SAMPLE, SAMPLE.index("次に"))
    window.act("Keep this order")
    expect(window.status).to_have_text("Merihari: 2")
    start, end = merihari.analyze(SAMPLE).emphasis[0]
    window.go_to(SAMPLE, start + 1)
    window.act("Stop suggesting")
    eventually(window.highlighted, lambda text: not text.startswith(SAMPLE[start:end]))
    for label in ("次に", SAMPLE[start:end]):
        window.run("Merihari: Restore a Dismissed Suggestion…")
        window.choose(label, exact=False)
    expect(window.status).to_have_text("Merihari: 3")
    becomes(window.highlighted, phrases(SAMPLE))

    window.tidy()
    window.page.goto("about:blank")
    becomes(host.servers, others)
    window.page.close()
