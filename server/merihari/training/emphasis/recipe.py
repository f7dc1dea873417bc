"""The whole emphasis model, from documents to arrays."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from operator import call, or_
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.model import EmphasisModel
from merihari.emphasis.paper_features import IdfTable
from merihari.emphasis.scorer import Scorer
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.training.corpus import Sample
from merihari.training.emphasis.amounts import calibrate
from merihari.training.emphasis.crf import train_crf
from merihari.training.emphasis.cue_weights import cue_weights
from merihari.training.emphasis.examples import USUAL_SHARE, Example, examples_of, using_bold, with_bold
from merihari.training.emphasis.lesson import Lesson, Teaching, set_texts
from merihari.training.emphasis.metrics import judge
from merihari.training.progress import parallel
from merihari.workspace import model_files

_FEWEST_SPANS = 30
# Both chosen on held-out authors.
_CRF_WEIGHT = 0.05
_TERM_SHIFT = 0.5


def train(
    samples: Sequence[Sample],
    dev_samples: Sequence[Sample],
    seed: int,
    teacher: Path | None,
    say: Callable[[str], None],
) -> Arrays:
    examples, dev = examples_of(samples), examples_of(dev_samples)
    bolded = using_bold(examples)
    if (spans := sum(len(example.spans()) for example in bolded)) < _FEWEST_SPANS:
        too_few = _("found {count} bold spans in documents that are {share:.0%} bold or more; the model needs {fewest}")
        raise MerihariError(too_few.format(count=spans, share=USUAL_SHARE[0], fewest=_FEWEST_SPANS))
    if teacher and not all(map(find_spec, ["torch"] if teacher.exists() else ["torch", "transformers"])):
        raise MerihariError(_("the teacher needs torch and transformers: install the `teacher` extra"))
    lesson = _lesson(examples, seed, teacher) if teacher else None
    idf = IdfTable.count(example.table for example in examples)
    if find_spec("torch"):
        if not lesson:
            say(_("No teacher was named, so the emphasis network learns from the authors' bold alone."))
        network: tuple[Any, ...] = (_network, with_bold(examples), lesson and lesson.applied_to(examples), seed)
    else:
        say(_("torch is not installed: the emphasis CRF is rebuilt, and the shipped network is kept."))
        network = (model_files.load, model_files.locate("emphasis", None), dict)
    arrays: dict[str, NDArray[Any]] = or_(
        *parallel(call, [network, (train_crf, bolded, idf, seed)], _("Emphasis network and CRF"))
    )
    arrays["cue_weights"] = cue_weights()
    dev_bolded = using_bold(dev)
    arrays["amounts"] = calibrate(Scorer(arrays), dev_bolded or dev or bolded)
    if dev_bolded:
        f, share, precision = judge(EmphasisModel(arrays), dev_bolded)
        figures = _("Emphasis on dev: F {f:.3f}; {share:.1%} of the prose highlighted, at precision {precision:.3f}")
        say(figures.format(f=f, share=share, precision=precision))
    return arrays


def _lesson(examples: Sequence[Example], seed: int, path: Path) -> Lesson:
    if not path.exists():
        from merihari.training.emphasis.encoder import Encoder
        from merihari.training.emphasis.teacher import teach

        texts = set_texts(examples)
        path.parent.mkdir(parents=True, exist_ok=True)
        teach(texts, Encoder().meanings(texts), seed).save(path)
    return Lesson.load(path)


def _network(examples: Sequence[Example], teaching: Teaching | None, seed: int) -> dict[str, NDArray[Any]]:
    from merihari.training.emphasis.distil import train_network

    arrays, head = train_network(examples, teaching, seed)
    head = head * (1 - _CRF_WEIGHT)
    return {
        **arrays,
        "output": np.vstack([head[:-1], [_CRF_WEIGHT] * 2, head[-1] + [_TERM_SHIFT, 0]]).astype(np.float32),
        "favourite_words": np.zeros(0, np.uint32),
        "favourite_weights": np.zeros((0, 2), np.float32),
    }
