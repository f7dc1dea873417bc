"""Real VS Code: code-server on loopback with one package installed, and Chromium to show it."""

import json
import os
import re
import shutil
import signal
import subprocess
import sysconfig
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import pytest

CLIENT = Path(__file__).parents[2] / "client-vscode"
VERSION = json.loads((CLIENT / "package.json").read_bytes())["version"]
INSTALLED = shutil.which("merihari", path=sysconfig.get_path("scripts"))
PATIENCE = int(os.environ.get("MERIHARI_PATIENCE", "120"))  # seconds; only a failing test waits this long

QUIET_SETTINGS = {
    "breadcrumbs.enabled": False,
    "chat.disableAIFeatures": True,
    "editor.autoClosingBrackets": "never",
    "editor.autoClosingQuotes": "never",
    "editor.cursorBlinking": "solid",
    "editor.minimap.enabled": False,
    "editor.occurrencesHighlight": "off",
    "editor.quickSuggestions": {"other": "off", "comments": "off", "strings": "off"},
    "editor.wordWrap": "on",
    "extensions.autoCheckUpdates": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "remote.autoForwardPorts": False,
    "security.workspace.trust.startupPrompt": "never",
    "workbench.colorTheme": "Light Modern",
    "workbench.editor.useModal": "off",
    "workbench.reduceMotion": "on",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
# Housekeeping between tests goes by key, since the command palette is the slowest thing that they use.
KEYBINDINGS = [
    {"key": "f6", "command": "workbench.action.revertAndCloseActiveEditor"},
    {"key": "f7", "command": "notifications.clearAll"},
    {"key": "f8", "command": "workbench.action.openSettingsJson"},
]


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def plain_package():
    return require(next(CLIENT.glob(f"merihari-{VERSION}.vsix"), None), "`npm run package` in client-vscode")


def standalone_package():
    found = next(CLIENT.glob(f"merihari-*-{VERSION}.vsix"), None)
    return require(found, "`npm run package:standalone` in client-vscode")


def eventually(read, holds=bool, wanted=""):
    """What `read` gives once `holds` is true of it."""
    deadline = time.monotonic() + PATIENCE
    while not holds(value := read()):
        assert time.monotonic() < deadline, f"still {value!r}{wanted}"
        time.sleep(0.1)
    return value


def becomes(read, expected):
    eventually(read, lambda value: value == expected, f", not {expected!r}")


def write_json(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), "utf-8")


@dataclass
class CodeServer:
    home: Path
    url: str = ""

    @property
    def bin(self):
        """First on VS Code's PATH, which holds no `merihari` until a test puts one here."""
        return self.home / "bin"

    @property
    def extension(self):
        return next((self.home / "extensions").glob("merihari.merihari-*"))

    @property
    def bundled(self):
        return self.extension / "server/merihari"

    def set_server_path(self, path):
        """A remote window, as this is, takes a machine's settings only from the remote side."""
        write_json(self.home / "data/Machine/settings.json", {"merihari.server.path": path})

    def servers(self):
        """The command line of each Merihari server started from under this home, by process id."""
        found = {}
        for file in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                words = os.fsdecode(file.read_bytes()).rstrip("\0").split("\0")
                if words[-1] == "serve" and Path(words[-2]).is_relative_to(self.home):
                    found[int(file.parent.name)] = Path(words[-2])
        return found


@contextmanager
def code_server(home, package, *flags, beside=()):
    """`beside` holds other extensions' packages."""
    program = Path(require(shutil.which("code-server"), "code-server on PATH")).resolve()
    host = CodeServer(home)
    write_json(home / "data/User/settings.json", QUIET_SETTINGS)
    write_json(home / "data/User/keybindings.json", KEYBINDINGS)
    host.set_server_path("")
    host.bin.mkdir()
    environment = {
        "HOME": str(home),
        "XDG_CACHE_HOME": str(home / "cache"),
        "PATH": os.pathsep.join([str(host.bin), str(program.parent), os.defpath]),
        "PYTHONPATH": os.environ.get("PYTHONPATH", ""),
        "LC_ALL": "C.UTF-8",
        "EXTENSIONS_GALLERY": "{}",
        "VSCODE_CLI": "1",  # keeps this PATH, instead of asking a login shell for one
    }
    command = [program, "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    installs = [word for each in (package, *beside) for word in ("--install-extension", each)]
    subprocess.run([*command, *installs], env=environment, check=True, timeout=5 * PATIENCE)
    command += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"]
    command += ["--disable-proxy", "--disable-getting-started-override", *flags]
    log = home / "code-server.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        host.url = eventually(lambda: re.search(r"listening on (http://127\S+)", log.read_text("utf-8")))[1]
        yield host
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
