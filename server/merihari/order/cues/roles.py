"""What a paragraph does for the whole: it greets, announces the topic, sums up or signs off."""

from merihari.document.words import Tag, Words
from merihari.order.cues.cue_words import CueWords, cue_words_of
from merihari.order.cues.lexicon import WordLists

_LABEL_LENGTH = 120
_NOMINAL = frozenset({Tag.NOUN, Tag.PROPER_NOUN, Tag.NUMBER, Tag.SUFFIX, Tag.ATOM})
_SIGNOFF_SENTENCES = 3


def role_of(lists: WordLists, words: Words, sentences: list[int]) -> CueWords | None:
    """For a paragraph that none of the lexicon's `head` lists fits."""
    text = words.text
    first_end = sentences[1] if len(sentences) > 1 else len(text)
    if text.startswith(("「", "『")):
        return None
    if len(sentences) > 1 and lists.pattern("words", "self_introduction").match(text, 0, first_end):
        first_end = sentences[2] if len(sentences) > 2 else len(text)
    opening = lists.search_classes("opening", text, 0, first_end)
    if opening and opening.lastgroup != "thanks":
        return cue_words_of(opening)
    if (
        len(sentences) <= _SIGNOFF_SENTENCES
        and "」" not in text[sentences[-1] :]
        and (match := lists.search_classes("closing", text, sentences[-1], len(text)))
    ):
        return cue_words_of(match)
    if len(sentences) <= _SIGNOFF_SENTENCES and (match := lists.search_classes("ending", text, 0, first_end)):
        return cue_words_of(match)
    if opening:
        return cue_words_of(opening)
    if len(text) > _LABEL_LENGTH or lists.pattern("words", "stop").search(text):
        return None
    if lists.pattern("words", "address").search(text):
        return CueWords("address", 0, len(text))
    # A sentence may lack its full stop, but a date, a subject line or a signature ends in a noun.
    tags = [tag for tag in words.tags.tolist() if tag != Tag.SYMBOL]
    return (
        CueWords("label", 0, len(text))
        if (tags and tags[-1] in _NOMINAL) or text.endswith(("について", "より"))
        else None
    )


def announcement_in(lists: WordLists, text: str, sentences: list[int]) -> CueWords | None:
    """この記事では…紹介します is `announcement` and points at its subject; …を紹介します alone is `bare`."""
    for start, end in zip(sentences[:4], [*sentences[1:5], len(text)], strict=False):
        verb = lists.pattern("announcing", "verb").search(text, max(start, end - 30), end)
        if verb and not lists.pattern("announcing", "deferred").search(text, start, end):
            subject = lists.pattern("announcing", "subject").search(text, start, verb.start())
            return cue_words_of(subject, "announcement") if subject else cue_words_of(verb, "bare")
    return None


def only_greets(lists: WordLists, text: str, sentences: list[int]) -> bool:
    """Nothing after the greeting gives a connective something to lean on."""
    return all(
        lists.search_classes("opening", text, start, end)
        or lists.pattern("words", "self_introduction").match(text, start, end)
        for start, end in zip(sentences[1:], [*sentences[2:], len(text)], strict=False)
    )
