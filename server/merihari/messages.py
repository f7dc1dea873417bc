"""Text for the writer, in both languages."""

from typing import Literal, NamedTuple

Language = Literal["ja", "en"]


class Message(NamedTuple):
    """Plain text. It may quote the document, so whatever shows it must escape it."""

    ja: str
    en: str

    def text(self, language: Language) -> str:
        return self.ja if language == "ja" else self.en


def language_of(locale: str | None) -> Language:
    return "ja" if (locale or "").lower().startswith("ja") else "en"
