"""The server leaves when the editor that started it has gone, even if something else still holds its input open."""

import os
import sys
import threading
import time

_POLL_SECONDS = 1


def leave_with(process_id: int) -> None:
    def watch() -> None:
        while _is_running(process_id):
            time.sleep(_POLL_SECONDS)
        os._exit(1)

    # From inside a container, the editor's process cannot be seen at all.
    if process_id > 0 and _is_running(process_id):
        threading.Thread(target=watch, daemon=True).start()


def _is_running(process_id: int) -> bool:
    try:
        if sys.platform == "win32":  # where `os.kill` would interrupt it
            import _winapi

            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, process_id)
            state = _winapi.WaitForSingleObject(handle, 0)
            _winapi.CloseHandle(handle)
            return state == _winapi.WAIT_TIMEOUT
        os.kill(process_id, 0)
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)
    return True
