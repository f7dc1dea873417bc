"""A real Ollama server on loopback, with SmolLM2-135M-Instruct, which knows next to no Japanese."""

import asyncio
import os
import shutil
import socket
import subprocess
import time

import pytest

from command_line import WRONG, merihari, write
from extras import need
from llm_runs import book
from merihari.llm.chat import connect
from merihari.llm.model import CutShortError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    weights = os.environ.get("MERIHARI_TEST_SMOLLM2")
    need(shutil.which("ollama") and weights, "Ollama, or the model that MERIHARI_TEST_SMOLLM2 names,")
    home = tmp_path_factory.mktemp("ollama")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        host = f"127.0.0.1:{free.getsockname()[1]}"
    settings = {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(home), "OLLAMA_NO_CLOUD": "1", "HOME": str(home)}
    options = {"env": os.environ | settings | {"OLLAMA_CONTEXT_LENGTH": "2048"}, "cwd": home}
    # Left alone, it would ramble for minutes.
    write(home / "Modelfile", f'FROM {weights}\nPARAMETER temperature 0\nPARAMETER stop "\\n"\nPARAMETER stop "."\n')
    with subprocess.Popen(
        ["ollama", "serve"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options
    ) as server:
        try:
            for _ in range(100):
                if subprocess.run(["ollama", "list"], capture_output=True, **options).returncode == 0:
                    break
                time.sleep(0.2)
            subprocess.run(["ollama", "create", "smol"], capture_output=True, check=True, **options)
            yield f"http://{host}/v1"
        finally:
            server.terminate()


def test_it_answers(url):
    assert "Paris" in asyncio.run(connect("smol", url, None).ask("What is the capital of France?"))


def test_a_question_that_it_cuts_in_silence_is_noticed(url):
    with pytest.raises(CutShortError):
        asyncio.run(connect("smol", url, None).ask("".join(book(1, 20)) + "\nWhat is the capital of France?"))


@pytest.mark.parametrize(("model", "said"), [("smol", "could not put short sample"), ("gone", "no model named gone")])
def test_a_weak_or_missing_model_gives_one_line(url, model, said):
    result = merihari("check", "--llm", model, "--llm-url", url, write("tea.md", WRONG))
    assert result.exit_code == 2 and said in result.stderr.splitlines()[1]
    assert "1 finding. 1 error." in result.stdout
