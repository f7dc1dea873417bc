"""Answers by their questions, where only their owner can read them. They quote the drafts."""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from merihari.llm.model import LanguageModel

_KEPT_SECONDS = 30 * 24 * 3600


class AnswerCache:
    """Without a usable folder it keeps nothing, and every question is asked."""

    def __init__(self, model: LanguageModel) -> None:
        self._model, self._folder = model, user_cache_path("merihari", appauthor=False) / "answers"

    def get(self, question: str) -> str | None:
        with suppress(OSError, ValueError):
            return self._path(question).read_text("utf-8", "surrogatepass")
        return None

    def keep(self, question: str, answer: str) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.chmod(0o700)
            self._path(question).touch(0o600)
            self._path(question).write_text(answer, "utf-8", "surrogatepass")

    def drop_old(self) -> None:
        with suppress(OSError):
            for path in self._folder.iterdir():
                if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                    path.unlink()

    def _path(self, question: str) -> Path:
        key = json.dumps([self._model.name, self._model.place, question])
        return self._folder / hashlib.sha256(key.encode()).hexdigest()
