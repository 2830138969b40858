"""Which concepts a hypothesis may name, and which of them may share one."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from ideagraph_models.products import blocks
from ideagraph_models.slice import Floats, Ints, Mask, Slice

# The concepts with the most recent papers take part; the rest have too few links to be nominated.
MAX_ACTIVE = 6_000
# Cosines of two names' text vectors: over the first they never share a set, and over the second they share a fate.
NEAR_SYNONYMS = 0.6
SYNONYMS = 0.8
# A method whose narrower ones have this many times its papers is a family ("neural networks"), and too broad to try.
FAMILY = 4.5

Vectors = Callable[[list[str]], Floats]


class Eligible:
    """Everything here is by a concept's place in `active`, which always holds the `named` ones."""

    def __init__(self, slice_: Slice, vectors: Vectors | None, named: Sequence[int] = ()) -> None:
        active = np.union1d(slice_.busiest(MAX_ACTIVE), np.array(named, np.int64))
        units = vectors(slice_.names(active)) if vectors and len(active) else np.zeros((len(active), 1), np.float32)
        is_family = ((np.diff(slice_.papers_under.indptr) >= FAMILY * slice_.counts) & ~slice_.is_problem)[active]
        is_too_broad = is_family | (units @ units[is_family].T > SYNONYMS).any(axis=1)
        kept = np.flatnonzero(~is_too_broad | np.isin(active, named))

        self.active: Ints = active[kept]
        lineage = slice_.ancestors[self.active][:, self.active]
        self._units, self._lineage = units[kept], sparse.csr_array(lineage + lineage.T)
        self._is_problem = slice_.is_problem[self.active] & ~slice_.is_problem[self.active].all()

    def partners(self, rows: Ints, columns: Ints | slice = slice(None)) -> Mask:
        """For some concepts and others: it is not the same, a relative or near synonym, nor a second problem."""
        return ~(self._related(rows, columns) | np.outer(self._is_problem[rows], self._is_problem[columns]))

    @cached_property
    def related(self) -> sparse.csr_array:
        """Concepts by concepts: each with itself, its relatives and its near synonyms."""
        rows = blocks(len(self.active), len(self.active))
        return sparse.vstack([sparse.csr_array(self._related(some, slice(None))) for some in rows], format="csr")

    def _related(self, rows: Ints, columns: Ints | slice) -> Mask:
        found = self._units[rows] @ self._units[columns].T > NEAR_SYNONYMS
        found[self._lineage[rows][:, columns].nonzero()] = True
        return found
