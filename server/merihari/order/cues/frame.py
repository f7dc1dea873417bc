"""Greetings, announcements, summaries and sign-offs in the wrong place."""

from collections.abc import Iterator

from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene

_OPENING_ORDER = {"address": 0, "salutation": 1, "greeting": 2}
_ENDINGS = frozenset({"signoff", "summary", "recap", "finish", "invitation", "postscript"})
_MAY_FOLLOW_A_SUMMARY = frozenset({"result", "contrast", "proviso", "restatement", "then", "last", "pronoun", "shell"})


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    if scene.opens:
        yield from _opening(scene, earlier, later)
    if earlier.role or later.role:
        yield from _formulas(scene, earlier, later)
    if earlier.part in _ENDINGS and scene.closes:
        yield from _closing(scene, earlier, later)


def _opening(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    first = scene.opens == "document"
    if later.role and later.part in _OPENING_ORDER:
        if _OPENING_ORDER.get(earlier.part, 3) > _OPENING_ORDER[later.part] and earlier.part not in ("label", "thanks"):
            # A blog may open on a question, a quotation or a note, and greet after it.
            teaser = earlier.question or earlier.text.startswith(("（", "(", "「", "※"))
            informal = later.part == "greeting" and (teaser or earlier.text_is("self_introduction"))
            yield Clash("greeting", earlier.start, later.role, first and not informal)
    elif later.role and later.part == "thanks":
        if first and earlier.part == "body" and later.find("occasion", 0, later.first_end):
            yield Clash("greeting", earlier.start, later.role, scene.short and not earlier.text_is("self_introduction"))
    elif first and earlier.part == "body" and later.announcement and not earlier.announcement:
        # Background may come first, but then the announcement takes up its words or points back at it.
        apart = not (later.dependence or later.pointers_back or earlier.find("hook"))
        if apart and (not earlier.nouns & later.nouns or earlier.find("instructing", 0, earlier.first_end)):
            yield Clash("announcement", earlier.start, later.announcement, scene.short)


def _formulas(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    """敬具 ends a letter; 記 and 以上 enclose its particulars."""
    if earlier.role and earlier.part == "valediction":
        ends_particulars = earlier.text.startswith("以上")
        unfinished = later.part in ("signoff", "salutation", "greeting") and not ends_particulars
        particulars = ends_particulars and (later.part == "notice" or (later.part == "item" and _in_notice(scene)))
        if unfinished or particulars:
            yield Clash("sign-off", earlier.role, later.role or later.start, True)
        elif later.part == "body" and scene.closes and not later.find("afterword"):
            yield Clash("sign-off", earlier.role, later.start, scene.short or not ends_particulars)
    elif earlier.role and earlier.part == "notice":
        if later.part in ("valediction", "signoff") and not later.text.startswith("以上"):
            yield Clash("particulars", earlier.role, later.role or later.start, True)
        elif (pointer := later.find("pointing_down")) and not scene.has_said("下記"):
            yield Clash("particulars", earlier.role, pointer, True)
    elif earlier.part == "item" and not (scene.previous and scene.previous.part == "item") and not _in_notice(scene):
        if pointer := later.role if later.part == "notice" else later.find("pointing_down"):
            yield Clash("particulars", earlier.start, pointer, later.part == "notice" or scene.short)


def _in_notice(scene: Scene) -> bool:
    return any(paragraph.part == "notice" for paragraph in scene.before())


def _closing(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    role = earlier.role
    if not role or later.part not in ("body", "question", "summary", "recap", "finish"):
        return
    last = scene.closes == "document"
    if later.find("afterword") and not later.steps:
        return
    if earlier.part == "signoff" or earlier.signs_off:
        # 「ご確認をよろしくお願いします」 may close one request among several.
        alone = len(earlier.sentences) == 1 or earlier.part != "signoff" or not earlier.find("requesting")
        yield Clash("sign-off", earlier.signs_off or role, later.start, alone and (last or earlier.brief))
    elif later.part != "body" or (later.dependence and later.dependence.kind in _MAY_FOLLOW_A_SUMMARY):
        return
    elif earlier.part == "finish":
        if last and later.find("instructing", 0, later.first_end) and not later.find("tip", 0, later.first_end):
            yield Clash("sign-off", role, later.start, scene.short)
    elif earlier.part in ("summary", "recap"):
        if not later.find("outlook") or (last and earlier.opens_with("wrapping_up")):
            yield Clash("summary", role, later.start, last and scene.short)
    else:
        yield Clash("sign-off" if earlier.part == "invitation" else "postscript", role, later.start, False)
