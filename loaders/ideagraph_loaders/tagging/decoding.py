"""From the probabilities of a window's spans to mentions that do not overlap."""

import numpy as np
import numpy.typing as npt

from ideagraph_loaders.tagging.labelled import Label
from ideagraph_loaders.tagging.windows import Window

Floats = npt.NDArray[np.float32]

THRESHOLD = 0.35


def decode(window: Window, probabilities: Floats, types: list[str], threshold: float = THRESHOLD) -> list[Label]:
    """Take the likeliest spans first. Column 0 of `probabilities` is "no mention"."""
    columns = np.ascontiguousarray(probabilities.T[1:])  # NumPy is slow to reduce short rows
    best = columns.max(axis=0)
    likely = np.flatnonzero(best > threshold)
    order = likely[np.argsort(-best[likely])]
    spans = window.first[order], window.last[order] + 1, columns[:, order].argmax(axis=0)
    taken = bytearray(len(window.words))
    labels = []
    for first, stop, kind in zip(*(values.tolist() for values in spans), strict=True):
        if 1 not in taken[first:stop]:
            taken[first:stop] = b"\1" * (stop - first)
            labels.append((window.starts[first], window.ends[stop - 1], types[kind]))
    return sorted(labels)
