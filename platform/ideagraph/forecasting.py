"""Trains models on slices, grades them, and writes their proposals as runs."""

import logging
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime
from functools import partial
from typing import Any

import pandas as pd

from ideagraph.devices import choose_device
from ideagraph.errors import UsageError
from ideagraph.hypotheses import settle
from ideagraph.progress import progress
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database
from ideagraph_cypher.slices import read_slice
from ideagraph_models.backtest import backtest_csd, validation_figures
from ideagraph_models.model import Model, Resources
from ideagraph_models.proposing import MAX_SIZE, MAX_TOP, MIN_PAPERS, propose
from ideagraph_models.registry import DEFAULT, make_model, model_name
from ideagraph_models.slice import Slice
from ideagraph_models.storage import Training, load_training, save_training
from ideagraph_models.text import text_vectors
from ideagraph_models.years import last_complete_year

log = logging.getLogger(__name__)

TOP = 500
SIZE = 3


def pull_slice(database: Database, until: int | None) -> Slice:
    """The slice up to and including a year, by default the corpus's last."""
    years = [row["year"] for row in database.read("years")]
    if not years:
        raise UsageError("No paper in the graph has a year, so there is nothing to learn from.")
    until = years[-1] if until is None else until
    if not years[0] <= until <= years[-1]:
        raise UsageError(f"This needs papers up to {until}, and the corpus runs from {years[0]} to {years[-1]}.")
    return Slice(**read_slice(database, until), until=until)


def train(
    workspace: Workspace,
    name: str | None = None,
    *,
    until: int | None = None,
    horizon: int = 3,
    seed: int = 0,
    device: str = "auto",
    settings: Mapping[str, Any] | None = None,
    then_predict: bool = True,
) -> pd.DataFrame:
    """Train and save a model, and write its top hypotheses. Returns its validation figures and the baselines'."""
    name = model_name(name or DEFAULT)
    with workspace.graph() as database:
        with progress(f"Training {name}") as bar:
            resources = Resources(choose_device(device), workspace.cache, bar.advance)
            model = make_model(name, settings or {}, resources)
            slice_ = pull_slice(database, until)
            complete = slice_.cut(last_complete_year(Counter(slice_.years.tolist())))
            log.info(
                "Training %s on the %s: %s papers up to %d, validated on %d, their last complete year.",
                name, resources.device.upper(), f"{slice_.papers.num_rows:,}", slice_.until, complete.until,
            )  # fmt: skip
            model.fit(complete, seed)
            figures = validation_figures(name, model, complete, seed)
        training = Training(name, slice_.until, horizon, seed, asdict(model.settings))
        with workspace.writing():
            log.info("Saved the model in %s.", save_training(workspace.models, model, training))
            if then_predict:
                _write_run(database, model, training, slice_, SIZE, TOP)
    return figures


def predict(
    workspace: Workspace,
    name: str | None = None,
    *,
    kind: str | None = None,
    size: int | None = None,
    top: int = TOP,
    device: str = "auto",
) -> str:
    """Write a further run from a model's latest training, and return the run's id."""
    size = size or (2 if kind == "pair" else SIZE)
    if not 2 <= size <= MAX_SIZE or kind not in (None, _kind(size)):
        raise UsageError(f"A pair has size 2, and a combination from 3 to {MAX_SIZE}.")
    if not 1 <= top <= MAX_TOP:
        raise UsageError(f"A run holds from 1 to {MAX_TOP:,} hypotheses.")
    with workspace.graph() as database, workspace.writing():
        model, training = load_training(workspace.models, name, Resources(choose_device(device), workspace.cache))
        return _write_run(database, model, training, pull_slice(database, training.until), size, top)


def backtest(
    workspace: Workspace,
    names: Sequence[str],
    until: int,
    *,
    seeds: int = 3,
    device: str = "auto",
    settings: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Grade models on the two years after `until`. Nothing is saved or written."""
    with workspace.graph() as database:
        slice_ = pull_slice(database, until + 2)
    log.info("Training to %d, validating on %d and testing on %d, with %d seeds.", until, until + 1, until + 2, seeds)
    with progress("Back-testing") as bar:
        resources = Resources(choose_device(device), workspace.cache, bar.advance)
        models = {
            name: partial(make_model, name, settings or {}, resources) for name in map(model_name, names or [DEFAULT])
        }
        return backtest_csd(models, slice_, until, range(seeds))


def _kind(size: int) -> str:
    return "pair" if size == 2 else "combination"


def _write_run(database: Database, model: Model, training: Training, slice_: Slice, size: int, top: int) -> str:
    with progress("Searching for new sets"):
        vectors = partial(text_vectors, device=model.resources.device, cache=model.resources.cache)
        sets, scores = propose(slice_, model.scorer(slice_), size, top, vectors)
    if not len(sets):
        raise UsageError(
            f"No new set of {size} linked concepts, each with {MIN_PAPERS} papers or more, was found. "
            "Load more papers, or predict another --size."
        )
    ids, now = slice_.concepts["id"].to_pylist(), datetime.now(UTC)
    name = f"r-{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    run = asdict(training) | {"id": name, "created": now.isoformat(timespec="microseconds")}
    shared = {"kind": _kind(size), "probability": None, "dismissed": False}
    proposals = [
        shared | {"rank": rank, "score": round(score, 4), "members": [ids[member] for member in members]}
        for rank, (members, score) in enumerate(zip(sets.tolist(), scores.tolist(), strict=True), 1)
    ]
    settle(database, {"run": run, "proposals": proposals})
    log.info("Run %s proposes %s hypotheses as of %d.", name, f"{len(proposals):,}", training.until)
    return name
