"""Greetings, announcements, summaries and sign-offs in the wrong place."""

from collections.abc import Iterator

from merihari.order.cues.cue_words import CueWords
from merihari.order.cues.objection import Objection
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.reason import Reason
from merihari.order.cues.surroundings import Surroundings

GREETING = Reason(
    "greeting",
    "「{1}」は書き出しの言葉なので、「{0}」より先に置きます",
    "“{1}” opens a text, so it belongs before “{0}”",
    "later",
)
PARTICULARS = Reason("particulars", "「{0}」は「{1}」の後に置きます", "“{0}” belongs after “{1}”")
SIGN_OFF = Reason(
    "sign-off", "「{0}」は結びの言葉なので、「{1}」の後に置きます", "“{0}” closes the text, so it belongs after “{1}”"
)
SUMMARY = Reason(
    "summary", "「{0}」はまとめの言葉なので、「{1}」の後に置きます", "“{0}” sums up, so it belongs after “{1}”"
)
ANNOUNCEMENT = Reason(
    "announcement",
    "「{1}」は前置きなので、本題に入る前に置きます",
    "“{1}” announces the topic after the text has begun on it",
    "later",
)
LEAD_IN = Reason(
    "lead-in", "「{0}」は、紹介するコードや図表の直前に置きます", "“{0}” belongs directly before what it introduces"
)
POSTSCRIPT = Reason(
    "postscript", "「{0}」は補足なので、本文の後に置きます", "“{0}” adds a note, so it belongs after the text"
)

_OPENING_ORDER = {"address": 0, "salutation": 1, "greeting": 2, "convening": 2}
_SUMMARIES = frozenset({"summary", "recap", "conclusion"})
_ENDINGS = _SUMMARIES | {"signoff", "lesson", "retrospect", "finish", "invitation", "postscript"}
_MAY_FOLLOW_A_SUMMARY = frozenset({"result", "contrast", "proviso", "restatement", "then", "last", "pronoun", "shell"})


def objections(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    if around.opens:
        yield from _opening(around, earlier, later)
    if around.before_exhibit:
        yield from _lead_in(around, earlier, later)
    if earlier.role and (earlier.head or around.opens or around.closes):
        yield from _formulas(around, earlier.role, earlier, later)
    if earlier.part in _ENDINGS and around.closes:
        yield from _closing(around, earlier, later)


def _opening(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    first = around.opens == "document"
    if later.role and later.part in _OPENING_ORDER:
        # Thanks may come before a greeting, but not before 拝啓.
        may_lead = earlier.part == "label" or (earlier.part == "thanks" and later.part != "salutation")
        is_matter = not may_lead and (earlier.has_stop or earlier.part in _OPENING_ORDER)
        if is_matter and _OPENING_ORDER.get(earlier.part, 3) > _OPENING_ORDER[later.part]:
            yield Objection(GREETING, earlier.start, later.role, first and not _is_teaser(earlier, later))
    elif not first or earlier.part != "body" or not earlier.has_stop:
        return
    elif later.role and later.part == "thanks":
        if later.opens_with("occasion"):
            yield Objection(GREETING, earlier.start, later.role, around.short and not _is_teaser(earlier, later))
    elif later.announcement and not earlier.announcement:
        # Background may come first, but then the announcement takes up its words or points back at it.
        if later.dependence or later.points_back or earlier.find("hook"):
            return
        is_titled, instructs = earlier.nouns & around.title_nouns, earlier.find("instructing", 0, earlier.first_end)
        only_later_is_titled = bool(later.nouns & around.title_nouns and not is_titled)
        if only_later_is_titled or not earlier.nouns & later.nouns or instructs:
            sets_the_scene = earlier.find("past") or earlier.names or (is_titled and not instructs)
            sure = only_later_is_titled or not sets_the_scene
            yield Objection(ANNOUNCEMENT, earlier.start, later.announcement, around.short and sure)


def _is_teaser(paragraph: Paragraph, greeting: Paragraph) -> bool:
    """A blog or a speech may open on a question, a quotation or the writer's name, and greet after it."""
    if greeting.part in ("address", "salutation"):
        return False
    aside = paragraph.text.startswith(("（", "(", "「", "※")) or paragraph.text_is("self_introduction")
    return bool(aside or paragraph.question or (greeting.part == "convening" and paragraph.find("hook")))


def _formulas(around: Surroundings, role: CueWords, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    """敬具 ends a letter; 記 and 以上 enclose its particulars."""
    if role.kind == "valediction":
        ends_particulars = earlier.text.startswith("以上")
        unfinished = later.part in ("signoff", "salutation", "greeting") and not ends_particulars
        particulars = ends_particulars and (later.part == "notice" or (later.part == "item" and _in_notice(around)))
        is_matter = later.part in ("body", "invitation", "thanks") and later.has_stop
        if unfinished or particulars:
            yield Objection(SIGN_OFF, role, later.role or later.start, True)
        elif is_matter and around.closes and not later.find("afterword"):
            yield Objection(SIGN_OFF, role, later.start, around.short or not ends_particulars)
    elif role.kind == "notice":
        if later.part in ("valediction", "signoff") and not later.text.startswith("以上"):
            yield Objection(PARTICULARS, role, later.role or later.start, True)
        elif (pointer := later.find("pointing_down")) and not around.has_said("下記"):
            yield Objection(PARTICULARS, role, pointer, True)
    elif role.kind == "item" and not _in_notice(around):
        pointer = later.role if later.part == "notice" else later.find("pointing_down")
        if pointer and not (around.previous and around.previous.part == "item"):
            yield Objection(PARTICULARS, earlier.start, pointer, later.part == "notice" or around.short)


def _in_notice(around: Surroundings) -> bool:
    return any(paragraph.part == "notice" for paragraph in around.before())


def _closing(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    role = earlier.role
    if not role or not later.has_stop or later.part not in ("body", "question", "summary", "recap", "finish"):
        return
    last = around.closes == "document"
    # After a summary, また or 一方 brings a point that it should have covered. After a sign-off, an afterthought.
    adds = later.link and (later.link.kind == "addition" or later.opens_with("contrasting"))
    one_more_point = adds and ((earlier.part in _SUMMARIES and not earlier.signs_off) or earlier.find("ended"))
    if later.find("afterword", later.link.end if later.link and one_more_point else 0) and not later.steps:
        return
    if earlier.part == "signoff" or earlier.signs_off:
        # よろしく may also close one request among several, or a self-introduction.
        request = earlier.opens_with("requesting", earlier.sentences[-1])
        opening = around.opens and (not around.previous or earlier.opens_with("self_naming"))
        sure = not (request or opening) and (last or (earlier.brief and bool(earlier.signs_off or around.short)))
        yield Objection(SIGN_OFF, earlier.signs_off or role, later.start, sure)
    elif later.part != "body" or ((_follows_from_it(later) or earlier.find("proposing")) and not one_more_point):
        return
    elif earlier.part == "retrospect":
        if last and not around.opens and later.find("event") and not later.find("outlook"):
            yield Objection(SUMMARY, role, later.start, False)
    elif earlier.part == "lesson":
        if last and later.find("event") and not later.find("outlook") and not later.find("sequel"):
            yield Objection(SUMMARY, role, later.start, around.short and not around.opens)
    elif earlier.part == "finish":
        if last and later.find("instructing", 0, later.first_end) and not later.find("tip", 0, later.first_end):
            yield Objection(SIGN_OFF, role, later.start, around.short)
    elif earlier.part in ("summary", "recap") or (earlier.part == "conclusion" and not around.opens):
        is_a_point = one_more_point or later.steps or _is_summed_up(around, later, earlier) or not later.find("outlook")
        if is_a_point or (last and earlier.opens_with("wrapping_up")):
            yield Objection(SUMMARY, role, later.start, last and around.short)
    elif earlier.part != "conclusion":
        yield Objection(SIGN_OFF if earlier.part == "invitation" else POSTSCRIPT, role, later.start, False)


def _is_summed_up(around: Surroundings, paragraph: Paragraph, summary: Paragraph) -> bool:
    """The summary names something that nothing before it does, and this paragraph is about it."""
    known = around.title_nouns.union(*(earlier.nouns for earlier in around.before()))
    return bool(summary.nouns & paragraph.content(0, paragraph.first_end // 2) - known)


def _follows_from_it(paragraph: Paragraph) -> bool:
    return bool(paragraph.dependence and paragraph.dependence.kind in _MAY_FOLLOW_A_SUMMARY)


def _lead_in(around: Surroundings, earlier: Paragraph, later: Paragraph) -> Iterator[Objection]:
    """「次のように書きます。」 belongs directly before the code, list or picture that it introduces."""
    lead_in = earlier.find("leading_in", earlier.sentences[-1])
    if lead_in and later.part != "postscript" and not any(map(later.find, ("pointing_down", "leading_in", "showing"))):
        yield Objection(LEAD_IN, lead_in, later.start, False)
