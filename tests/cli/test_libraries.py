import sys

import pytest

from command_line import merihari, process


@pytest.mark.parametrize("arguments", [("train", "posts", "--out", "models"), ("evaluate", "emphasis", "posts")])
def test_without_crfsuite_training_says_what_to_install(arguments, monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn_crfsuite", None)
    result = merihari(*arguments)
    assert result.exit_code == 2
    assert "pip install sklearn-crfsuite" in result.stderr


def test_the_standalone_program_says_where_training_is(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    result = merihari("train", "posts", "--only", "order", "--out", "models")
    assert result.exit_code == 2
    assert "pip install ." in result.stderr


def test_learn_needs_nothing_that_the_standalone_program_leaves_out(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = {line.rpartition("|")[2].strip() for line in process("learn", "--help").stderr.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {"sklearn", "sklearn_crfsuite", "torch", "scipy.stats"}
