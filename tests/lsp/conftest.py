import pytest_asyncio

from lsp.harness import started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_editor(tmp_path_factory):
    async with started(tmp_path_factory.mktemp("workspace")) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="session")
async def editor(shared_editor, tmp_path):
    """One server for most tests, since starting one takes a second. Each test has a workspace folder of its own."""
    shared_editor.folder = tmp_path
    shared_editor.change_folders(added=[tmp_path])
    for seen in (shared_editor.client.messages, shared_editor.edits, shared_editor.refreshes):
        seen.clear()
    yield shared_editor
    for tab in list(shared_editor.tabs.values()):
        tab.close()
    shared_editor.change_folders(removed=[tmp_path])
