"""Asking a chat-completions server, at the address that the writer gave and no other."""

import asyncio
import ipaddress
import json
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

from merihari.llm.model import PATIENCE, BrokenAnswerError, CutShortError, LanguageModel, UnusableModelError, one_line
from merihari.messages import _

if TYPE_CHECKING:
    from openai import APIStatusError

_CONNECT_SECONDS = 10
_LONGEST_ANSWER = 8192  # tokens, thinking included
# The library would add more from OPENAI_* variables, which are meant for another server.
_HEADERS = {"host", "accept", "accept-encoding", "content-type", "content-length", "user-agent", "authorization"}


def connect(name: str, url: str, key: str | None, patience: float = PATIENCE) -> LanguageModel:
    """Nothing is sent until it is asked."""
    server = _Server(name, url.strip(), (key or "").strip(), patience)
    return LanguageModel(one_line(name), server.place, server.ask)


class _Server:
    def __init__(self, name: str, url: str, key: str, patience: float) -> None:
        try:
            address = urlsplit(url)
            is_valid = address.scheme in ("http", "https") and bool(address.hostname) and address.port != 0
        except ValueError:
            is_valid = False
        if not (is_valid and url.isprintable()):
            raise UnusableModelError(_("the model's address must be a URL such as http://127.0.0.1:11434/v1"))
        if not (key.isascii() and key.isprintable()):
            raise UnusableModelError(_("the key holds a character that no key has; enter it again"))
        self._address = address._replace(path=address.path.rstrip("/").removesuffix("/chat/completions"))
        self._name, self._key, self._patience = name, key, patience
        self.place = f"{address.scheme}://{address.netloc.rpartition('@')[2]}{self._address.path}"
        self._limits = {"max_tokens": _LONGEST_ANSWER}

    async def ask(self, question: str) -> str:
        await asyncio.to_thread(import_module, "openai")  # it takes most of a second
        import openai

        try:
            async with asyncio.timeout(self._patience):
                return self._content(await self._post(question))
        except openai.APIStatusError as error:
            if self._limits and "max_tokens" in error.message:  # some models take no such limit, or not so high a one
                self._limits = {}
                return await self.ask(question)
            raise self._refusal(error) from None
        except TimeoutError:
            message = _("{model} at {place} gave no answer in {seconds:g} seconds (see --llm-timeout)")
            raise self._failure(message, seconds=self._patience) from None
        except openai.APIConnectionError as error:
            message = _("cannot reach {place}; check the address, and that its server is running ({detail})")
            raise self._failure(message, detail=self._quoted(str(error.__cause__ or "") or error.message)) from None

    async def _post(self, question: str) -> bytes:
        import openai

        connection = openai.DefaultAsyncHttpxClient(
            follow_redirects=False,  # the text would go somewhere that the writer did not name
            trust_env=not _is_loopback(self._address.hostname or ""),  # nor does it go by way of a proxy
            event_hooks={"request": [_keep_own_headers]},
        )
        async with openai.AsyncOpenAI(
            api_key=self._key or "none",
            base_url=self._address._replace(query="", fragment="").geturl(),
            default_query=dict(parse_qsl(self._address.query)),
            default_headers={"Authorization": f"Bearer {self._key or 'none'}"},
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            max_retries=0,
            http_client=connection,
        ) as client:
            body = {"model": self._name, "messages": [{"role": "user", "content": question}], **self._limits}
            return await client.post("/chat/completions", cast_to=bytes, body=body)

    def _content(self, body: bytes) -> str:
        try:
            reply = json.loads(body)
            choice, usage = reply["choices"][0], reply.get("usage") or {}
            said, is_unfinished = str(choice["message"]["content"] or ""), choice.get("finish_reason") == "length"
            read, written = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise self._failure(_("{place} did not answer as a chat-completions server does")) from None
        # Ollama cuts a long prompt in silence, and then counts the whole of its context as read.
        fills_the_context = read >= 2047 and read % 1024 in (0, 1023)
        if fills_the_context or (is_unfinished and 0 < written < _LONGEST_ANSWER // 2):
            raise CutShortError
        if is_unfinished:
            message = _("{model} ran on and never finished its answer; try again, or choose a model that thinks less")
            raise BrokenAnswerError(message.format(model=self._name))
        return said

    def _refusal(self, error: "APIStatusError") -> Exception:
        status = error.status_code
        detail = self._quoted(
            str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body)
        )
        if status == 413 or (status == 400 and "context" in detail.lower()):
            return CutShortError()
        if status in (401, 403):  # what it says may quote part of the key
            missing = _("{place} needs a key (outside VS Code, in MERIHARI_LLM_KEY)")
            return self._failure(_("{place} refused the key") if self._key else missing)
        if status == 404:
            message = _("{place} has no model named {model}, or the address lacks an ending such as /v1 ({detail})")
        elif status == 429:
            message = _("{place} is limiting the rate, or a quota is spent; try again later ({detail})")
        elif 300 <= status < 400:
            message = _("{place} redirects elsewhere, so nothing more was sent; give the new address itself")
        else:
            message = _("{place} answered with error {status} ({detail})")
        return self._failure(message, status=status, detail=detail)

    def _quoted(self, said: str) -> str:
        for secret in filter(None, (self._key, self._address.password, self._address.query)):
            said = said.replace(secret, "…")
        return one_line(said)

    def _failure(self, message: str, **blanks: object) -> UnusableModelError:
        return UnusableModelError(message.format(model=one_line(self._name), place=self.place, **blanks))


async def _keep_own_headers(request: Any) -> None:
    for name in set(request.headers) - _HEADERS:
        del request.headers[name]


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        address = ipaddress.ip_address(host)
        return address.is_loopback or address.is_unspecified
    return host.rpartition(".")[2] == "localhost"
