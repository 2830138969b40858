"""Figures for true sets ranked among false ones."""

import numpy as np

from ideagraph_models.slice import Floats


def ranks(true: Floats, false: Floats) -> Floats:
    """The rank of each true score among its row of false ones. A tie takes the mean of its best and worst rank."""
    above, level = (false > true[:, None]).sum(axis=1), (false == true[:, None]).sum(axis=1)
    return np.asarray(1 + above + level / 2, dtype=np.float32)


def hits(ranked: Floats, k: int) -> float:
    return float(100 * np.mean(ranked <= k))


def f1(true: Floats, false: Floats, threshold: float) -> float:
    """In percent, saying yes to every score over the threshold."""
    found, mistaken = np.sum(true > threshold), np.sum(false > threshold)
    return float(200 * found / (found + mistaken + true.size))


def best_threshold(true: Floats, false: Floats) -> float:
    candidates = [-np.inf, *np.quantile(true, np.linspace(0, 0.9, 46)).tolist()]
    return float(max(candidates, key=lambda threshold: f1(true, false, threshold)))
