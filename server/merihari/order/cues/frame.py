"""Greetings, announcements, summaries and sign-offs in the wrong place."""

from collections.abc import Iterator

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene

_OPENING_ORDER = {"address": 0, "salutation": 1, "greeting": 2, "convening": 2}
_SUMMARIES = frozenset({"summary", "recap", "conclusion"})
_ENDINGS = _SUMMARIES | {"signoff", "lesson", "retrospect", "finish", "invitation", "postscript"}
_MAY_FOLLOW_A_SUMMARY = frozenset({"result", "contrast", "proviso", "restatement", "then", "last", "pronoun", "shell"})


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    if scene.opens:
        yield from _opening(scene, earlier, later)
    if earlier.role:
        yield from _formulas(scene, earlier.role, earlier, later)
    if earlier.part in _ENDINGS and scene.closes:
        yield from _closing(scene, earlier, later)


def _opening(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    first = scene.opens == "document"
    if later.role and later.part in _OPENING_ORDER:
        # Thanks may come before a greeting, but not before 拝啓.
        may_lead = earlier.part == "label" or (earlier.part == "thanks" and later.part != "salutation")
        is_matter = not may_lead and (earlier.has_stop or earlier.part in _OPENING_ORDER)
        if is_matter and _OPENING_ORDER.get(earlier.part, 3) > _OPENING_ORDER[later.part]:
            yield Clash("greeting", earlier.start, later.role, first and not _is_teaser(earlier, later))
    elif not first or earlier.part != "body" or not earlier.has_stop:
        return
    elif later.role and later.part == "thanks":
        if later.opens_with("occasion"):
            yield Clash("greeting", earlier.start, later.role, scene.short and not _is_teaser(earlier, later))
    elif later.announcement and not earlier.announcement:
        # Background may come first, but then the announcement takes up its words or points back at it.
        if later.dependence or later.points_back or earlier.find("hook"):
            return
        is_titled, instructs = earlier.nouns & scene.title_nouns, earlier.find("instructing", 0, earlier.first_end)
        only_later_is_titled = bool(later.nouns & scene.title_nouns and not is_titled)
        if only_later_is_titled or not earlier.nouns & later.nouns or instructs:
            sets_the_scene = earlier.find("past") or earlier.names or (is_titled and not instructs)
            sure = only_later_is_titled or not sets_the_scene
            yield Clash("announcement", earlier.start, later.announcement, scene.short and sure)


def _is_teaser(paragraph: Paragraph, greeting: Paragraph) -> bool:
    """A blog or a speech may open on a question, a quotation or the writer's name, and greet after it."""
    if greeting.part in ("address", "salutation"):
        return False
    aside = paragraph.text.startswith(("（", "(", "「", "※")) or paragraph.text_is("self_introduction")
    return bool(aside or paragraph.question or (greeting.part == "convening" and paragraph.find("hook")))


def _formulas(scene: Scene, role: Mark, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    """敬具 ends a letter; 記 and 以上 enclose its particulars."""
    if role.kind == "valediction":
        ends_particulars = earlier.text.startswith("以上")
        unfinished = later.part in ("signoff", "salutation", "greeting") and not ends_particulars
        particulars = ends_particulars and (later.part == "notice" or (later.part == "item" and _in_notice(scene)))
        is_matter = later.part in ("body", "invitation", "thanks") and later.has_stop
        if unfinished or particulars:
            yield Clash("sign-off", role, later.role or later.start, True)
        elif is_matter and scene.closes and not later.find("afterword"):
            yield Clash("sign-off", role, later.start, scene.short or not ends_particulars)
    elif role.kind == "notice":
        if later.part in ("valediction", "signoff") and not later.text.startswith("以上"):
            yield Clash("particulars", role, later.role or later.start, True)
        elif (pointer := later.find("pointing_down")) and not scene.has_said("下記"):
            yield Clash("particulars", role, pointer, True)
    elif role.kind == "item" and not _in_notice(scene):
        pointer = later.role if later.part == "notice" else later.find("pointing_down")
        if pointer and not (scene.previous and scene.previous.part == "item"):
            yield Clash("particulars", earlier.start, pointer, later.part == "notice" or scene.short)


def _in_notice(scene: Scene) -> bool:
    return any(paragraph.part == "notice" for paragraph in scene.before())


def _closing(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    role = earlier.role
    if not role or not later.has_stop or later.part not in ("body", "question", "summary", "recap", "finish"):
        return
    last = scene.closes == "document"
    # After a summary, また or 一方 brings a point that it should have covered. After a sign-off, an afterthought.
    adds = later.link and (later.link.kind == "addition" or later.opens_with("contrasting"))
    one_more_point = adds and ((earlier.part in _SUMMARIES and not earlier.signs_off) or earlier.find("ended"))
    if later.find("afterword", later.link.end if later.link and one_more_point else 0) and not later.steps:
        return
    if earlier.part == "signoff" or earlier.signs_off:
        # よろしく may also close one request among several, or a self-introduction.
        request = earlier.opens_with("requesting", earlier.sentences[-1])
        opening = scene.opens and (not scene.previous or earlier.opens_with("self_naming"))
        sure = not (request or opening) and (last or (earlier.brief and bool(earlier.signs_off or scene.short)))
        yield Clash("sign-off", earlier.signs_off or role, later.start, sure)
    elif later.part != "body" or (_follows_from_it(later) and not one_more_point):
        return
    elif earlier.part == "retrospect":
        if last and not scene.opens and later.find("event") and not later.find("outlook"):
            yield Clash("summary", role, later.start, False)
    elif earlier.part == "lesson":
        if last and later.find("event") and not later.find("outlook") and not later.find("sequel"):
            yield Clash("summary", role, later.start, scene.short and not scene.opens)
    elif earlier.part == "finish":
        if last and later.find("instructing", 0, later.first_end) and not later.find("tip", 0, later.first_end):
            yield Clash("sign-off", role, later.start, scene.short)
    elif earlier.part in ("summary", "recap") or (earlier.part == "conclusion" and not scene.opens):
        is_a_point = one_more_point or later.steps or _is_summed_up(scene, later, earlier) or not later.find("outlook")
        if is_a_point or (last and earlier.opens_with("wrapping_up")):
            yield Clash("summary", role, later.start, last and scene.short)
    elif earlier.part != "conclusion":
        yield Clash("sign-off" if earlier.part == "invitation" else "postscript", role, later.start, False)


def _is_summed_up(scene: Scene, paragraph: Paragraph, summary: Paragraph) -> bool:
    """The summary names something that nothing before it does, and this paragraph is about it."""
    known = scene.title_nouns.union(*(earlier.nouns for earlier in scene.before()))
    return bool(summary.nouns & paragraph.content(0, paragraph.first_end // 2) - known)


def _follows_from_it(paragraph: Paragraph) -> bool:
    return bool(paragraph.dependence and paragraph.dependence.kind in _MAY_FOLLOW_A_SUMMARY)


def lead_in_clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    """「次のように書きます。」 belongs directly before the code, list or picture that it introduces."""
    lead_in = earlier.find("leading_in", earlier.sentences[-1])
    if lead_in and later.part != "postscript" and not any(map(later.find, ("pointing_down", "leading_in", "showing"))):
        yield Clash("lead-in", lead_in, later.start, False)
