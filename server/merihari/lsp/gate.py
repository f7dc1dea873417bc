"""Every request gets an answer: pygls gives none to one that it cannot parse, and knows no order of messages."""

import json
import logging
from enum import Enum
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError
from pygls.protocol import JsonRPCProtocol

log = logging.getLogger("merihari")


class Gate:
    def __init__(self, protocol: JsonRPCProtocol) -> None:
        self._protocol = protocol
        self._is_initialized = self._is_shut_down = False
        # The protocol says that a value which we do not know must not fail.
        for kind in filter(_is_enum, vars(types).values()):
            protocol._converter.register_structure_hook(kind, _member_or_value)

    def receive(self, body: str) -> None:
        try:
            message = json.loads(body)
        except (ValueError, RecursionError):
            self._refuse(None, JsonRpcException("not JSON", types.ErrorCodes.ParseError.value))
            return
        if not isinstance(message, dict):
            self._refuse(None, JsonRpcException("not a message", types.ErrorCodes.InvalidRequest.value))
            return
        method = message.get("method")
        try:
            if method is not None:
                self._admit(method)
            self._protocol.handle_message(self._structured(message))
        except Exception as error:
            log.warning("%s", error)
            if method is not None and "id" in message:
                self._refuse(message["id"], error if isinstance(error, JsonRpcException) else JsonRpcInternalError())
        else:
            self._is_initialized |= method == types.INITIALIZE
            self._is_shut_down |= method == types.SHUTDOWN

    def _refuse(self, number: object, error: JsonRpcException) -> None:
        self._protocol._send_data(
            {"jsonrpc": "2.0", "id": number, "error": {"code": error.code, "message": error.message}}
        )

    def _admit(self, method: object) -> None:
        if method == types.EXIT:
            return
        if self._is_shut_down or (self._is_initialized and method == types.INITIALIZE) or not isinstance(method, str):
            raise JsonRpcException(f"{method} is not valid now", types.ErrorCodes.InvalidRequest.value)
        if not self._is_initialized and method != types.INITIALIZE:
            raise JsonRpcException(f"{method} came before initialize", types.ErrorCodes.ServerNotInitialized.value)

    def _structured(self, message: dict[str, Any]) -> Any:
        try:
            if message.get("method") == types.TEXT_DOCUMENT_CODE_ACTION:
                # They are other tools' too, and may be malformed. Ours are known without them.
                message["params"]["context"]["diagnostics"] = []
            return self._protocol.structure_message({"jsonrpc": "2.0", **message})
        except Exception as error:
            raise JsonRpcException(
                f"cannot read {message.get('method')}", types.ErrorCodes.InvalidParams.value
            ) from error


def _is_enum(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Enum)


def _member_or_value(value: object, kind: type[Enum]) -> object:
    return next((member for member in kind if member.value == value), value)
