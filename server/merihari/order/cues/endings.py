"""The matter of a text going on after its sign-off, its summary or the end of its steps."""

from collections.abc import Iterator
from itertools import takewhile

from merihari.discourse.lexicon import Phrase
from merihari.discourse.paragraph import Paragraph
from merihari.messages import translatable
from merihari.order.cues.text import FAIR, NOTHING, POSSIBLE, SURE, Cue, Text
from merihari.order.violation import Violation

SIGN_OFF = Cue("sign-off", SURE, POSSIBLE, translatable("The text goes on after the sign-off “{earlier}”"), "earlier")
SUMMARY = Cue(
    "summary", SURE, POSSIBLE, translatable("“{earlier}” sums up, but another point follows with “{later}”"), "earlier"
)
EARLY_SUMMARY = Cue(
    "early-summary", FAIR, NOTHING, translatable("“{earlier}” sums up, but the text goes on with “{later}”"), "earlier"
)
FINISH = Cue("finish", SURE, POSSIBLE, translatable("The step “{later}” comes after “{earlier}”"))


def violations(text: Text, at: int, paragraph: Paragraph) -> Iterator[Violation]:
    if not (text.is_short or text.is_in_last_section(at)):
        return
    if paragraph.sign_off:
        yield from _after_a_sign_off(text, at, paragraph, paragraph.sign_off)
    elif finish := paragraph.find("finish"):
        yield from _after_the_finish(text, at, paragraph, finish)
    elif summary := paragraph.opens_with("summary") or paragraph.opens_with("wrap_up"):
        yield from _after_a_summary(text, at, paragraph, summary)


def _after_a_sign_off(text: Text, at: int, paragraph: Paragraph, sign_off: Phrase) -> Iterator[Violation]:
    after = text.after(at)
    if not text.is_in_last_section(at) or text.attached(at):
        return
    if sign_off.kind == "valediction":
        # Any other sign-off comes before 敬具, and only the particulars after 記 follow it.
        for later, other in after[:1]:
            if other.sign_off and other.sign_off.kind != "valediction":
                yield text.violation(SIGN_OFF, (at, sign_off), (later, other.opening))
                return
    elif any(other.sign_off and other.sign_off.kind != "valediction" for _at, other in after):
        return  # it closed one request among several
    matter = []
    for later, other in after:
        if other.find("postscript"):
            break
        if other.is_matter:
            matter.append((later, other))
    if any(not other.find("afterthought") for _at, other in matter):
        later, last = matter[-1]
        yield text.violation(SIGN_OFF, (at, sign_off), (later, last.opening))


def _after_the_finish(text: Text, at: int, paragraph: Paragraph, finish: Phrase) -> Iterator[Violation]:
    """「これで準備は完了です」 ends one stage, and another task may follow with its own まず."""
    if paragraph.find("stage") and "お疲れ" not in paragraph.text:
        return
    after = list(takewhile(lambda found: all(step.number != 1 for step in found[1].steps), text.after(at)))
    if text.opens(at):
        after = text.after(at)
    ends_this_task = any(step.phrase.kind == "last" for _at, other in after for step in other.steps)
    if not ends_this_task and any(other.find("finish") for _at, other in after):
        return
    if any(text.is_step(later) for later, _other in after):
        steps = [found for found in after if text.is_step(found[0]) or found[1].steps or text.attached(found[0])]
        later, step = steps[-1]
        yield text.violation(FINISH, (at, paragraph.sentence_with(finish)), (later, step.opening))


def _after_a_summary(text: Text, at: int, paragraph: Paragraph, summary: Phrase) -> Iterator[Violation]:
    matter = [(later, other) for later, other in text.after(at) if other.is_matter]
    if not matter or paragraph.steps or paragraph.find("proposal"):
        return
    may_follow = "outlook" if summary.kind == "summary" else "afterthought"
    points = [(later, other.leading_step) for later, other in matter if other.leading_step]
    if points and (points[0][1].phrase.kind == "other" or (points[0][1].number or 0) > 1):
        later, point = points[-1]
        yield text.violation(SUMMARY, (at, summary), (later, point.phrase))
    # A summary that opens its section is the conclusion first, or a recap before some last remarks.
    elif not text.before(at):
        return
    elif text.is_in_last_section(at) and all(_adds(other) or not other.find(may_follow) for _at, other in matter):
        later, last = matter[-1]
        yield text.violation(EARLY_SUMMARY, (at, summary), (later, last.opening))


def _adds(paragraph: Paragraph) -> bool:
    """It opens as one more point does, with また or 一方."""
    connective = paragraph.connective
    return bool(connective and (connective.kind == "addition" or "一方" in paragraph.said(connective)))
