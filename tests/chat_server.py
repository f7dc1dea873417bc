"""A scripted chat-completions server on loopback, and a stand-in for a capable model."""

import json
import re
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import permutations
from typing import NamedTuple

TITLE = "# 梅酒の仕込み"
STEPS = [
    "青梅が出回る六月に、毎年梅酒を仕込んでいます。",
    "梅は水で洗い、竹串でへたを一つずつ取り除きます。",
    "水気を拭いた梅と氷砂糖を、瓶に交互に重ねます。",
    "瓶の口まで焼酎を注いだら、蓋をして床下にしまいます。",
    "半年たつと琥珀色になり、飲みごろを迎えます。",
]
IN_ORDER = "\n\n".join([TITLE, *STEPS]) + "\n"
# Only the meaning shows it.
MISPLACED = "\n\n".join([TITLE, *(STEPS[at] for at in (0, 3, 1, 2, 4))]) + "\n"
REASON = "The jar is filled before it is closed"
PHRASE = "竹串でへた"

_TRIALS = tomllib.loads(files("merihari.llm").joinpath("trials.toml").read_text("utf-8"))["trial"]
_KNOWN = [[TITLE, *STEPS], *(trial["blocks"] for trial in _TRIALS)]


def units_in(question):
    """The number of each unit, by its first line."""
    return {text: int(number) for number, text in re.findall(r"^\[(\d+)\] (.*)", question, re.MULTILINE)}


def number_of(question, words):
    return next(number for text, number in units_in(question).items() if words in text)


def answer(question, **content):
    checks = re.findall(r"^\(check number: (\d+)\)", question, re.MULTILINE)
    return json.dumps({"moves": [], "remarks": [], "emphasis": [], "checks": checks} | content, ensure_ascii=False)


def is_trial(question):
    return any(trial["blocks"][0] in units_in(question) for trial in _TRIALS)


def capable(question):
    """It knows the right order of the trials and of the draft above, and finds nothing in any other."""
    units, moves = units_in(question), []
    for known in _KNOWN:
        right = [units[text] for text in known if text in units]
        for moved, after in permutations(right, 2) if right != sorted(right) else ():
            tried = [each for each in sorted(right) if each != moved]
            tried.insert(tried.index(after) + 1, moved)
            if tried == right and not moves:
                moves.append({"unit": moved, "after": after, "reason": REASON})
    emphasis = [{"unit": number, "quote": PHRASE} for text, number in units.items() if PHRASE in text]
    return answer(question, moves=moves, emphasis=emphasis)


class Reply(NamedTuple):
    """In place of an ordinary answer."""

    status: int
    body: object
    headers: tuple = ()


def completion(content, finish_reason="stop", **usage):
    choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": finish_reason}
    return Reply(200, {"object": "chat.completion", "choices": [choice], "usage": usage})


class Request(NamedTuple):
    question: str
    headers: dict  # by their names in lower case
    body: dict
    path: str


class ChatServer:
    """`model` takes a question about a draft and gives text or a `Reply`. `on_trial` does so for the trials.

    While `hold` is set, answers wait.
    """

    def __init__(self, model=capable, on_trial=capable):
        self.model, self.on_trial = model, on_trial
        self.requests, self.hold = [], threading.Event()
        self._closing = threading.Event()
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                headers = {name.lower(): value for name, value in self.headers.items()}
                status, content, extra = owner._reply(
                    Request(body["messages"][-1]["content"], headers, body, self.path)
                )
                self.send_response(status)
                for header in (("Content-Type", "application/json"), *extra):
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(content if isinstance(content, bytes) else json.dumps(content).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # a client that was cancelled has hung up
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def questions(self):
        """Those about drafts."""
        return [request.question for request in self.requests if not is_trial(request.question)]

    def _reply(self, request):
        self.requests.append(request)
        while self.hold.is_set() and not self._closing.wait(0.02):
            pass
        said = (self.on_trial if is_trial(request.question) else self.model)(request.question)
        return said if isinstance(said, Reply) else completion(said)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
