"""Dot products between chosen rows of two matrices. Every measure of a pair of concepts is one of these."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from ideagraph_models.slice import Floats, Ints

# The most cells that are ever dense at once.
CELLS = 4_000_000
# Pairs that fill this share of the grid of their ends are cheaper to multiply out whole.
_GRID_SHARE = 0.1
# A dense product multiplies so many numbers in the time that a sparse one takes for one.
_DENSE_GAIN = 100
# So many cells stay in the processor's cache.
_CACHED = 250_000


def blocks(count: int, width: int) -> Iterator[Ints]:
    """Runs of row numbers, each few enough to hold densely at a width."""
    step = max(CELLS // max(width, 1), 1)
    return (np.arange(at, min(at + step, count)) for at in range(0, count, step))


def runs(costs: Ints, most: int) -> Iterator[slice]:
    """Runs of places, each of which costs about `most` in all."""
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // most, prepend=-1))
    return (slice(*ends) for ends in pairwise([*starts.tolist(), len(costs)]))


def dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix, dtype=np.float32)


def numbered(values: Ints) -> tuple[Ints, Ints]:
    """The distinct values, and each value's place among them: np.unique without its sort."""
    present = np.bincount(values.ravel()) > 0
    return np.flatnonzero(present), (np.cumsum(present) - 1)[values]


def crossed(left: Any, right: Any) -> Floats:
    """left @ right.T. A column of sparse matrices costs the square of its entries, so a hub's is multiplied densely."""
    if not sparse.issparse(left):
        return dense(left @ right.T)
    (rows, width), columns = left.shape, right.shape[0]
    work = np.bincount(left.indices, minlength=width) * np.bincount(right.indices, minlength=width)
    is_full = work > rows * columns / _DENSE_GAIN + rows + columns
    full, thin = np.flatnonzero(is_full), np.flatnonzero((work > 0) & ~is_full)
    found = dense(left[:, thin] @ right[:, thin].T)
    for some in blocks(len(full), (rows + columns) // 8):
        found += dense(left[:, full[some]]) @ dense(right[:, full[some]]).T
    return found


class Pairs:
    """Pairs of row numbers. Their layout is worked out once, and serves any number of matrices."""

    def __init__(self, first: Ints, second: Ints) -> None:
        self.first, self.second = first, second
        (self._rows, self._row), (self._columns, self._column) = numbered(first), numbered(second)
        self._is_grid = len(self._rows) * len(self._columns) <= min(len(first) / _GRID_SHARE, 4 * CELLS)

    def cells(self, matrix: sparse.csr_array) -> Floats:
        """matrix[first, second]"""
        if self._is_grid:  # as no pairs at all are, too
            return dense(matrix[self._rows][:, self._columns])[self._row, self._column]
        return dense(matrix[self.first, self.second])

    def products(self, left: Any, right: Any = None) -> Floats:
        """left[first] . right[second], for two dense or two sparse matrices. `right` defaults to `left`."""
        other = left if right is None else right
        if self._is_grid:
            return crossed(left[self._rows], other[self._columns])[self._row, self._column]
        if not sparse.issparse(left):
            parts = blocks(len(self.first), 16 * left.shape[1])
            return np.concatenate([np.einsum("ij,ij->i", left[self.first[at]], other[self.second[at]]) for at in parts])
        turned = np.diff(left.indptr)[self.first] < np.diff(other.indptr)[self.second]
        found = np.empty(len(turned), np.float32)
        found[~turned] = _long_by_short(left, self.first[~turned], other, self.second[~turned])
        found[turned] = _long_by_short(other, self.second[turned], left, self.first[turned])
        return found


def _long_by_short(long: sparse.csr_array, first: Ints, short: sparse.csr_array, second: Ints) -> Floats:
    """Looks the short rows' entries up in the long ones, spread out, so a hub costs no more than its partner."""
    order, found, width = np.argsort(first), np.zeros(len(first), np.float32), long.shape[1]
    step = max(_CACHED // width, 1)
    spread = np.zeros(step * width, np.float32)

    def places(entries: sparse.csr_array, row: Ints) -> Ints:
        return np.asarray(np.repeat(row % step * width, np.diff(entries.indptr)) + entries.indices)

    for part in (order[run] for run in runs(np.diff(short.indptr)[second[order]], 4 * _CACHED)):
        rows, row = numbered(first[part])
        ours, theirs = long[rows], short[second[part]]
        written, read = places(ours, np.arange(len(rows))), places(theirs, row)
        cuts = np.append(np.arange(0, len(rows), step), len(rows))
        bounds = np.column_stack([ours.indptr[cuts], theirs.indptr[np.searchsorted(row, cuts)]])
        for (start, since), (end, until) in pairwise(bounds.tolist()):
            spread[written[start:end]] = ours.data[start:end]
            theirs.data[since:until] *= spread[read[since:until]]
            spread[written[start:end]] = 0
        found[part] = theirs.sum(axis=1)
    return found
