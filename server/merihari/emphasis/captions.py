"""Which words are not part of any sentence: those of labels, captions, headlines and credits.

Authors bold labels, so the network rates them highly, but no editor would stress one.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from merihari.document.words import Tag
from merihari.emphasis import expressions
from merihari.emphasis.context import IN_COMPOUND, PREDICATE, Code, Flags, ProseRun

_LONGEST_CAPTION = 30  # characters


def outside_sentences(runs: Sequence[ProseRun]) -> Flags:
    """For each word. A sentence ends with 。, or else as speech does. A headline ends on a noun, or is curt."""
    tags = np.concatenate([run.words.tags for run in runs])
    firsts = np.cumsum([0, *np.concatenate([np.diff(run.words.sentences) for run in runs])])[:-1]
    last_words = np.maximum.reduceat(np.where(tags == Tag.SYMBOL, 0, np.arange(len(tags))), firsts)
    shapes = zip(
        IN_COMPOUND[tags[last_words]].tolist(),
        np.logical_or.reduceat(PREDICATE[tags], firsts).tolist(),
        np.logical_or.reduceat(tags == Tag.PARTICLE, firsts).tolist(),
        strict=True,
    )
    outside, base = np.zeros(len(tags), np.bool_), 0
    for run in runs:
        text, words = run.prose.text, run.words
        is_caption = run.is_footer or bool(expressions.CAPTION.search(text))
        is_prose = "。" in text or (run.codes[Code.BLOCK] == 1 and len(text) > _LONGEST_CAPTION)
        for first, end in pairwise(words.sentences.tolist()):
            sentence, (ends_on_noun, has_predicate, has_particle) = words.surface(first, end - 1), next(shapes)
            if "。" in sentence:
                is_sentence = has_predicate or has_particle
            else:
                is_spoken = is_prose and has_predicate and not ends_on_noun
                is_sentence = is_spoken or bool(expressions.POLITE_END.search(sentence))
            if is_caption or not is_sentence:
                outside[base + first : base + end] = True
            for label in expressions.LABEL.finditer(sentence):
                outside[slice(*base + words.starts.searchsorted(words.starts[first] + label.span()))] = True
        base += len(words)
    return outside
