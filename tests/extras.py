"""Marks for tests that need an optional extra. CI installs them all, so nothing is skipped there."""

import os
from importlib.util import find_spec

import pytest

needs_torch = pytest.mark.skipif(not (find_spec("torch") or os.environ.get("CI")), reason="needs the train extra")


def need(is_there, what):
    if not is_there:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
