"""Grades models on years that they have not seen, beside chance and popularity."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pandas as pd

from ideagraph_models.baselines import popularity
from ideagraph_models.csd import ALWAYS_YES, CHANCE_HITS, f1_figures, hits_figures, make_trial
from ideagraph_models.model import Model
from ideagraph_models.slice import Slice


def validation_figures(name: str, model: Model, slice_: Slice, seed: int) -> pd.DataFrame:
    """How the slice's last year ranks as of the year before. It chose the epoch, so it flatters the model a little."""
    past = slice_.cut(slice_.until - 1)
    trial = make_trial(slice_, past.until, slice_.until, seed + 1, drop_unseen=True, most=5_000)
    figures = {
        name: hits_figures(trial, model.scorer(past)),
        "popularity": hits_figures(trial, popularity(past)),
        "chance": CHANCE_HITS,
    }
    return pd.DataFrame(
        [{"model": label, "year": slice_.until, "sets": len(trial.true)} | row for label, row in figures.items()]
    ).round(1)


def csd_slice(slice_: Slice) -> Slice:
    """Methods only, and papers with abstracts, in a corpus that has either."""
    papers = np.asarray(slice_.papers["has_abstract"], dtype=bool)
    methods = np.asarray(slice_.concepts["type"]) == "Method"
    return slice_.select(papers | ~papers.any(), methods | ~methods.any())


def backtest_csd(
    models: Mapping[str, Callable[[], Model]], slice_: Slice, until: int, seeds: Sequence[int]
) -> pd.DataFrame:
    """Train to `until`, validate on the next year and test on the one after. Every figure is a mean over seeds."""
    slice_ = csd_slice(slice_)
    past = slice_.cut(until)
    rows = []
    for seed in seeds:
        whole = [make_trial(slice_, until, until + ahead, seed) for ahead in (1, 2)]
        trimmed = [make_trial(slice_, until, until + ahead, seed, drop_unseen=True) for ahead in (1, 2)]
        trials = {"seen": [trial.only_seen() for trial in whole], "trimmed": trimmed, "all": whole}
        scorers = {}
        for name, make in models.items():
            model = make()
            model.fit(slice_.cut(until + 1), seed)
            scorers[name] = model.scorer(past)
        scorers["popularity"] = popularity(past)
        for concepts, (tuning, trial) in trials.items():
            figures = {
                name: hits_figures(trial, score) | f1_figures(trial, tuning, score) for name, score in scorers.items()
            }
            about = {
                "protocol": "csd",
                "concepts": concepts,
                "sets": len(trial.true),
                "unseen %": 100 * (1 - trial.seen.mean()),
            }
            rows += [
                about | {"model": name} | row for name, row in (figures | {"chance": CHANCE_HITS | ALWAYS_YES}).items()
            ]
    grouped = pd.DataFrame(rows).groupby(["protocol", "concepts", "model", "sets"], sort=False)
    table = grouped.mean()
    table.insert(2, "spread", grouped["hits@10"].std(ddof=0))
    return table.round(1).reset_index()
