"""Whether a paragraph is one of the steps that a reader follows."""

from merihari.order.cues.layout import Layout
from merihari.order.cues.lexicon import Signs

INSTRUCTION = Signs(r"""
    [をにで][^。]{0,50}(?<!てい|でい|あり|なり|でき|思い|わり|かり|いえ|言え|ざい|おり|たし|違い|起き|見え)(?<![らさかわま]れ)ます[。：:]
    (?:[てで]ください|ましょう|ておきます)[。：:]
""")
_OPTIONAL = Signs(r"""
    ^[^。]{0,60}(?:場合|とき[はに、]|時[はに、]|際[はに、]|もし|必要に応じ|必要で|好み|不要|たい|ても|ぜひ|みてください|次回|以[降後]|今後|注意|参照|参考|詳し)
    ^(?:なお|ちなみに|あとは|後は|ただし|ここで|この|これ)
""")


def is_step(layout: Layout, at: int) -> bool:
    """Not a tip, nor something to do only in some case."""
    paragraph = layout.prose[at]
    instruction = paragraph.shows(INSTRUCTION)
    if not instruction or paragraph.announcement:
        return False
    if paragraph.steps and paragraph.steps[0].leads:
        return True
    return (instruction.start < paragraph.first_end or layout.has_exhibit(at)) and not paragraph.shows(_OPTIONAL)
