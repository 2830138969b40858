"""Scorers that learn nothing."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ideagraph_models.model import Scorer
from ideagraph_models.products import Pairs
from ideagraph_models.sets import member_pairs
from ideagraph_models.slice import Floats, Ints, Slice, with_data

# What a missing link weighs, so that sets with one are still ordered by their other links.
NO_LINK = 1e-6


def popularity(slice_: Slice) -> Scorer:
    """Papers per concept, halved for each year of age, multiplied over the members (as a sum of logarithms)."""
    logs = np.pad(np.log(slice_.popularity() + 1e-12), (0, 1))  # the last serves the padding
    return lambda sets: logs[sets].sum(axis=1)


def adamic_adar(slice_: Slice) -> Scorer:
    """Common neighbours, each divided by the logarithm of its degree."""
    linked = slice_.links.sign()
    steps = divide_columns(linked, np.sqrt(np.log(np.maximum(np.diff(linked.indptr), 2))))
    return _over_pairs(lambda pairs: pairs.products(steps))


def walk(slice_: Slice) -> Scorer:
    """Two steps over recent links, each middle concept divided by its total weight."""
    steps = half_walk(slice_.links)
    return _over_pairs(lambda pairs: pairs.products(steps))


def harmonic(slice_: Slice) -> Scorer:
    """The harmonic mean of the members' recent links."""
    return _over_pairs(lambda pairs: pairs.cells(slice_.links))


def half_walk(links: sparse.csr_array, rows: Ints | None = None) -> sparse.csr_array:
    """The matrix whose product with its own transpose is the two-step walk, or some of its rows."""
    return divide_columns(links if rows is None else links[rows], np.sqrt(links.sum(axis=0)))


def divide_columns(matrix: sparse.csr_array, divisors: Floats) -> sparse.csr_array:
    return with_data(matrix, matrix.data / divisors[matrix.indices])


def _over_pairs(measure: Callable[[Pairs], Floats]) -> Scorer:
    """A set scores the harmonic mean of its pairs."""

    def score(sets: Ints) -> Floats:
        pairs, owner, pair = member_pairs(sets)
        inverse = 1 / (measure(Pairs(*pairs.T)).astype(np.float64) + NO_LINK)
        return np.asarray(np.bincount(owner) / np.bincount(owner, inverse[pair]), np.float32)

    return score
