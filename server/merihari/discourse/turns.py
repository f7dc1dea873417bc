"""How likely a writer is to start a new paragraph at each sentence of a long one."""

import numpy as np
from numpy.typing import NDArray

from merihari.document.words import Tag, Words
from merihari.patterns import lazy_regex

_NEARBY_WORDS = 120  # on each side of a boundary, whose nouns are compared

# How the sentence opens.
_OPENINGS = tuple(
    map(
        lazy_regex,
        (
            "ところで|さて|それはさておき|それはそうと|そういえば|閑話休題|余談|話(?:題)?[はがを]",
            "次に|つぎに|次は|続いて|つづいて|最後に|以上|では、|それでは|第[二三四2-4]|もう[一1ひ]|[二三2-4]つ[目め]",
            "一方|他方|なお、|ちなみに|こうした|このように|本[稿論研章節]|今回|これまで|近年|従来|我々|私[はが]",
            "[^、。]{0,6}(?:[0-9０-９元]年|時代|世紀)",
            "なぜなら|すなわち|つまり|そのため|すると|よって|したがって|従って|[こそ]の(?:場合|とき|時|結果|こと|ため|中)|[こそ]れ[はがをにら]|彼",
            "そして|しかも|しかし|だが|だから|たとえば|例えば|ただし|特に|もし|あるいは|逆に|同様|実際|前者|後者|もっとも|その|この|[（(]|と[、い言]",
        ),
    )
)
_LEANS_BACK = lazy_regex(
    "[^。]{0,30}?(?:[こそ][のれ]|同[^、。]{1,2}[はがをのに、])|[^。]*(?:から|ため|わけ|の)(?:だ|です|である)。"
)
_TOPIC = lazy_regex("[^、。]{1,25}?(?:は|について|として)、")

# A logistic regression on published paragraphs that were joined. `benchmarks/structure.py breaks --fit` prints them.
_WEIGHTS = np.array([2.3, 1.2, 0.7, 0.6, -1.2, -0.4, -0.3, 0.6, 2.5, -0.2, 0.5, -1.9, -1.2, 1.4])


def break_scores(words: Words) -> NDArray[np.float64]:
    """For each sentence but the first."""
    scores: NDArray[np.float64] = break_features(words) @ _WEIGHTS
    return scores


def break_features(words: Words) -> NDArray[np.float64]:
    text, edges = words.text, words.sentences.tolist()
    rows = []
    for earlier, word, later in zip(edges, edges[1:-1], edges[2:], strict=False):
        start = int(words.starts[word])
        opening = next((at for at, each in enumerate(_OPENINGS) if each.match(text, start)), None)
        rows.append(
            [
                *(at == opening for at in range(len(_OPENINGS))),
                bool(_LEANS_BACK.match(text, start)),
                bool(_TOPIC.match(text, start)),
                np.log(min(start, len(text) - start) / len(text)),
                earlier == 0,
                later == len(words),
                shared_nouns(words, word),
                _share(words, slice(earlier, word), slice(word, later)),
                _share(words, slice(word, later), slice(later, later + _NEARBY_WORDS)),
            ]
        )
    return np.array(rows, float).reshape(-1, len(_WEIGHTS))


def shared_nouns(words: Words, word: int) -> float:
    return _share(words, slice(max(word - _NEARBY_WORDS, 0), word), slice(word, word + _NEARBY_WORDS))


def _share(words: Words, *sides: slice) -> float:
    before, after = (set(words.keys[side][words.tags[side] <= Tag.PROPER_NOUN].tolist()) for side in sides)
    return len(before & after) / max(min(len(before), len(after)), 1)
