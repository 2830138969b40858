"""The figures that a training prints."""

import logging

import pandas as pd

from ideagraph_models.baselines import popularity
from ideagraph_models.metrics import hits
from ideagraph_models.model import Model
from ideagraph_models.slice import Slice
from ideagraph_models.solutions.triples import Triples
from ideagraph_models.trials import CHANCE_HITS, KS, make_trial

log = logging.getLogger(__name__)


def validation_figures(name: str, model: Model, slice_: Slice) -> pd.DataFrame:
    """How the slice's last year ranks as of the year before. Training used that year, so it flatters a little."""
    if model.only_solutions:
        # Such a model knows the last year's triples by heart. Only a back-test can grade it.
        solved = Triples(slice_).solved
        problems, solutions = (len(set(side)) for side in solved.nonzero())
        return pd.DataFrame([{"model": name, "triples": solved.nnz, "problems": problems, "solutions": solutions}])
    past, year = slice_.cut(slice_.until - 1), slice_.until
    trial = make_trial(slice_, past.until, year, most=200 if model.costly else 1_000, thin=True)
    if not len(trial.true):
        log.warning("No paper of %d newly combines concepts of earlier years, so there are no figures.", year)
        return pd.DataFrame([{"model": name, "year": year, "sets": 0} | dict.fromkeys(CHANCE_HITS, float("nan"))])
    ranked = {name: trial.ranks(model.judge(past)), "popularity": trial.ranks(popularity(past))}
    figures = {label: {f"hits@{k}": hits(ranks, k) for k in KS} for label, ranks in ranked.items()}
    rows = figures | {"chance": CHANCE_HITS}
    table = pd.DataFrame([{"model": label, "year": year, "sets": len(trial.true)} | row for label, row in rows.items()])
    return table.round(1)
