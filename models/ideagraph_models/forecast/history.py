"""The matrices behind a slice's measures, for some of its concepts. Each is worked out when it is first needed.

Rows are the chosen concepts. They are only ever compared through the `core`, the slice's busiest
concepts, so a concept's measures do not depend on which others were chosen.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc
import torch
from scipy import sparse

from ideagraph_models.baselines import divide_columns
from ideagraph_models.eligibility import Vectors
from ideagraph_models.forecast.namesakes import namesakes
from ideagraph_models.graph import ConceptGraph
from ideagraph_models.slice import Floats, Ints, Slice, with_data

MAX_CORE = 10_000
# Links and venues fade more slowly here than in a slice's `links`, since a rare concept has few of them.
SLOW_DECAY = 0.8
_AUTHOR_DECAY = 0.7


def core_of(slice_: Slice) -> Ints:
    return slice_.busiest(MAX_CORE) if len(slice_.eligible) > 1 else np.flatnonzero(slice_.counts)[:MAX_CORE]


class History:
    def __init__(self, slice_: Slice, concepts: Ints, vectors: Vectors, cache: Path | None) -> None:
        self.slice, self._cache = slice_, cache
        self.core = core_of(slice_)
        self.concepts: Ints = np.union1d(concepts, self.core)
        self.core_rows = np.searchsorted(self.concepts, self.core)
        self.papers = slice_.papers_of[self.concepts]
        read = vectors(slice_.names(self.concepts))
        # Unit text vectors, less what all the field's names have in common.
        self.names: Floats = units(read - read[self.core_rows].mean(axis=0))

    def count(self, decay: float) -> Floats:
        return np.asarray(self.papers @ self.slice.weights(decay))

    @cached_property
    def company(self) -> sparse.csr_array:
        """By the core: the papers shared."""
        return self.slice.co_occurrence(SLOW_DECAY, self.concepts, self.core)

    @cached_property
    def neighbours(self) -> sparse.csr_array:
        """By the core: shares that sum to 1."""
        return shares(self.company)

    @cached_property
    def profile(self) -> sparse.csr_array:
        """By the core: unit rows, in which a hub counts for less."""
        totals = self.company.sum(axis=1)[self.core_rows]
        return sparse.csr_array(units(divide_columns(self.company.sqrt(), np.sqrt(np.sqrt(totals) + 1))))

    @cached_property
    def topics(self) -> Floats:
        return self.reduced(self.profile, 64)

    @cached_property
    def growth(self) -> Floats:
        """The logarithm of a concept's share of the latest papers over its share of earlier ones."""
        return self.trend(self.papers, 0.25, SLOW_DECAY)

    def trend(self, papers: sparse.csr_array, fast: float, slow: float) -> Floats:
        latest, earlier = self.slice.weights(fast), self.slice.weights(slow)
        return np.asarray(np.log((papers @ latest + 0.3) / (papers @ earlier * (latest.sum() / earlier.sum()) + 0.3)))

    @cached_property
    def namesakes(self) -> sparse.csr_array:
        """By the core: the few concepts with the nearest names, weighted by their nearness."""
        return namesakes(self.names, self.core_rows, self._cache)

    @cached_property
    def authors(self) -> sparse.csr_array:
        """By authors: their papers on the concept, each counting for less the more authors it has."""
        weights = self.slice.weights(_AUTHOR_DECAY) / np.sqrt(np.maximum(self.slice.authors.sum(axis=1), 1))
        return with_data(self.papers, weights[self.papers.indices]) @ self.slice.authors

    @cached_property
    def venues(self) -> sparse.csr_array:
        """By venues: unit rows."""
        venue = np.asarray(pc.rank(self.slice.papers["venue"], tiebreaker="dense"), np.int32) - 1
        placed = sparse.csr_array((self.slice.weights(SLOW_DECAY), (np.arange(len(venue)), venue)))
        return shares(self.papers @ placed).sqrt()

    def reduced(self, matrix: sparse.csr_array, width: int) -> Floats:
        """Unit rows in the core's leading singular vectors, by randomised subspace iteration (Halko et al. 2011)."""
        core = matrix[self.core_rows]
        turned = core.T.tocsr()
        basis = np.random.default_rng(0).standard_normal((core.shape[0], width + 8), np.float32)
        for _ in range(3):
            basis = torch.linalg.qr(torch.from_numpy(times(core, times(turned, basis)))).Q.numpy()
        right = times(turned, basis)
        values, turn = np.linalg.eigh((right.T @ right).astype(np.float64))
        kept = np.flatnonzero(values > 1e-4 * max(values[-1], 1e-9))[::-1][:width]
        scaled = np.pad(turn[:, kept] / np.sqrt(values[kept]), [(0, 0), (0, width - len(kept))]).astype(np.float32)
        return np.asarray(units(times(matrix, right @ scaled)))


def times(matrix: sparse.csr_array, vectors: Floats) -> Floats:
    """matrix @ vectors, several times as fast as by SciPy."""
    return ConceptGraph(matrix, "cpu").sums(torch.from_numpy(vectors).float()).numpy()


def shares(matrix: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(_scaled(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-12)))


def units(matrix: Any) -> Any:
    return _scaled(matrix, 1 / lengths(matrix))


def lengths(matrix: Any) -> Floats:
    return np.asarray(np.sqrt(np.maximum(squares(matrix), 1e-20)))


def squares(matrix: Any) -> Floats:
    """Each row's sum of squares."""
    return np.asarray((with_data(matrix, matrix.data**2) if sparse.issparse(matrix) else matrix**2).sum(axis=1))


def _scaled(matrix: Any, factors: Any) -> Any:
    if sparse.issparse(matrix):
        return with_data(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))
    return matrix * factors[:, None]
