"""The first paper's task: a year's new sets, each among false ones. docs/evaluation.md gives the protocol."""

from dataclasses import dataclass

import numpy as np

from ideagraph_models.errors import ModelError
from ideagraph_models.metrics import ranks
from ideagraph_models.model import Scorer
from ideagraph_models.negatives import by_neighbours, by_popularity, corrupt, uniformly
from ideagraph_models.sets import PAD, contained, paper_sets
from ideagraph_models.slice import Floats, Ints, Slice

FALSE_SETS = 100
KS = (10, 20, 30)
CHANCE_HITS = {f"hits@{k}": 100 * k / (FALSE_SETS + 1) for k in KS}
VIEWS = ("seen", "trimmed", "all")
HARD = {"popularity bin": by_popularity, "common neighbours": by_neighbours}
MAX_BUSY, _OTHERS, _RARE_POOL = 15_000, 3_000, 2_000


@dataclass(frozen=True)
class Trial:
    """`false` holds the same number of sets for each true one, in order."""

    true: Ints
    false: Ints

    @property
    def sets(self) -> Ints:
        return np.concatenate([self.true, self.false])

    def split(self, scores: Floats) -> tuple[Floats, Floats]:
        """The scores of `sets`, as those of the true ones and a row of false ones for each."""
        return scores[: len(self.true)], scores[len(self.true) :].reshape(len(self.true), -1)

    def ranks(self, scorer: Scorer) -> Floats:
        return ranks(*self.split(scorer(self.sets)))


def new_sets(slice_: Slice, past: Slice, year: int, view: str) -> Ints:
    """The sets of a year that no paper of the past holds.

    They are those whose members were all `seen` in the past, each `trimmed` to such members, or `all` of them whole.
    """
    known = past.counts > 0
    sets = paper_sets(slice_, year, known if view == "trimmed" else None)
    if view == "seen":
        sets = sets[(known[sets] | (sets == PAD)).all(axis=1)]
    return sets[~contained(sets, past.incidence, past.papers_of)]


def pool_of(slice_: Slice, past: Slice, year: int, view: str) -> Ints:
    """What may replace a member. Where true sets hold unseen concepts false ones must too, or that would tell them."""
    return np.flatnonzero(slice_.incidence.T @ (slice_.years <= year) if view == "all" else past.counts)


def working_concepts(past: Slice) -> Ints:
    """The eligible concepts; of a very large corpus, the busiest and a sample of the others."""
    busy = past.busiest(MAX_BUSY)
    return np.union1d(busy, past.sample(np.setdiff1d(past.eligible, busy), _OTHERS))


def thinned(past: Slice, pool: Ints, most: int = _RARE_POOL, random: np.random.Generator | None = None) -> Ints:
    """A pool in which at `most` some rare concepts stand for them all, so that few names need be read.

    Without `random` they are the same ones at every cut-off.
    """
    rare = np.setdiff1d(pool, working_concepts(past))
    step = len(rare) // most + 1
    few = random.permutation(rare)[: len(rare) // step] if random else past.sample(rare, len(rare) // step)
    return np.concatenate([np.setdiff1d(pool, rare), np.repeat(few, step)])


def make_trial(
    slice_: Slice,
    cutoff: int,
    year: int,
    view: str = "trimmed",
    *,
    negatives: str = "uniform",
    copies: int = FALSE_SETS,
    most: int | None = None,
    seed: int = 0,
    thin: bool = False,
) -> Trial:
    """It is empty if the year has no such set. Uniform replacements may be `thinned`."""
    past, random = slice_.cut(cutoff), np.random.default_rng(seed)
    true = new_sets(slice_, past, year, view)
    if most and len(true) > most:
        true = true[np.sort(random.choice(len(true), most, replace=False))]
    if not len(true):
        return Trial(true, true)
    if negatives == "uniform":
        pool = pool_of(slice_, past, year, view)
        false, whole = corrupt(true, uniformly(thinned(past, pool) if thin else pool), copies, random)
    else:
        false, whole = corrupt(true, HARD[negatives](past), copies, random, new_to=past)
    return Trial(true[whole], false)


def required(trial: Trial, cutoff: int, year: int) -> Trial:
    if not len(trial.true):
        raise ModelError(
            f"No paper of {year} newly combines concepts known by {cutoff}, so there is nothing to judge a model by. "
            "Load more papers, or cut at another year."
        )
    return trial
