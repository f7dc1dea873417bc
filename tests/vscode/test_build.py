"""What the standalone package is built from, and the trial that its program must pass."""

import os
import re
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement

from vscode.code_server import CLIENT, INSTALLED, PATIENCE


def test_the_list_holds_exact_versions_alone_and_meets_every_dependency():
    lines = [line for line in (CLIENT / "scripts/requirements.txt").read_text().splitlines() if line[0] != "#"]
    pins = [re.fullmatch(r"([\w-]+)==([\w.]+)(?: ; .*)?", line).groups() for line in lines]
    project = tomllib.loads((CLIENT.parent / "pyproject.toml").read_text("utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        versions = [version for name, version in pins if name == needed.name]
        assert versions and all(map(needed.specifier.contains, versions)), f"{needed}: run `npm run pin`"


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("echo No module named lazy >&2; exit 1", "No module named lazy"),
        ('echo order.enabled = false > "$TMPDIR/merihari.toml"', "`serve` gave no finding"),
    ],
    ids=["dies", "finds nothing"],
)
def test_the_trial_fails_a_server_that(tmp_path, script, complaint):
    (program := tmp_path / "merihari").write_text(f'#!/bin/sh\n{script}\nexec {INSTALLED} "$@"\n')
    program.chmod(0o755)
    command = [sys.executable, CLIENT / "scripts/try_program.py", program]
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    trial = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=PATIENCE)
    assert trial.returncode == 1
    assert complaint in trial.stderr
