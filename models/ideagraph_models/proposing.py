"""Searches for the new sets of concepts that a scorer likes best.

Scoring every set is out of reach, so the graph nominates and the scorer decides. Pairs are
nominated by a two-step walk over recent links. Larger sets grow from strong pairs, one concept at a
time, by the harmonic mean of their links. Memory grows with one block of rows, never with all pairs.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

import numpy as np
from scipy import sparse

from ideagraph_models.model import Scorer
from ideagraph_models.slice import PROBLEM_TYPES, Floats, Ints, Mask, Slice

MIN_PAPERS = 3
MAX_SIZE = 8
MAX_TOP = 100_000
# The concepts with the most recent papers take part; the rest have too few links to be nominated.
MAX_ACTIVE = 6_000
_NOMINEES_PER_PROPOSAL = 5
_LEAST_NOMINEES = 3_000
_BLOCK = 512
_NO_LINK = 0.01
# Cosines of two names' text vectors: over the first they never share a set, and over the second they share a fate.
NEAR_SYNONYMS = 0.6
SYNONYMS = 0.8
# A method whose narrower ones have this many times its papers is a family ("neural networks"), and too broad to try.
FAMILY = 4.5

Vectors = Callable[[list[str]], Floats]


def propose(slice_: Slice, scorer: Scorer, size: int, top: int, vectors: Vectors | None = None) -> tuple[Ints, Floats]:
    """At most `top` new sets of `size` concepts, the best first, and their scores.

    With `vectors`, concepts whose names mean nearly the same never share a set.
    """
    search = _Search(slice_, max(_NOMINEES_PER_PROPOSAL * top, _LEAST_NOMINEES), vectors)
    sets = np.sort(search.active[search.pairs() if size == 2 else search.sets(size)], axis=1)
    if not len(sets):
        return sets, np.zeros(0, np.float32)
    scores = scorer(sets)
    best = np.lexsort((*sets.T[::-1], -scores))[:top]
    return sets[best], scores[best]


class _Search:
    """Works on the active concepts, by their place in `active`."""

    def __init__(self, slice_: Slice, nominees: int, vectors: Vectors | None) -> None:
        # A paper on BiLSTMs and CRFs has combined LSTMs and CRFs, so that pair is not offered as new.
        covered = sparse.csr_array(slice_.incidence @ slice_.ancestors).sign()
        is_problem = np.isin(np.asarray(slice_.concepts["type"]), PROBLEM_TYPES)
        eligible = np.flatnonzero(slice_.counts >= MIN_PAPERS)
        active = np.sort(eligible[np.argsort(-slice_.popularity()[eligible], kind="stable")[:MAX_ACTIVE]])
        likeness = _likeness(slice_.concepts["name"].take(active).to_pylist(), vectors)
        is_family = ((covered.sum(axis=0) >= FAMILY * slice_.counts) & ~is_problem)[active]
        kept = np.flatnonzero((likeness > SYNONYMS) @ is_family.astype(np.float32) == 0)

        self.active, self._nominees = active[kept], nominees
        self._links = slice_.links[self.active][:, self.active]
        self._covered = covered[:, self.active]
        lineage = slice_.ancestors[self.active][:, self.active]
        self._related = sparse.csr_array(lineage + lineage.T + likeness[kept][:, kept])
        self._is_problem = is_problem[self.active] & ~is_problem[self.active].all()

    def pairs(self) -> Ints:
        steps = sparse.diags_array(1 / np.maximum(self._links.sum(axis=1), 1e-9)) @ self._links
        known = sparse.csr_array(self._covered.T)
        found = []
        for rows in _blocks(len(self.active)):
            walks = (self._links[rows] @ steps).toarray()
            walks[(known[rows] @ self._covered).toarray() > 0] = 0
            walks[~self._may_join(rows[:, None]) | (rows[:, None] >= np.arange(len(self.active)))] = 0
            found.append(_best_cells(rows[:, None], walks, self._nominees))
        return _strongest(found, 2, self._nominees)

    def sets(self, size: int) -> Ints:
        upper = sparse.triu(self._links, format="coo")
        pairs = np.column_stack([upper.row, upper.col]).astype(np.int64)
        if not len(pairs):
            return np.zeros((0, size), np.int64)
        fit = (self._related[upper.row, upper.col] == 0) & (self._is_problem[pairs].sum(axis=1) < 2)
        sets = _strongest([(pairs[fit], upper.data[fit])], 2, self._nominees)
        for grown in range(3, size + 1):
            found = [self._grow(sets[rows], new_only=grown == size) for rows in _blocks(len(sets))]
            sets = _strongest(found, grown, self._nominees)
        return sets

    def _grow(self, bases: Ints, new_only: bool) -> tuple[Ints, Floats]:
        weights = [self._links[members].toarray() for members in bases.T]
        within = sum(1 / (self._links[a, b] + _NO_LINK) for a, b in combinations(bases.T, 2))
        strength = 1 / (np.reshape(within, (-1, 1)) + sum(1 / (weight + _NO_LINK) for weight in weights))
        strength[~self._may_join(bases) | (sum(weights) == 0)] = 0
        if new_only:
            papers_of = sparse.csr_array(self._covered.T)
            shared = papers_of[bases[:, 0]]
            for members in bases.T[1:]:
                shared = shared.multiply(papers_of[members])
            strength[(shared @ self._covered).toarray() > 0] = 0
        return _best_cells(bases, strength, self._nominees)

    def _may_join(self, bases: Ints) -> Mask:
        """For each base and concept: it is no member, nor a member's parent or child, nor a second problem."""
        related = sum(self._related[members].toarray() for members in bases.T)
        return np.asarray((related == 0) & ~np.outer(self._is_problem[bases].any(axis=1), self._is_problem))


def _likeness(names: list[str], vectors: Vectors | None) -> sparse.csr_array:
    """The cosines between names, where they are over NEAR_SYNONYMS."""
    if not (vectors and names):
        return sparse.eye_array(len(names), format="csr")
    units = vectors(names)
    cosines = (units[rows] @ units.T for rows in _blocks(len(names)))
    return sparse.vstack([sparse.csr_array(block * (block > NEAR_SYNONYMS)) for block in cosines], format="csr")


def _blocks(count: int) -> Iterator[Ints]:
    return (np.arange(at, min(at + _BLOCK, count)) for at in range(0, count, _BLOCK))


def _best_cells(bases: Ints, strength: Floats, count: int) -> tuple[Ints, Floats]:
    """The strongest cells of a bases-by-concepts matrix, as sets."""
    cells = np.flatnonzero(strength)
    values = strength.ravel()[cells]
    if len(cells) > count:
        cells = cells[values >= np.partition(values, -count)[-count]]
    row, concept = np.divmod(cells, strength.shape[1])
    return np.column_stack([bases[row], concept]), strength.ravel()[cells]


def _strongest(found: list[tuple[Ints, Floats]], size: int, count: int) -> Ints:
    if not found:
        return np.zeros((0, size), np.int64)
    sets, strengths = (np.concatenate(column) for column in zip(*found, strict=True))
    sets, first = np.unique(np.sort(sets, axis=1), axis=0, return_index=True)
    return np.asarray(sets[np.argsort(-strengths[first], kind="stable")[:count]])
