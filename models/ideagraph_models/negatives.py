"""False sets: copies of true ones in which one member is replaced."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy import sparse

from ideagraph_models.products import blocks
from ideagraph_models.sets import PAD, contained
from ideagraph_models.slice import Ints, Mask, Slice

# From sets and a place in each to a concept for that place, or PAD where none was found.
Draw = Callable[[Ints, Ints, np.random.Generator], Ints]

# A bin of popularity holds at least this many concepts: a smaller one joins the next one down.
LEAST_BIN = 20
_TRIES = 30


def corrupt(
    sets: Ints, draw: Draw, copies: int, random: np.random.Generator, new_to: Slice | None = None
) -> tuple[Ints, Mask]:
    """`copies` false sets for each set that has them, in order, and which sets those are.

    With `new_to`, a false set is as new as a true one: no paper of that slice holds it.
    """
    true = np.repeat(sets, copies, axis=0)
    false, open_ = true.copy(), np.arange(len(true))
    for _ in range(_TRIES):
        if not len(open_):
            break
        tried = true[open_]
        places = random.integers((tried != PAD).sum(axis=1))
        drawn = draw(tried, places, random)
        fit = (drawn != PAD) & (tried != drawn[:, None]).all(axis=1)
        tried[np.arange(len(tried)), places] = drawn
        if new_to and fit.any():
            fit[fit] = ~contained(tried[fit], new_to.incidence, new_to.papers_of)
        false[open_[fit]], open_ = tried[fit], open_[~fit]
    whole = np.bincount(open_ // copies, minlength=len(sets)) == 0
    return false[np.repeat(whole, copies)], whole


def uniformly(pool: Ints) -> Draw:
    return lambda sets, _, random: random.choice(pool, len(sets))


def by_popularity(slice_: Slice, pool: Ints | None = None) -> Draw:
    """A concept whose recent popularity lies between the same two powers of 2 as the replaced one's."""
    pool = np.flatnonzero(slice_.counts) if pool is None else pool
    levels = np.floor(np.log2(slice_.popularity() + 1e-30))
    pool = pool[np.argsort(-levels[pool], kind="stable")]
    ends = [0]
    for end in (np.flatnonzero(np.diff(levels[pool])) + 1).tolist():
        if min(end - ends[-1], len(pool) - end) >= LEAST_BIN:
            ends.append(end)
    bounds = np.array([*ends, len(pool)])
    bins = np.minimum(np.searchsorted(-levels[pool[bounds[1:] - 1]], -levels), len(ends) - 1)

    def draw(sets: Ints, places: Ints, random: np.random.Generator) -> Ints:
        replaced = bins[sets[np.arange(len(sets)), places]]
        return np.asarray(pool[random.integers(bounds[replaced], bounds[replaced + 1])])

    return draw


def by_neighbours(slice_: Slice) -> Draw:
    """A concept that has shared a paper with each of the other members."""
    linked = slice_.links.sign()

    def draw(sets: Ints, places: Ints, random: np.random.Generator) -> Ints:
        others = sets.copy()
        others[np.arange(len(sets)), places] = PAD
        others = np.where(others == PAD, others.max(axis=1, keepdims=True), others)
        distinct, which = np.unique(others, axis=0, return_inverse=True)
        common = sparse.vstack([_common(linked, distinct[rows]) for rows in blocks(len(distinct), 2_000)], format="csr")
        starts, counts = common.indptr[which], np.diff(common.indptr)[which]
        return np.append(common.indices, PAD)[np.where(counts, starts + random.integers(np.maximum(counts, 1)), -1)]

    return draw


def _common(linked: sparse.csr_array, members: Ints) -> sparse.csr_array:
    return sparse.csr_array(
        reduce(lambda kept, column: kept.multiply(linked[column]), members.T[1:], linked[members[:, 0]])
    )
