"""Every request gets an answer, whatever it holds and whenever it comes."""

import json
import subprocess
import sys
from contextlib import contextmanager

from lsp.harness import PATIENCE, SERVE
from lsp.texts import MISORDERED

URI = "untitled:draft"


class Wire:
    def __init__(self, server):
        self.server, self.number = server, 0

    def tell(self, method, params, **more):
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def read(self):
        headers = dict(line.strip().split(b": ") for line in iter(self.server.stdout.readline, b"\r\n"))
        return json.loads(self.server.stdout.read(int(headers[b"Content-Length"])))

    def ask(self, method, params):
        self.number += 1
        self.tell(method, params, id=self.number)
        return next(each for each in iter(self.read, None) if each.get("id") == self.number and "method" not in each)


@contextmanager
def wired():
    with subprocess.Popen(SERVE, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield Wire(server)
        server.kill()


def test_requests_out_of_turn_get_the_protocols_errors():
    hover = {"textDocument": {"uri": URI}, "position": {"line": 0, "character": 0}}
    with wired() as wire:
        assert wire.ask("textDocument/hover", hover)["error"]["code"] == -32002
        unknown = {"capabilities": {"textDocument": {"hover": {"contentFormat": ["braille"]}}}, "trace": "loud"}
        assert "capabilities" in wire.ask("initialize", unknown)["result"]
        assert wire.ask("textDocument/hover", {"position": "here"})["error"]["code"] == -32602
        assert wire.ask("no/such", {})["error"]["code"] == -32601
        assert wire.ask("shutdown", None)["result"] is None
        assert wire.ask("textDocument/hover", hover)["error"]["code"] == -32600
        wire.tell("exit", None)
        assert wire.server.wait(PATIENCE) == 0


def test_another_tools_malformed_diagnostic_does_not_hide_our_actions():
    with wired() as wire:
        wire.ask("initialize", {"capabilities": {"workspace": {"applyEdit": True}}})
        wire.tell("initialized", {})
        item = {"uri": URI, "languageId": "markdown", "version": 1, "text": MISORDERED}
        wire.tell("textDocument/didOpen", {"textDocument": item})
        published = next(each for each in iter(wire.read, None) if "publishDiagnostics" in each.get("method", ""))
        place, odd = published["params"]["diagnostics"][0]["range"], {"range": None, "severity": 99}
        params = {"textDocument": {"uri": URI}, "range": place, "context": {"diagnostics": [odd]}}
        assert "Swap" in wire.ask("textDocument/codeAction", params)["result"][0]["title"]


def test_the_server_leaves_when_its_editor_has_gone():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent, wired() as wire:
        wire.ask("initialize", {"capabilities": {}, "processId": parent.pid})
        parent.communicate(b"\n")
        assert wire.server.wait(PATIENCE) == 1
