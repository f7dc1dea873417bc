"""The whole emphasis model, from documents to arrays."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from operator import call
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from merihari.arrays import Arrays
from merihari.emphasis.crf import IdfTable
from merihari.emphasis.model import EmphasisModel
from merihari.emphasis.scorer import Scorer
from merihari.errors import MerihariError
from merihari.messages import _
from merihari.training.checkpoints import Checkpoints
from merihari.training.corpus import Sample
from merihari.training.emphasis.amounts import calibrate
from merihari.training.emphasis.crf import train_crf
from merihari.training.emphasis.editor_labels import read_labels
from merihari.training.emphasis.examples import USUAL_SHARE, Example, examples_of, using_bold, with_bold
from merihari.training.emphasis.metrics import judge
from merihari.training.emphasis.teacher_labels import LabelledWords, TeacherLabels, texts_to_label
from merihari.training.progress import parallel
from merihari.workspace import model_files

_FEWEST_SPANS = 30
# All chosen on held-out authors.
_EDITORS_SHARES = np.array([0.0, 0.4])  # of the log odds of a term, and of a clause. The rest is the authors'
_CRF_WEIGHT = 0.05
_TERM_SHIFT = 0.3


class EmphasisOptions(NamedTuple):
    seed: int
    labels: Path | None  # an editor's
    teacher: Path | None  # the file of the teacher's labels, which is made if it does not exist
    cache: Path | None


def train_emphasis(
    samples: Sequence[Sample],
    dev_samples: Sequence[Sample],
    options: EmphasisOptions,
    say: Callable[[str], None],
) -> Arrays:
    """The arrays of a model."""
    seed, editors = options.seed, read_labels(options.labels) if options.labels else []
    examples, dev = examples_of(samples, editors), examples_of(dev_samples, editors)
    if options.labels and not any(example.judged.any() for example in examples):
        raise MerihariError(_("{path}: labels none of these documents").format(path=options.labels))
    bolded = using_bold(examples)
    if (spans := sum(len(example.spans()) for example in bolded)) < _FEWEST_SPANS:
        too_few = _("found {count} bold spans in documents that are {share:.0%} bold or more; the model needs {fewest}")
        raise MerihariError(too_few.format(count=spans, share=USUAL_SHARE[0], fewest=_FEWEST_SPANS))
    labels = _teacher_labels(examples, options.teacher, options) if options.teacher else None
    idf = IdfTable.count(example.table for example in examples)
    if find_spec("torch"):
        if not labels:
            say(_("No teacher was named, so the emphasis network learns straight from the marked text."))
        labelled = labels.applied_to(examples) if labels else None
        bold = set(with_bold(examples))
        marked = [example for example in examples if example in bold or example.judged.any()]
        blend = _EDITORS_SHARES * any(example.judged.any() for example in examples)
        network_job: tuple[Any, ...] = (_network, [] if labels else marked, labelled, blend, seed)
    else:
        say(_("torch is not installed: the emphasis CRF is rebuilt, and the shipped network is kept."))
        network_job = (model_files.load, model_files.locate("emphasis", None), dict)
    network, crf = parallel(call, [network_job, (train_crf, bolded, idf, seed)], _("Emphasis network and CRF"))
    arrays: dict[str, NDArray[Any]] = network | crf
    dev_bolded = using_bold(dev)
    arrays["amounts"] = calibrate(Scorer(arrays), dev_bolded or dev or bolded)
    if dev_bolded:
        f, share, precision = judge(EmphasisModel(arrays), dev_bolded)
        figures = _("Emphasis on dev: F {f:.3f}; {share:.1%} of the prose highlighted, at precision {precision:.3f}")
        say(figures.format(f=f, share=share, precision=precision))
    return arrays


def _teacher_labels(examples: Sequence[Example], path: Path, options: EmphasisOptions) -> TeacherLabels:
    needed = ["torch"] if path.exists() else ["torch", "transformers"]
    if not all(map(find_spec, needed)):
        raise MerihariError(_("the teacher needs torch and transformers: install the `teacher` extra"))
    if not path.exists():
        from merihari.training.emphasis.encoder import encode
        from merihari.training.emphasis.teacher import teach

        texts = texts_to_label(examples)
        path.parent.mkdir(parents=True, exist_ok=True)
        checkpoints = Checkpoints(options.cache)
        teach(texts, encode(texts, checkpoints), options.seed, checkpoints).save(path)
    return TeacherLabels.load(path)


def _network(
    examples: Sequence[Example], labelled: LabelledWords | None, blend: NDArray[np.float64], seed: int
) -> dict[str, NDArray[Any]]:
    from merihari.training.emphasis.network import train_network

    arrays, by_judge = train_network(examples, labelled, seed)
    head = (by_judge[:, 0] * (1 - blend) + by_judge[:, 1] * blend) * (1 - _CRF_WEIGHT)
    return {
        **arrays,
        "output": np.vstack([head[:-1], [_CRF_WEIGHT] * 2, head[-1] + [_TERM_SHIFT, 0]]).astype(np.float32),
        "favourite_words": np.zeros(0, np.uint32),
        "favourite_weights": np.zeros((0, 2), np.float32),
    }
