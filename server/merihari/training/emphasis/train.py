"""The whole emphasis model, from documents to arrays."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from operator import call
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.crf import IdfTable
from merihari.emphasis.cues import Cue
from merihari.emphasis.model import EmphasisModel
from merihari.emphasis.scorer import Scorer
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.training.corpus import Sample
from merihari.training.emphasis.amounts import calibrate
from merihari.training.emphasis.crf import train_crf
from merihari.training.emphasis.examples import USUAL_SHARE, Example, examples_of, using_bold, with_bold
from merihari.training.emphasis.metrics import judge
from merihari.training.emphasis.teacher_labels import LabelledWords, TeacherLabels, texts_to_label
from merihari.training.progress import parallel
from merihari.workspace import model_files

_FEWEST_SPANS = 30
# Both chosen on held-out authors.
_CRF_WEIGHT = 0.05
_TERM_SHIFT = 0.5

# Added to the log odds of a term, and of a clause. Each lies between the weight that fits the training authors' bold
# and one set by reading highlights as an editor would. Authors bold buttons, figures and product names, which editors
# turn down, so those keep the editor's weight.
_CUE_WEIGHTS = {
    Cue.ASIDE: (-0.7, -0.4),
    Cue.DEFINED: (0.7, 0.1),
    Cue.NAMED: (0.1, -0.1),
    Cue.QUOTED: (-0.6, -0.1),
    Cue.CONTROL: (-1.5, -0.2),
    Cue.QUANTITY: (-3.0, 0),
    Cue.ORDINARY: (-0.4, 0),
    Cue.PASSING: (-0.7, 0),
    Cue.NAME: (-0.4, -0.1),
    Cue.LATIN: (-0.2, 0),
    Cue.LISTED: (0.1, 0.1),
    Cue.ANSWER: (0.4, 0),
    Cue.POINT: (0.4, 1.6),
    Cue.SUMMARY: (0.3, 0.7),
    Cue.URGED: (0.1, 0.5),
    Cue.CONTRAST: (-0.2, 0.1),
    Cue.STRESSED: (0.1, 0.1),
    Cue.SPEECH: (-0.3, -0.2),
    Cue.STORY: (-0.3, -0.3),
    Cue.DIGRESSION: (-0.4, -0.3),
    Cue.PROCEDURE: (-0.2, -0.4),
    Cue.QUESTION: (-0.4, -0.2),
}


def train_emphasis(
    samples: Sequence[Sample],
    dev_samples: Sequence[Sample],
    seed: int,
    teacher: Path | None,
    say: Callable[[str], None],
) -> Arrays:
    """The arrays of a model. `teacher` is the file of the teacher's labels; it is made if it does not exist."""
    examples, dev = examples_of(samples), examples_of(dev_samples)
    bolded = using_bold(examples)
    if (spans := sum(len(example.spans()) for example in bolded)) < _FEWEST_SPANS:
        too_few = _("found {count} bold spans in documents that are {share:.0%} bold or more; the model needs {fewest}")
        raise MerihariError(too_few.format(count=spans, share=USUAL_SHARE[0], fewest=_FEWEST_SPANS))
    labels = _teacher_labels(examples, seed, teacher) if teacher else None
    idf = IdfTable.count(example.table for example in examples)
    if find_spec("torch"):
        if not labels:
            say(_("No teacher was named, so the emphasis network learns from the authors' bold alone."))
        labelled = labels.applied_to(examples) if labels else None
        network_job: tuple[Any, ...] = (_network, with_bold(examples), labelled, seed)
    else:
        say(_("torch is not installed: the emphasis CRF is rebuilt, and the shipped network is kept."))
        network_job = (model_files.load, model_files.locate("emphasis", None), dict)
    network, crf = parallel(call, [network_job, (train_crf, bolded, idf, seed)], _("Emphasis network and CRF"))
    arrays: dict[str, NDArray[Any]] = network | crf
    arrays["cue_weights"] = np.array([_CUE_WEIGHTS.get(cue, (0, 0)) for cue in Cue], np.float32)
    dev_bolded = using_bold(dev)
    arrays["amounts"] = calibrate(Scorer(arrays), dev_bolded or dev or bolded)
    if dev_bolded:
        f, share, precision = judge(EmphasisModel(arrays), dev_bolded)
        figures = _("Emphasis on dev: F {f:.3f}; {share:.1%} of the prose highlighted, at precision {precision:.3f}")
        say(figures.format(f=f, share=share, precision=precision))
    return arrays


def _teacher_labels(examples: Sequence[Example], seed: int, path: Path) -> TeacherLabels:
    needed = ["torch"] if path.exists() else ["torch", "transformers"]
    if not all(map(find_spec, needed)):
        raise MerihariError(_("the teacher needs torch and transformers: install the `teacher` extra"))
    if not path.exists():
        from merihari.training.emphasis.teacher import Encoder, teach

        texts = texts_to_label(examples)
        path.parent.mkdir(parents=True, exist_ok=True)
        teach(texts, Encoder().encodings(texts), seed).save(path)
    return TeacherLabels.load(path)


def _network(examples: Sequence[Example], labelled: LabelledWords | None, seed: int) -> dict[str, NDArray[Any]]:
    from merihari.training.emphasis.network import train_network

    arrays, head = train_network(examples, labelled, seed)
    head = head * (1 - _CRF_WEIGHT)
    return {
        **arrays,
        "output": np.vstack([head[:-1], [_CRF_WEIGHT] * 2, head[-1] + [_TERM_SHIFT, 0]]).astype(np.float32),
        "favourite_words": np.zeros(0, np.uint32),
        "favourite_weights": np.zeros((0, 2), np.float32),
    }
