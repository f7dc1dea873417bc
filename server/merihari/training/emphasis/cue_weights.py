"""How much each cue counts.

Each lies between the weight that fits the training authors' bold and one set by reading highlights as an editor would.
Authors bold buttons, figures and product names, which editors turn down, so those keep the editor's weight.
"""

import numpy as np
from numpy.typing import NDArray

from merihari.emphasis.cues import Cue

# Added to the log odds of a term, and of a clause.
_WEIGHTS = {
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


def cue_weights() -> NDArray[np.float32]:
    return np.array([_WEIGHTS.get(cue, (0, 0)) for cue in Cue], np.float32)
