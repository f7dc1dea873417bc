"""What a paragraph does for the whole: it greets, announces the topic, sums up or signs off."""

from merihari.order.cues.lexicon import classes, pattern
from merihari.order.cues.marks import Mark, mark_of

_LABEL_LENGTH = 40
_STOPS = tuple("。！？!?」』…）)")
_SIGNOFF_SENTENCES = 3


def role_of(text: str, sentences: list[int]) -> Mark | None:
    if match := classes("head").match(text):
        return mark_of(match)
    first_end = sentences[1] if len(sentences) > 1 else len(text)
    if text.startswith(("「", "『")):
        return None
    opening = classes("opening").search(text, 0, first_end)
    if opening and opening.lastgroup == "greeting":
        return mark_of(opening)
    if (
        len(sentences) <= _SIGNOFF_SENTENCES
        and "」" not in text[sentences[-1] :]
        and (match := classes("closing").search(text, sentences[-1]))
    ):
        return mark_of(match)
    if opening:
        return mark_of(opening)
    if len(text) <= _LABEL_LENGTH and "。" not in text and not text.endswith(_STOPS):
        return Mark("address" if pattern("words", "address").search(text) else "label", 0, len(text))
    return None


def announcement_in(text: str, sentences: list[int]) -> Mark | None:
    """この記事では…紹介します is `announcement`; …を紹介します alone is `notice`."""
    for start, end in zip(sentences[:4], [*sentences[1:5], len(text)], strict=False):
        if verb := pattern("announcing", "verb").search(text, max(start, end - 30), end):
            subject = pattern("announcing", "subject").search(text, start, verb.start())
            return mark_of(subject, "announcement") if subject else mark_of(verb, "bare")
    return None


def only_greets(text: str, sentences: list[int]) -> bool:
    """Nothing after the greeting gives a connective something to lean on."""
    return all(
        classes("opening").search(text, start, end) or pattern("words", "self_introduction").match(text, start, end)
        for start, end in zip(sentences[1:], [*sentences[2:], len(text)], strict=False)
    )
