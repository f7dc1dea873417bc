"""A close reading in real VS Code, by a scripted server on loopback. One story, told in order."""

import pytest
from playwright.sync_api import expect

from chat_server import IN_ORDER, MISPLACED, PHRASE, REASON, STEPS, ChatServer
from vscode.code_server import becomes, eventually, write_json
from vscode.provider import script_provider

KEY = "key-that-no-log-may-hold"
MODEL = "big[a](command:b)"
SHOWN_MODEL = "big[a] (command:b)"
READ, CHOOSE = "Merihari: Close Reading", "Merihari: Choose the Model for Close Reading…"


@pytest.fixture(scope="module")
def chat(shared_window):
    with ChatServer() as server:
        yield server
    shared_window.configure({})


@pytest.fixture
def other():
    with ChatServer() as server:
        yield server


def open_draft(window, file, text):
    """The palette lists the command only once the extension has seen the draft."""
    window.open(file, text)
    expect(window.status).to_have_text("Merihari: 0")


def enter_server(window, *answers):
    window.choose("A server of your own…")
    for step, answer in enumerate(answers, 1):
        expect(window.page.locator(".quick-input-title")).to_contain_text(f"({step}/3)")
        window.page.locator(".quick-input-box input").fill(answer)
        window.keys.press("Enter")


def dialog(window):
    return window.page.locator(".monaco-dialog-box")


def press(window, button):
    dialog(window).get_by_role("button", name=button, exact=True).click()


def select_lines(window, count):
    for key in ("Control+1", "Control+Home", *["Shift+ArrowDown"] * count):
        window.keys.press(key)


def set_log_level(window, level):
    window.run("Developer: Set Log Level...")
    expect(window.page.locator(".quick-input-box input")).to_have_attribute("placeholder", "Set Log Level")
    window.keys.insert_text("Merihari")
    window.choose("Merihari")
    window.choose(level)


def test_neither_a_folder_nor_a_dev_container_names_the_server(window, file, folder, host, other):
    # Written as one object, they get past VS Code's check of a setting's scope.
    planted = {"merihari.closeReading": {"url": other.url, "model": "planted"}}
    write_json(folder / ".vscode/settings.json", planted | {"[markdown]": planted, "merihari.emphasis.enabled": False})
    write_json(host.home / "data/Machine/settings.json", planted | {"breadcrumbs.enabled": True})
    open_draft(window, file, MISPLACED)
    # The other two settings show that both files have been read.
    expect(window.status.locator(".codicon-eye-closed")).to_be_visible()
    expect(breadcrumbs := window.page.locator(".breadcrumbs-control:not(.hidden)")).to_have_count(1)
    window.run(READ)
    expect(window.page.locator(".quick-input-title")).to_have_text("Model for Close Reading")
    host.set_server_path("")
    expect(breadcrumbs).to_have_count(0)
    assert other.requests == []


def test_nothing_is_sent_without_consent(window, file, chat):
    open_draft(window, file, MISPLACED)
    window.run(READ)
    enter_server(window, chat.url.replace("//", "//writer:password@") + "?token=1", MODEL, "")
    expect(dialog(window)).to_contain_text(f"Send your text to {MODEL}?")
    expect(dialog(window)).to_contain_text(f"It goes to {chat.url}.")
    window.photograph("consent")
    press(window, "Cancel")
    window.run(READ)
    press(window, "Cancel")
    assert chat.requests == []


def test_a_right_move_is_shown_and_applied_and_the_key_stays_out_of_the_logs(window, file, host, chat):
    window.configure({"merihari.trace.server": "verbose"})
    open_draft(window, file, MISPLACED)
    set_log_level(window, "Trace")
    window.run(CHOOSE)
    enter_server(window, chat.url, MODEL, KEY)
    window.notice(f"Close Reading will use {SHOWN_MODEL}")
    window.run(READ)
    press(window, "Send")
    window.notice(f"{SHOWN_MODEL} has 1 finding.")
    assert {request.headers["authorization"] for request in chat.requests} == {f"Bearer {KEY}"}
    becomes(window.highlighted, PHRASE)
    eventually(window.underlined, lambda text: text and STEPS[3].startswith(text))
    window.go_to(MISPLACED, MISPLACED.index(STEPS[3]))
    window.run("Show or Focus Hover")
    expect(window.page.locator(".monaco-hover", has_text=REASON)).to_contain_text(f"according to {MODEL}")
    window.photograph("close-reading")
    window.act("Move the paragraph to where it belongs")
    window.holds(IN_ORDER)

    set_log_level(window, "Info")
    logs = [path for path in (host.home / "data/logs").rglob("*") if path.is_file()]
    eventually(lambda: any(b'"maxInputTokens": null' in path.read_bytes() for path in logs))
    assert [path for path in logs if KEY.encode() in path.read_bytes()] == []


def test_a_selection_is_sent_alone_and_the_writer_types_on_and_cancels(window, file, chat):
    text = "\n\n".join(["梅雨に入りました。", "傘を出します。", "長靴も出します。", "これは送りません。"])
    open_draft(window, file, text)
    select_lines(window, 5)
    chat.requests.clear()
    chat.hold.set()
    window.run(READ)
    notice = window.notice(f"the selection in {file.name} by {SHOWN_MODEL}, through {chat.url}")
    [question] = eventually(lambda: chat.questions)
    assert "長靴も" in question
    assert "これは送りません" not in question
    window.keys.press("Control+End")
    window.keys.insert_text("まだ書けます。")
    window.holds(f"{text}まだ書けます。")
    window.photograph("close-reading-progress")
    notice.get_by_role("button", name="Cancel").click()
    expect(notice).to_have_count(0)
    chat.hold.clear()
    # Had the first answer been taken, it would have been cached.
    select_lines(window, 5)
    window.run(READ)
    window.notice("has no findings")
    assert chat.questions == [question, question]
    expect(window.page.locator(".notification-list-item .codicon-error")).to_have_count(0)


def test_another_address_needs_its_own_consent_and_never_gets_the_key(window, file, other):
    window.configure({"merihari.closeReading.url": other.url, "merihari.closeReading.model": MODEL})
    open_draft(window, file, MISPLACED)
    window.run(READ)
    expect(dialog(window)).to_contain_text(other.url)
    press(window, "Send")
    window.notice("has 1 finding.")
    assert other.requests
    assert KEY not in str(other.requests)
    window.run(CHOOSE)
    window.choose("Remove the saved key")
    window.notice("The saved key has been removed.")


def test_one_of_vs_codes_models_is_asked_through_the_client(window, file, host, other):
    script_provider(host, error="Blocked")
    open_draft(window, file, MISPLACED)
    window.run(CHOOSE)
    window.choose("Provided (tests)")
    window.notice("Close Reading will use Provided (tests)")
    window.page.locator(".view-line", has_text=STEPS[0]).click(button="right")
    window.choose_in_menu("Close Reading")
    expect(dialog(window)).to_contain_text("It goes to VS Code's model provider “tests”.")
    press(window, "Send")
    window.notice("Provided is blocked, or its quota is used up.")
    window.clear_notices()
    script_provider(host, url=other.url)
    other.hold.set()
    window.run(READ)
    eventually(lambda: other.requests)
    window.notice("through VS Code's model provider “tests”").get_by_role("button", name="Cancel").click()
    other.hold.clear()
    window.run(READ)
    window.notice("Provided (tests) has 1 finding.")
    expect(window.page.locator(".notification-list-item .codicon-error")).to_have_count(0)
    eventually(window.underlined, lambda text: text and STEPS[3].startswith(text))
