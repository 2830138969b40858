"""Asks a trained model what no run has stored: ideas for some interests, or the chance of one idea."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from threadpoolctl import threadpool_limits

from ideagraph.errors import UsageError
from ideagraph.interests import Interests
from ideagraph.listing import find_run, has_model
from ideagraph.members import Idea
from ideagraph.predicting import best_ideas, best_near, kind_and_size, probabilities
from ideagraph.runs import write_run
from ideagraph.slicing import pull_slice, with_words
from ideagraph.workspace import Workspace
from ideagraph_cypher.connection import Database, Row
from ideagraph_models.model import Model, Resources
from ideagraph_models.proposing import MAX_TOP, Proposed
from ideagraph_models.slice import MIN_PAPERS, Ints, Slice
from ideagraph_models.storage import Training, load_training
from ideagraph_models.surprise import surprises

log = logging.getLogger(__name__)

# So many are stored for each that is shown, for thinning to choose from.
_SPARE = 8


def compute(
    workspace: Workspace, database: Database, interests: Interests, kind: str | None, like: Row | None, top: int
) -> Row | None:
    """Write a run for some interests, with the model and by default the kind of another. None if there are no ideas."""
    model, training, slice_ = _trained(workspace, database, like)
    named = len(interests.about) + bool(interests.near)
    usual = like and like["model"] == training.model and (like["kind"] != "pair" or named < 2) and like["kind"]
    kind, size = kind_and_size(model, kind or usual or None, None, named)
    log.info("Computing ideas with %s, as of %d.", training.model, training.until)
    try:
        # The search turns from NumPy to torch and back in short steps, and the idle threads of each hold the other up.
        with threadpool_limits(1, "blas"):
            proposed = _search(model, slice_, interests, kind, size, min(_SPARE * max(top, 20), MAX_TOP), training.seed)
    except UsageError as reason:
        log.info("%s", reason)
        return None
    with workspace.writing():
        return find_run(database, write_run(database, training, slice_, proposed, model.resources, interests.request))


def forecast_of(workspace: Workspace, database: Database, idea: Idea, like: Row | None) -> Row:
    """`model`, `as_of` and `horizon`; the figures that the model has for the idea; and `why`, if it has no chance."""
    model, training, slice_ = _trained(workspace, database, like)
    found = {"model": training.model, "as_of": training.until, "horizon": training.horizon}
    try:
        kind_and_size(model, idea.kind, len(idea.members))
        sets = np.array([_rows(slice_, [member.id for member in idea.members])])
    except UsageError as reason:
        return found | {"why": str(reason)}
    scores = (model.solver if idea.uses else model.scorer)(slice_)(sets)
    found["score"] = round(float(scores[0]), 4)
    if idea.uses and _share_a_sentence(slice_, sets[0]):
        return found | {"why": "They have shared a sentence, and only pairs that had not were back-tested."}
    if (chances := probabilities(model, slice_, idea.kind, sets, scores)) is None:
        rare = f", or for concepts with under {MIN_PAPERS} papers" * bool(slice_.counts[sets].min() < MIN_PAPERS)
        return found | {"why": f"{training.model} is not calibrated for this kind and size{rare}."}
    surprise = surprises(slice_, sets, chances, training.horizon, solving=bool(idea.uses))
    return found | {"probability": round(float(chances[0]), 4), "surprise": round(float(surprise[0]), 2)}


def _share_a_sentence(slice_: Slice, members: Ints) -> bool:
    problems, solutions = (np.asarray(slice_.relations[name]) for name in ("problem", "solution"))
    return bool(np.isin(solutions[problems == members[0]], members[1:]).any())


def _trained(workspace: Workspace, database: Database, like: Row | None) -> tuple[Model, Training, Slice]:
    """The slice is pulled while torch loads, on the guess that the model is as of the same year as its run."""
    resources = Resources("cpu", workspace.cache)
    with ThreadPoolExecutor(1) as pool:
        early = pool.submit(pull_slice, database, like["until"]) if like else None
        is_kept = like and has_model(workspace, like["model"])
        model, training = load_training(workspace.models, like["model"] if like and is_kept else None, resources)
        slice_ = early.result() if early and like and like["until"] == training.until else None
    slice_ = slice_ or pull_slice(database, training.until)
    return model, training, with_words(database, slice_) if model.reads_text else slice_


def _search(model: Model, slice_: Slice, interests: Interests, kind: str, size: int, top: int, seed: int) -> Proposed:
    about = _rows(slice_, interests.about)
    if interests.near is None:
        return best_ideas(model, slice_, kind, size, top, about, seed=seed)
    ids = set(slice_.concepts["id"].take(slice_.eligible).to_pylist()) - set(interests.about)
    near = _rows(slice_, [name for name in interests.near if name in ids])
    return best_near(model, slice_, kind, size, top, about, near, seed)


def _rows(slice_: Slice, ids: Sequence[str]) -> list[int]:
    rows = pc.index_in(pa.array(ids, pa.string()), slice_.concepts["id"]).to_pylist()
    for name, row in zip(ids, rows, strict=True):
        if row is None:
            raise UsageError(f"No paper up to {slice_.until} mentions {name!r}.")
        if slice_.concepts["vague"][row].as_py():
            raise UsageError(f"{name!r} is vague or hidden. `platform concepts show` lets it in.")
    return list(rows)
