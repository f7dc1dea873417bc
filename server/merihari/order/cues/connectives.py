"""A connective with nothing before it to connect to."""

from collections.abc import Iterator

from merihari.order.cues.marks import Mark
from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene

_CAN_LEAD = frozenset({"body", "greeting", "thanks", "question", "invitation", "finish"})


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    mark = earlier.dependence
    if not mark or (earlier.pointers and mark == earlier.pointers[0].mark):
        return
    if later.part not in _CAN_LEAD or later.dependence:
        return
    cue = "cause" if mark.kind == "result" else "connective"
    if scene.opens == "document":
        # After a greeting, また may add more thanks.
        sure = (earlier.brief or mark.kind != "then") and not (scene.previous and earlier.part == "thanks")
        yield Clash(f"{cue}-first", mark, later.start, sure)
    elif scene.opens:
        if mark == earlier.link and mark.kind != "then":
            yield Clash(f"{cue}-first", mark, later.start, False)
    elif scene.previous and mark == earlier.link:
        yield from _adrift(scene, scene.previous, mark, earlier, later)


def _adrift(scene: Scene, previous: Paragraph, link: Mark, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    cue = "cause" if link.kind == "result" else "connective"
    if link.kind not in ("example", "proviso") and len(previous.sentences) == 1 and previous.announcement:
        yield Clash(cue, link, later.start, scene.short)
    if link.kind == "contrast" and _is_parallel(earlier, link, later) and not _is_parallel(earlier, link, previous):
        yield Clash(
            cue,
            link,
            later.start,
            scene.short and len(earlier.nouns & later.nouns) >= len(earlier.nouns & previous.nouns),
        )
    if link.kind in ("result", "contrast", "proviso") and not later.find("outlook", later.sentences[-1]):
        for need in _needs(link, earlier):
            if later.find(need, section="needs") and not previous.find(need, section="needs"):
                if scene.short or earlier.nouns & later.nouns:
                    yield Clash(cue, link, later.start, scene.short)
    if link.kind not in ("example", "reason", "then"):
        back = len(earlier.nouns & previous.nouns)
        if len(earlier.nouns & later.nouns) > back < len(previous.nouns & later.nouns):
            yield Clash(cue, link, later.start, False)


def _needs(link: Mark, paragraph: Paragraph) -> tuple[str, ...]:
    """The lexicon's lists of what this connective answers: そこで a trouble, その結果 an effort, ところが a hope."""
    merit = ("merit",) if paragraph.find("drawback", section="needs") else ()
    if link.kind == "proviso":
        return merit if paragraph.text.startswith(("ただ", "但し", "もっとも")) else ()
    if link.kind == "contrast":
        return ("trouble",) if paragraph.text.startswith("それでも") else ("hope", *merit)
    return ("effort", "trouble") if paragraph.find("outcome", 0, link.end) else ("trouble",)


def _is_parallel(paragraph: Paragraph, link: Mark, other: Paragraph) -> bool:
    """「一方、関西では」 is the counterpart of 「関東では」."""
    start = link.end + paragraph.text.startswith("、", link.end)
    return bool(
        paragraph.find("contrasting", 0, link.end) and paragraph.opens_with("case", start) and other.find("case")
    )
