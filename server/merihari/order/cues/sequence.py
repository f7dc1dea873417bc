"""Steps out of order."""

from collections.abc import Iterator

from merihari.order.cues.paragraph import Paragraph
from merihari.order.cues.scene import Clash, Scene


def clashes(scene: Scene, earlier: Paragraph, later: Paragraph) -> Iterator[Clash]:
    if not (earlier.steps and later.steps):
        return
    this, that = earlier.steps[0], later.steps[0]
    if not (this.leads and that.leads) or this.series != that.series:
        return
    begun = any(paragraph.steps for paragraph in scene.before())
    if this.number and that.number:
        if this.number == that.number + 1 and (that.number > 1 or not begun):
            yield Clash("ordinal", this.mark, that.mark)
    elif (that.number == 1 and not begun) or (this.mark.kind == "last" and that.mark.kind == "next"):
        yield Clash("sequence", this.mark, that.mark)
