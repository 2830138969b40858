"""Trains models on slices, and writes their proposals as runs."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ideagraph.devices import choose_device
from ideagraph.errors import UsageError
from ideagraph.predicting import best_ideas, kind_and_size
from ideagraph.resources import long_job
from ideagraph.runs import write_run
from ideagraph.slicing import find_rows, find_venues, slice_for
from ideagraph.workspace import Workspace
from ideagraph_models.model import Resources
from ideagraph_models.proposing import MAX_TOP
from ideagraph_models.registry import DEFAULT, make_model, model_name
from ideagraph_models.slice import Slice
from ideagraph_models.storage import Training, load_training, save_training
from ideagraph_models.validation import validation_figures
from ideagraph_models.years import complete_years

log = logging.getLogger(__name__)

TOP = 500


def train(
    workspace: Workspace,
    name: str | None = None,
    *,
    until: int | None = None,
    horizon: int = 3,
    seed: int = 0,
    train_venues: Sequence[str] = (),
    test_venues: Sequence[str] = (),
    text: Sequence[Path] = (),
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str = "auto",
    then_predict: bool = True,
) -> pd.DataFrame:
    """Train and save a model, and write its top hypotheses. Returns its validation figures and the baselines'.

    The model learns from the `train_venues`, and the figures are of the `test_venues`. Hypotheses are of all.
    Under torchrun the first worker alone uses the database and writes. The others return an empty table.
    """
    from ideagraph_models import workers

    name, device = model_name(name or DEFAULT), choose_device(device)
    make = partial(make_model, name, settings or {}, preset=preset)
    untrained = make(Resources())
    if text and not untrained.reads_text:
        raise UsageError(f"{name} reads no text but the concepts' names. --text is for tega and jega.")

    def pull() -> Slice:
        with workspace.editing() as database:  # so that no load overtakes the reading
            return slice_for(untrained, database, until, text)

    workers.join(device)
    slice_ = workers.from_first(pull)
    known, tested = (
        complete_years(slice_.of_venues(find_venues(slice_, venues))) for venues in (train_venues, test_venues)
    )
    if workers.rank() > 0:
        make(Resources(device, workspace.cache)).fit(known, seed, horizon)
        return pd.DataFrame()
    with long_job(workspace, f"Training {name}", device, until, seed, preset, settings) as resources:
        model = make(resources)
        log.info(
            "Training %s on the %s%s: %s papers up to %d, their last complete year.",
            name, device.upper(), f" with {workers.count()} workers" * (workers.count() > 1),
            f"{known.papers.num_rows:,}", known.until,
        )  # fmt: skip
        model.fit(known, seed, horizon)
        training = Training(name, slice_.until, horizon, seed, asdict(model.settings))
        with workspace.writing():
            log.info("Saved the model in %s.", save_training(workspace.models, model, training))
        figures = validation_figures(name, model, tested)
    if then_predict:
        with workspace.editing() as database:
            proposed = best_ideas(model, slice_, *kind_and_size(model), TOP, seed=seed)
            write_run(database, training, slice_, proposed, model.resources)
    return figures


def predict(
    workspace: Workspace,
    name: str | None = None,
    *,
    kind: str | None = None,
    size: int | None = None,
    about: Sequence[str] = (),
    top: int = TOP,
    search: str | None = None,
    device: str = "auto",
) -> str:
    """Write a further run from a model's latest training, and return its id. Each idea holds all that is `about`."""
    if not 1 <= top <= MAX_TOP:
        raise UsageError(f"A run holds from 1 to {MAX_TOP:,} hypotheses.")
    with workspace.editing() as database:
        model, training = load_training(workspace.models, name, Resources(choose_device(device), workspace.cache))
        slice_ = slice_for(model, database, training.until)
        named = find_rows(database, slice_, about)
        kind, size = kind_and_size(model, kind, size, len(named))
        proposed = best_ideas(model, slice_, kind, size, top, named, search=search, seed=training.seed)
        return write_run(database, training, slice_, proposed, model.resources)
