"""Searches for the new sets of concepts that a scorer likes best.

Scoring every set is out of reach, so the graph nominates and the scorer decides. A pair's strength is
its recent link plus a share of the two-step walk between its ends. Only the strongest pairs are kept.
Larger sets are cliques of those, grown one concept at a time from a beam of the strongest smaller
ones. Memory grows with one block of rows, never with all pairs.
"""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pandas as pd
from scipy import sparse

from ideagraph_models.baselines import half_walk
from ideagraph_models.eligibility import MAX_ACTIVE, Eligible, Vectors
from ideagraph_models.model import Scorer
from ideagraph_models.products import blocks, crossed, dense
from ideagraph_models.sets import contained, set_keys
from ideagraph_models.slice import Floats, Ints, Slice

MAX_SIZE = 8
MAX_TOP = 100_000
NOMINEES = 50_000
NOMINEES_PER_PROPOSAL = 5
WALK_SHARE = 3.0
# A set is as weak as the sum of its pairs' strengths to minus this power: between a harmonic and a geometric mean.
POWER = 0.3
# The concepts that may complete named ones: those that are strongest with all of them.
_COMPANIONS = 300

Found = tuple[Ints, Floats]


@dataclass(frozen=True)
class Proposed:
    """Ideas of one kind, best first. A row of `sets` holds concepts' row numbers; a solution's problem comes first."""

    kind: str
    sets: Ints
    scores: Floats
    probabilities: Floats | None


def propose(
    slice_: Slice,
    scorer: Scorer,
    size: int,
    top: int,
    vectors: Vectors | None = None,
    named: Sequence[int] = (),
) -> Found:
    """At most `top` new sets of `size` concepts, the best first, and their scores.

    Each holds all the `named` concepts. With `vectors`, names that mean nearly the same never share a set.
    """
    sets = Search(slice_, vectors, max(NOMINEES, NOMINEES_PER_PROPOSAL * top), named).nominees(size)
    return best(sets, scorer(sets), top) if len(sets) else (sets, np.zeros(0, np.float32))


def propose_near(
    slice_: Slice, scorer: Scorer, size: int, top: int, vectors: Vectors, named: Sequence[int], near: Sequence[int]
) -> list[Found]:
    """What `propose` gives for the `named` concepts with each of some others. Their sets share most of their pairs."""
    concepts = np.union1d(slice_.busiest(MAX_ACTIVE), [*named, *near])
    read = vectors(names := slice_.names(concepts))
    places = {name: at for at, name in enumerate(names)}

    def nominees(one: int) -> Ints:
        count = max(NOMINEES, NOMINEES_PER_PROPOSAL * top)
        return Search(slice_, lambda some: read[[places[name] for name in some]], count, [*named, one]).nominees(size)

    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(nominees, near))
    if not len(every := np.concatenate(found)):
        return []
    scores = np.split(scorer(every), np.cumsum([len(sets) for sets in found])[:-1])
    return [best(*each, top) for each in zip(found, scores, strict=True)]


def best(sets: Ints, scores: Floats, top: int) -> Found:
    rows = np.flatnonzero(scores >= np.partition(scores, -top)[-top]) if len(scores) > top else np.arange(len(scores))
    order = rows[np.lexsort((*sets[rows].T[::-1], -scores[rows]))[:top]]
    return sets[order], scores[order]


class Search:
    """Nominates `count` new sets of any size. Within, a concept is known by its place among the eligible ones."""

    def __init__(self, slice_: Slice, vectors: Vectors | None, count: int, named: Sequence[int] = ()) -> None:
        self._slice, self._eligible, self._count = slice_, Eligible(slice_, vectors, named), count
        active = self._eligible.active
        self._named = np.searchsorted(active, np.unique(np.array(named, np.int64)))
        self._links, self._steps = slice_.links[active][:, active], half_walk(slice_.links, active)
        self._grown: dict[int, Found] = {}

    def nominees(self, size: int) -> Ints:
        """New sets of the slice's concepts, the strongest first."""
        if size == len(self._named) + 1:
            sets = self._completions()[0]
        else:
            sets = self._pairs[0][0] if size == 2 else self._cliques(size)[0]
        sets = self._eligible.active[sets]
        # A paper on BiLSTMs and CRFs has combined LSTMs and CRFs, so that pair is not offered as new.
        return np.sort(sets[~contained(sets, self._slice.covered, self._slice.papers_under)][: self._count], axis=1)

    def _strengths(self, rows: Ints, columns: Ints | slice = slice(None)) -> Floats:
        walks = crossed(self._steps[rows], self._steps[columns])
        fit = self._eligible.partners(rows, columns)
        return np.asarray((dense(self._links[rows][:, columns]) + WALK_SHARE * walks) * fit)

    @cached_property
    def _pairs(self) -> tuple[Found, Found]:
        """The strongest unlinked pairs, and the strongest of all."""
        unlinked: list[Found] = []
        every: list[Found] = []
        for rows in blocks(*self._links.shape):
            later = slice(rows[0], None)
            strengths = np.triu(self._strengths(rows, later), 1)
            every.append(_best_cells(rows[0], strengths, self._count, every))
            strengths[self._links[rows][:, later].nonzero()] = 0
            unlinked.append(_best_cells(rows[0], strengths, 2 * self._count, unlinked))
        return _strongest(unlinked, 2, 2 * self._count), _strongest(every, 2, self._count)

    def _completions(self) -> Found:
        """The named concepts with one more. Any that may join does, since a rare concept has few paths."""
        strengths = self._strengths(self._named) + 1e-9 * (1 + self._links.sum(axis=1))
        fit = np.flatnonzero(self._eligible.partners(self._named).all(axis=0))
        sets = np.column_stack([np.tile(self._named, (len(fit), 1)), fit])
        return _strongest([(sets, 1 / (strengths[:, fit] ** -POWER).sum(axis=0))], sets.shape[1], len(fit))

    @cached_property
    def _weakness(self) -> sparse.csr_array:
        """Concepts by concepts: 1 / strength, for the pairs that a clique may use."""
        if len(self._named):
            sets, strengths = _first(self._completions(), _COMPANIONS)
            rows = sets[~np.isin(sets, self._named)]
            among = sparse.coo_array(np.triu(self._strengths(rows, rows)))
            pairs, values = np.column_stack([rows[among.row], rows[among.col]]), among.data**-POWER
            # Each companion's weakness with all the named concepts is put on its links to them in even parts.
            joins = np.column_stack([np.repeat(rows, len(self._named)), np.tile(self._named, len(rows))])
            pairs = np.concatenate([pairs, joins])
            values = np.concatenate([values, np.repeat(1 / strengths / len(self._named), len(self._named))])
        else:
            pairs, values = self._pairs[1][0], self._pairs[1][1] ** -POWER
        half = sparse.csr_array((values.astype(np.float32), tuple(pairs.T)), shape=self._links.shape)
        return sparse.csr_array(half + half.T)

    def _cliques(self, size: int) -> Found:
        """Strong sets of a size, new or not. A set's strength is 1 / the sum of its pairs' weakness."""
        if len(self._named) and size == len(self._named) + 1:
            return _strongest([self._completions()], size, _COMPANIONS)
        if size == 2:
            return self._pairs[1][0], self._pairs[1][1] ** POWER
        if size not in self._grown:
            bases, strengths = _first(self._cliques(size - 1), self._count // (2 if size == 3 else 6))
            grown = (self._grow(bases[rows], strengths[rows]) for rows in blocks(len(bases), 1_000))
            self._grown[size] = _strongest(grown, size, 3 * self._count)
        return self._grown[size]

    def _grow(self, bases: Ints, strengths: Floats) -> Found:
        rows = [self._weakness[members] for members in bases.T]
        common = reduce(lambda kept, row: kept.multiply(row).sign(), rows)
        added = sparse.coo_array(sum(common.multiply(row) for row in rows))
        grown = 1 / (1 / strengths[added.row] + added.data)
        kept = _largest(grown, 3 * self._count * (bases.shape[1] + 1))
        return np.column_stack([bases[added.row[kept]], added.col[kept]]), grown[kept]


def _first(found: Found, count: int) -> Found:
    return found[0][:count], found[1][:count]


def _largest(values: Floats, count: int, floor: float = 0) -> Ints:
    """The places of the largest values over a floor, with any that tie."""
    kept = np.flatnonzero(values > floor)
    return kept if len(kept) <= count else kept[values[kept] >= np.sort(values[kept])[-count]]


def _best_cells(corner: int, strengths: Floats, count: int, earlier: list[Found]) -> Found:
    """Of a block that starts on the diagonal, those that may be among the best of it and the earlier blocks."""
    floor = max((values.min() for _, values in earlier if len(values) >= count), default=0)
    cells = _largest(strengths.ravel(), count, floor)
    return np.column_stack(np.divmod(cells, strengths.shape[1])) + corner, strengths.ravel()[cells]


def _strongest(found: Iterable[Found], size: int, count: int) -> Found:
    """The strongest distinct sets, in order."""
    sets, strengths = np.zeros((0, size), np.int64), np.zeros(0, np.float32)
    for more, more_strengths in found:
        if len(sets) == count:
            more, more_strengths = (part[more_strengths > strengths[-1]] for part in (more, more_strengths))
        sets, strengths = np.concatenate([sets, more]), np.concatenate([strengths, more_strengths])
        once = np.flatnonzero(~pd.Index(set_keys(sets)).duplicated())
        kept = once[np.argsort(-strengths[once], kind="stable")[:count]]
        sets, strengths = sets[kept], strengths[kept]
    return sets, strengths
