"""The writer's words as a message quotes them: whole phrases, with … where some are left out."""

from merihari.discourse.lexicon import Phrase
from merihari.discourse.paragraph import Paragraph
from merihari.discourse.phrases import phrase_starts
from merihari.document.prose import Span
from merihari.messages import language

_SHORTEST, _LONGEST, _LONGEST_CLAUSE, _LONGEST_PHRASE = 10, 24, 36, 48  # characters
_NESTED = str.maketrans("「」", "『』")


def quote(paragraph: Paragraph, phrase: Phrase) -> tuple[str, Span]:
    """With the span that is quoted. A paragraph is known by how it opens, and a formula by how it ends."""
    text = paragraph.text
    start, end = phrase.start, phrase.start + max(len(paragraph.said(phrase).rstrip("、。")), 1)
    before = after = ""
    cuts = phrase_starts(paragraph.words, start, end) if end - start > _LONGEST else []
    # Whole clauses read better than whole phrases, if one fits.
    clauses = [cut for cut in cuts if text[cut - 1] == "、"]
    lengths = [end - cut if phrase.kind == "sentence" else cut - start for cut in clauses]
    if any(_SHORTEST <= length <= _LONGEST_CLAUSE for length in lengths):
        cuts = clauses
    if cuts and phrase.kind == "sentence":
        length = _best_length([end - cut for cut in (start, *cuts)])
        start, before = end - length, "…" if length < end - start else ""
    elif cuts or end - start > _LONGEST_PHRASE:
        ends = cuts or [cut for cut in paragraph.words.ends.tolist() if start < cut < end]
        length = _best_length([cut - start for cut in (*ends, end)])
        after = "…" if length < end - start else ""
        end = start + max(len(text[start : start + length].rstrip("、。 ")), 1)
    shown = paragraph.prose.written(start, end).strip()
    if shown.startswith("「") and "」" not in shown[:-1]:  # speech needs no brackets inside the message's own
        shown = shown[1:].removesuffix("」")
    if language() == "ja":
        shown = shown.translate(_NESTED)
    return f"{before}{shown}{after}", (start, end)


def _best_length(lengths: list[int]) -> int:
    """The longest that fits, unless that says too little and one a little longer would do."""
    fitting = max((length for length in lengths if length <= _LONGEST), default=0)
    longer = min((length for length in lengths if length > _LONGEST), default=fitting)
    return longer if not fitting or (fitting < _SHORTEST and longer <= _LONGEST_PHRASE) else fitting
