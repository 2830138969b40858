"""The sets that `forecast` must tell apart as of an earlier year, and what became of them."""

from dataclasses import dataclass
from math import factorial

import numpy as np
import numpy.typing as npt
import pandas as pd

from ideagraph_models.eligibility import Vectors
from ideagraph_models.fitting import Random
from ideagraph_models.negatives import by_neighbours, by_popularity, corrupt, uniformly
from ideagraph_models.products import Pairs
from ideagraph_models.proposing import Search
from ideagraph_models.sets import PAD, by_size, contained, set_keys, subsets
from ideagraph_models.slice import Floats, Ints, Mask, Slice
from ideagraph_models.solutions.space import Space
from ideagraph_models.solutions.triples import Triples
from ideagraph_models.trials import new_sets, pool_of, thinned

# For each size: how many nominees, and at most how many other sets that appeared and that did not.
QUOTAS = {2: (15_000, 10_000, 60_000), 3: (20_000, 6_000, 14_000), 4: (3_000, 1_000, 2_000), 5: (1_500, 400, 800)}
_SOLUTION_QUOTAS = 10_000, 6_000, 30_000
_SEARCHED = 20_000
_MOST_SUBSETS = 300_000
# How many false copies of a real set come from a uniform draw, its popularity bin and its common neighbours.
_UNIFORM, _MATCHED, _NEIGHBOURING = 6, 4, 1
COPIES = _UNIFORM + _MATCHED + _NEIGHBOURING
_REAL_SETS = {"trimmed": 1_000, "all": 250}
_LARGEST_REAL = 6
_MOST_PAPERS = 10_000


@dataclass(frozen=True)
class Outcomes:
    """Sets of one size, of which the first `nominees` are the search's.

    The others are samples. Adding `offsets` to the true log-odds of appearing gives those within the sample.
    """

    sets: Ints
    appeared: Mask
    offsets: Floats
    nominees: int


def outcomes(past: Slice, future: Slice, pool: Ints, vectors: Vectors | None, random: Random) -> list[Outcomes]:
    """The nominees teach the top of the list, which is all that a user reads. Samples of a pool teach the rest."""
    if len(pool) < 2:
        return []
    search, found = Search(past, vectors, _SEARCHED), []
    chances = _chances(past, pool)
    later = future.select(future.years > past.until, chances > 0)
    for size, (most_nominees, most_true, most_false) in QUOTAS.items():
        nominees = search.nominees(size)[:most_nominees]
        true, share = subsets(later.incidence, size, _MOST_SUBSETS, random)
        true = _further(true, nominees, past)
        share, true = share * min(1, most_true / max(len(true), 1)), random.permutation(true)[:most_true]
        draws = min(most_false, 40 * len(true))
        false = np.sort(random.choice(pool, (draws, size), p=chances[pool]), axis=1)
        false = _further(false[(np.diff(false) > 0).all(axis=1)], nominees, past)
        sampled = np.concatenate([true, false[~_is_in(false, later)]])
        offsets = np.log(share / (max(draws, 1) * factorial(size))) - np.log(chances[sampled]).sum(axis=1)
        if len(sets := np.concatenate([nominees, sampled])):
            offsets = np.pad(offsets.astype(np.float32), (len(nominees), 0))
            found.append(Outcomes(sets, _is_in(sets, later), offsets, len(nominees)))
    return found


def solution_outcomes(past: Slice, future: Slice, pool: Ints, vectors: Vectors, random: Random) -> Outcomes | None:
    """Of (problem, solution) pairs. Those that were merely listed together are few and telling, so all take part."""
    before, after = Triples(past), Triples(future).solved
    sides = problems, solutions = before.sides(pool)
    if not (before.solved.nnz and len(problems) and len(solutions)):
        return None
    known, (most_nominees, most_true, most_false) = before.solved + before.against, _SOLUTION_QUOTAS

    def new(sets: Ints, taken: Ints) -> Ints:
        fit = np.isin(sets, pool).all(axis=1) & before.typed(*sets.T) & (Pairs(*sets.T).cells(known) == 0)
        return sets[np.flatnonzero(fit & ~_among(sets, taken))]

    nominees = Space(past, vectors).nominees(most_nominees)
    listed = random.permutation(new(np.column_stack(before.stated.nonzero()), nominees))[:most_nominees]
    sure = np.concatenate([nominees, listed])
    true = new(np.column_stack(after.nonzero()), sure)
    share, true = min(1, most_true / max(len(true), 1)), random.permutation(true)[:most_true]
    chances, draws = _chances(past, problems) + _chances(past, solutions), min(most_false, 40 * len(true))
    false = new(np.column_stack([random.choice(side, draws, p=chances[side]) for side in sides]), sure)
    sampled = np.concatenate([true, false[Pairs(*false.T).cells(after) == 0]])
    offsets = np.log(share / max(draws, 1)) - np.log(chances[sampled]).sum(axis=1)
    sets = np.concatenate([sure, sampled])
    appeared = Pairs(*sets.T).cells(after) > 0
    offsets = np.pad(offsets.astype(np.float32), (len(sure), 0))
    return Outcomes(sets, appeared, offsets, len(nominees)) if appeared.any() else None


def _chances(past: Slice, pool: Ints) -> npt.NDArray[np.float64]:
    """With which each concept is drawn into a false set. The busy ones are the hard ones."""
    chances = np.zeros(past.concepts.num_rows)
    chances[pool] = (past.popularity()[pool] + 0.15) ** 0.8
    return np.asarray(chances / chances.sum())


def _further(sets: Ints, nominees: Ints, past: Slice) -> Ints:
    """Those that are new, and no nominees."""
    return sets[~_is_in(sets, past) & ~_among(sets, nominees)]


def _is_in(sets: Ints, slice_: Slice) -> Mask:
    return contained(sets, slice_.incidence, slice_.papers_of)


def _among(sets: Ints, others: Ints) -> Mask:
    return np.asarray(pd.Index(set_keys(sets)).isin(set_keys(others)))


def line_ups(slice_: Slice, past: Slice, random: Random) -> list[Ints]:
    """The next year's new sets, each followed by COPIES false ones, in one unpadded array for each size."""
    year, rows = past.until + 1, []
    papers = np.flatnonzero(slice_.years == year)
    papers = random.choice(papers, _MOST_PAPERS, replace=False) if len(papers) > _MOST_PAPERS else papers
    next_year = slice_.select(np.isin(np.arange(slice_.papers.num_rows), papers))
    for view, most in _REAL_SETS.items():
        true = random.permutation(new_sets(next_year, past, year, view))[:most]
        if not len(true):
            continue
        # A large set is cut down to a random part of itself.
        order = np.argsort(random.random(true.shape) + (true == PAD), axis=1)[:, :_LARGEST_REAL]
        true = np.pad(
            np.take_along_axis(true, order, 1), [(0, 0), (0, _LARGEST_REAL - order.shape[1])], constant_values=PAD
        )
        pool = thinned(past, pool_of(slice_, past, year, view))
        false, whole = corrupt(true, uniformly(pool), COPIES, random)
        true, false = true[whole], false.reshape(-1, COPIES, _LARGEST_REAL)
        if view == "trimmed":
            for draw, places in (
                (by_popularity(past, pool), slice(_MATCHED)),
                (by_neighbours(past), slice(-_NEIGHBOURING, None)),
            ):
                harder, whole = corrupt(true, draw, copies := false[:, places].shape[1], random, new_to=past)
                false[whole, places] = harder.reshape(-1, copies, _LARGEST_REAL)
        rows.append(np.concatenate([true[:, None], false], axis=1).reshape(-1, _LARGEST_REAL))
    return [sets for _, sets in by_size(np.concatenate(rows))] if rows else []
