import pytest

from chat_server import ChatServer


@pytest.fixture(autouse=True)
def in_an_empty_folder_in_english(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("MERIHARI_LLM_URL", "MERIHARI_LLM_KEY", "GITHUB_STEP_SUMMARY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server
