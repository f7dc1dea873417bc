"""Libraries that only `train` and `evaluate` use, and that some installations lack."""

import sys
from importlib.util import find_spec

from merihari.errors import MerihariError
from merihari.messages import _


def require_training(*, crf: bool) -> None:
    """Say what to install before any work is done. Only the emphasis model has a CRF."""
    if getattr(sys, "frozen", False):
        raise MerihariError(
            _("the standalone program has no `train` or `evaluate`: run `pip install .` in Merihari's source")
        )
    if crf and not find_spec("sklearn_crfsuite"):
        raise MerihariError(
            _(
                "training the emphasis model needs CRFsuite: run `pip install sklearn-crfsuite`, "
                "which on Python 3.15 and later needs a C++ compiler"
            )
        )
