"""Scorers that learn nothing."""

import numpy as np

from ideagraph_models.model import Scorer
from ideagraph_models.slice import Slice


def popularity(slice_: Slice) -> Scorer:
    """Papers per concept, halved for each year of age, multiplied over the members (as a sum of logarithms)."""
    logs = np.pad(np.log(slice_.popularity() + 1e-12), (0, 1))  # the last serves the padding
    return lambda sets: logs[sets].sum(axis=1)
