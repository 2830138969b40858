"""Trains each neural model and runs the genetic algorithm on a CUDA GPU and on the CPU: `python bench/gpu.py SLICE`.

SLICE is a folder that `Slice.save` wrote, so no database is needed. Each model learns from all but its last year,
and is graded on that. A machine without the encoder needs a `--cache` that holds the names' vectors.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from timing import timed

from ideagraph_models.metrics import hits, ranks
from ideagraph_models.model import Model, Resources
from ideagraph_models.registry import make_model
from ideagraph_models.slice import Floats, Slice
from ideagraph_models.solutions.searching import propose_solutions
from ideagraph_models.solutions.triples import Triples
from ideagraph_models.text import text_vectors
from ideagraph_models.trials import FALSE_SETS, Trial, make_trial

MODELS = ["lp", "cp-gnn", "cp-avg", "cp-enb", "cp-pro", "forecast", "kgega", "jega"]
# Skip-gram runs on the CPU whatever the device, and would hide the rest.
SETTINGS = {"jega": {"text": "encoder"}}
TOP = 1_000


def new_solutions(whole: Slice, past: Slice) -> Trial:
    """The last year's new triples between eligible concepts, each among false solutions."""
    triples = Triples(past)
    true = np.column_stack((Triples(whole).solved.sign() > triples.solved.sign()).nonzero()).astype(np.int64)
    true = true[np.isin(true, past.eligible).all(axis=1)]
    false = np.repeat(true, FALSE_SETS, axis=0)
    false[:, 1] = np.random.default_rng(0).choice(triples.sides(past.eligible)[1], len(false))
    return Trial(true, false)


def moved(model: Model, make: Callable[[str], Model], device: str) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        model.save(Path(folder))
        (copy := make(device)).load(Path(folder))
    return copy


def rows(name: str, whole: Slice, cache: Path, gpu: str) -> Iterator[list[str]]:
    past = whole.cut(whole.until - 1)

    def make(device: str, **settings: int) -> Model:
        return make_model(name, SETTINGS.get(name, {}) | settings, Resources(device, cache))

    def scores(model: Model) -> Floats:
        return model.judge(past)(trial.sets)

    models = make("cpu"), make(gpu)
    if solves := models[0].only_solutions:
        trial = new_solutions(whole, past)
    else:
        trial = make_trial(whole, past.until, whole.until, most=200 if models[0].costly else TOP)
    # A first short training reads the names, and starts what torch starts on first use.
    make(gpu, **{"steps" if solves else "epochs": 1}).fit(past, 0, 3)
    seconds = [f"{timed(partial(model.fit, past, 0, 3))[0]:.1f}" for model in models]
    found = [scores(model) for model in models]
    gap = np.abs(scores(moved(models[1], make, "cpu")) - found[1]).max()
    quality = "; ".join(f"{hits(ranks(*trial.split(one)), 10):.1f}" for one in found)
    yield [f"Training `{name}`", *seconds, f"Hits@10 {quality}. One model's scores differ by {gap:.0e} at most"]
    for size in (2, 3) if name == "jega" else ():
        search = partial(propose_solutions, size=size, top=TOP, vectors=partial(text_vectors, cache=cache), search="ga")
        runs = [timed(partial(search, past, model)) for model in (models[0], moved(models[0], make, gpu))]
        ours, theirs = ({tuple(row) for row in sets} for _, (sets, _) in runs)
        shared = f"{len(ours & theirs):,} of the {len(ours):,} ideas are the same"
        yield [f"Genetic algorithm, {size} concepts", *(f"{spent:.1f}" for spent, _ in runs), shared]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("slice", type=Path)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--cache", type=Path, default=Path(".ideagraph/cache"))
    parser.add_argument("--device", default="cuda")
    asked = parser.parse_args()
    print(f"| Job | {torch.get_num_threads()} CPU threads, s | {asked.device}, s | CPU; GPU |\n|---|---|---|---|")
    for model in asked.models:
        for row in rows(model, Slice.load(asked.slice), asked.cache, asked.device):
            print(f"| {' | '.join(row)} |", flush=True)
