"""The least editor that can time the server, so that little of what is measured is the client."""

import json
import os
import re
import resource
import subprocess
import sysconfig
from itertools import count
from pathlib import Path
from typing import Any, Self

MERIHARI = str(Path(sysconfig.get_path("scripts")) / "merihari")
MEMORY_CAP = 3 << 30
# An installed program has its bytecode. Without it, every run would time the compiler.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}

_CAPABILITIES = {"general": {"positionEncodings": ["utf-16"]}, "workspace": {"configuration": True}}


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


class Server:
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            [MERIHARI, "serve"], stdin=pipe, stdout=pipe, env=ENVIRONMENT, preexec_fn=cap_memory
        )
        self._ids = count(1)
        self._versions: dict[str, int] = {}
        self._judged: dict[str, int] = {}
        self.request("initialize", {"capabilities": _CAPABILITIES})
        self._send(method="initialized", params={})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.communicate()

    def open(self, uri: str, text: str) -> None:
        version = self._versions[uri] = self._versions.get(uri, 0) + 1
        item = {"uri": uri, "languageId": "markdown", "version": version, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": item})

    def edit(self, uri: str, line: int, start: int, end: int, text: str) -> None:
        self._versions[uri] += 1
        document = {"uri": uri, "version": self._versions[uri]}
        changes = [{"range": _range(line, start, end), "text": text}]
        self._send(method="textDocument/didChange", params={"textDocument": document, "contentChanges": changes})

    def tokens(self, uri: str) -> list[int]:
        return self.request("textDocument/semanticTokens/full", {"textDocument": {"uri": uri}})["data"]

    def tokens_around(self, uri: str, line: int) -> list[int]:
        """For a screen of fifty lines."""
        top = max(line - 25, 0)
        screen = {"start": {"line": top, "character": 0}, "end": {"line": top + 50, "character": 0}}
        params = {"textDocument": {"uri": uri}, "range": screen}
        return self.request("textDocument/semanticTokens/range", params)["data"]

    def close(self, uri: str) -> None:
        self._send(method="textDocument/didClose", params={"textDocument": {"uri": uri}})

    def has_diagnostics(self, uri: str) -> bool:
        return self._judged.get(uri) == self._versions[uri]

    def await_diagnostics(self, uri: str) -> None:
        while not self.has_diagnostics(uri):
            self._receive()

    def megabytes(self) -> float:
        """Its own memory, without the mapped dictionary."""
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.findall(r"RssAnon:\s*(\d+)", status)[0]) / 1024

    def request(self, method: str, params: object) -> Any:
        number = next(self._ids)
        self._send(id=number, method=method, params=params)
        while (message := self._receive()).get("id") != number:
            pass
        return message["result"]

    def _send(self, **message: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> dict[str, Any]:
        headers = dict(line.split(b": ") for line in iter(self._read_header, b""))
        message = json.loads(self._process.stdout.read(int(headers[b"Content-Length"])))
        match message.get("method"):
            case "workspace/configuration":
                self._send(id=message["id"], result=[None])
            case "textDocument/publishDiagnostics":
                self._judged[message["params"]["uri"]] = message["params"].get("version")
            case "window/showMessage":  # a failed analysis would pass for a fast one
                raise RuntimeError(message["params"]["message"])
        return message

    def _read_header(self) -> bytes:
        return self._process.stdout.readline().strip()


def _range(line: int, start: int, end: int) -> dict[str, Any]:
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
