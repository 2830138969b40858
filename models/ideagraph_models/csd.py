"""The first paper's task: is this set of concepts real? docs/evaluation.md gives the protocol."""

from dataclasses import dataclass

import numpy as np

from ideagraph_models.errors import ModelError
from ideagraph_models.metrics import best_threshold, f1, hits, ranks
from ideagraph_models.model import Scorer
from ideagraph_models.sets import PAD, contained, corrupt, paper_sets
from ideagraph_models.slice import Floats, Ints, Mask, Slice

FALSE_SETS = 100
KS = (10, 20, 30)
RATIOS = (1, 3)


@dataclass(frozen=True)
class Trial:
    """One year's new sets, each with its false sets. `seen` marks those whose members all have an earlier paper."""

    true: Ints
    false: Ints
    seen: Mask

    def scores(self, scorer: Scorer) -> tuple[Floats, Floats]:
        return scorer(self.true), scorer(self.false).reshape(len(self.true), FALSE_SETS)

    def only_seen(self) -> "Trial":
        return Trial(self.true[self.seen], self.false[np.repeat(self.seen, FALSE_SETS)], self.seen[self.seen])


def make_trial(
    slice_: Slice, cutoff: int, year: int, seed: int, *, drop_unseen: bool = False, most: int | None = None
) -> Trial:
    """The sets of `year` that no paper up to `cutoff` contains. `drop_unseen` first takes out unseen concepts."""
    past, random = slice_.cut(cutoff), np.random.default_rng(seed)
    known = past.counts > 0
    true = paper_sets(slice_, year, known if drop_unseen else None)
    true = true[~contained(true, past.incidence)]
    if most and len(true) > most:
        true = true[np.sort(random.choice(len(true), most, replace=False))]
    seen = (known[true] | (true == PAD)).all(axis=1)
    if not seen.any():
        raise ModelError(
            f"No paper of {year} newly combines concepts known by {cutoff}, so there is nothing to judge a model by. "
            "Load more papers, or cut at another year."
        )
    return Trial(true, corrupt(true, np.flatnonzero(known), FALSE_SETS, random), seen)


def hits_figures(trial: Trial, scorer: Scorer) -> dict[str, float]:
    ranked = ranks(*trial.scores(scorer))
    return {f"hits@{k}": hits(ranked, k) for k in KS}


def f1_figures(trial: Trial, validation: Trial, scorer: Scorer) -> dict[str, float]:
    """F1 with one and three false sets to each true one, at the thresholds that are best on the validation year."""
    (true, false), (tuned_true, tuned_false) = trial.scores(scorer), validation.scores(scorer)
    return {f"f1 1:{n}": f1(true, false[:, :n], best_threshold(tuned_true, tuned_false[:, :n])) for n in RATIOS}


CHANCE_HITS = {f"hits@{k}": 100 * k / (FALSE_SETS + 1) for k in KS}
ALWAYS_YES = {f"f1 1:{n}": 200 / (2 + n) for n in RATIOS}
