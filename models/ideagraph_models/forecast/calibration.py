"""Turns scores into the chance of appearing within the horizon.

    log-odds = slope * score + level + log(exposure)

Exposure is the number of papers to come, relative to the recent ones: a corpus that doubles confirms
more. Slope and level are fitted, for each size, to what became of the best nominees of earlier years.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ideagraph_models.slice import DECAY, Floats, Mask, Slice
from ideagraph_models.years import last_complete_year

TOP = 2_000
LEAST_HITS = 20
_TREND_YEARS = 6
_GROWTH_LIMITS = np.log([0.9, 1.3])
# The share of past growth that is expected to last.
_DAMPING = 0.75
# A year with under this share of the last one's papers is a corpus's thin beginning, and says nothing of its growth.
_THIN = 1 / 3


@dataclass(frozen=True)
class Record:
    """The scores of one cut-off's nominees, and which appeared."""

    scores: Floats
    appeared: Mask
    exposure: float
    weight: float


def exposure(past: Slice, papers: float) -> float:
    return float(papers / past.weights(DECAY).sum())


def expected_papers(slice_: Slice, horizon: int) -> float:
    """In the years after the slice's last, if most of its recent complete years' growth goes on."""
    counts = slice_.per_year
    last = last_complete_year(counts)
    years = np.array([year for year in range(last - _TREND_YEARS + 1, last + 1) if counts[year] > _THIN * counts[last]])
    logs = np.log([counts[year] for year in years])
    growth = _DAMPING * np.clip(np.polyfit(years - last, logs, 1)[0], *_GROWTH_LIMITS) if len(years) > 1 else 0
    level = np.mean((logs - growth * (years - last))[-2:])  # two years, as some conferences meet in every other
    return float(np.exp(level + growth * (slice_.until - last + np.arange(1, horizon + 1))).sum())


def calibrate(records: Sequence[Record]) -> tuple[float, float] | None:
    """Slope and level, or None if too few nominees came true to tell."""
    from scipy.optimize import minimize  # slow to import, and only training needs it

    tops = [np.argsort(-record.scores, kind="stable")[:TOP] for record in records]
    rows = [
        np.broadcast_arrays(record.scores[top], record.appeared[top], np.log(record.exposure), record.weight)
        for record, top in zip(records, tops, strict=True)
    ]
    scores, appeared, offsets, weights = np.concatenate(rows, axis=1)
    if appeared.sum() < LEAST_HITS:
        return None

    def loss(line: Floats) -> float:
        logits = line[0] * scores + line[1] + offsets
        return float(weights @ (np.logaddexp(0, logits) - appeared * logits))

    slope, level = minimize(loss, [1.0, 0.0], bounds=[(0.05, None), (None, None)]).x.tolist()
    return slope, level


def chances(line: Sequence[float], scores: Floats, exposed: float) -> Floats:
    return np.asarray(expit(line[0] * scores + line[1] + np.log(exposed)), np.float32)
