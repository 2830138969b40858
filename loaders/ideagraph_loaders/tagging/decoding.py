"""From the probabilities of a window's spans to mentions that do not overlap."""

import numpy as np
import numpy.typing as npt

from ideagraph_loaders.tagging.labelled import Label
from ideagraph_loaders.tagging.windows import Window

Floats = npt.NDArray[np.float32]

THRESHOLD = 0.35


def decode(window: Window, probabilities: Floats, types: list[str], threshold: float = THRESHOLD) -> list[Label]:
    """Take the likeliest spans first. Column 0 of `probabilities` is "no mention"."""
    best = probabilities[:, 1:].max(axis=1)
    likely = np.flatnonzero(best > threshold)
    taken = np.zeros(len(window.words), dtype=bool)
    labels = []
    for span in likely[np.argsort(-best[likely])]:
        first, last = window.first[span], window.last[span]
        if not taken[first : last + 1].any():
            taken[first : last + 1] = True
            labels.append((window.starts[first], window.ends[last], types[probabilities[span, 1:].argmax()]))
    return sorted(labels)
