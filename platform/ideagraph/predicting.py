"""Searches a slice for a trained model's best ideas."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ideagraph.errors import UsageError
from ideagraph.progress import progress
from ideagraph_models.eligibility import Vectors
from ideagraph_models.model import Model
from ideagraph_models.proposing import MAX_SIZE, Found, Proposed, best, propose, propose_near
from ideagraph_models.slice import MIN_PAPERS, Floats, Ints, Slice
from ideagraph_models.text import text_vectors

SIZE = 3


def kind_and_size(model: Model, kind: str | None = None, size: int | None = None, named: int = 0) -> tuple[str, int]:
    """What a user left open, filled in for a model and for ideas about so many concepts."""
    if model.only_solutions and kind not in (None, "solution"):
        raise UsageError("This model proposes only solutions. Name another with --model, or run: platform train")
    kind = "solution" if model.only_solutions else kind
    size = size or (2 if kind == "pair" else max(2 if kind == "solution" else SIZE, named + 1))
    by_size = "pair" if size == 2 else "combination"
    if not 2 <= size <= MAX_SIZE or kind not in (None, "solution", by_size):
        raise UsageError(f"A pair has size 2, a combination from 3 to {MAX_SIZE}, and a solution from 2 to {MAX_SIZE}.")
    if named >= size:
        raise UsageError(f"{named} concepts leave no room in a set of {size}. Ask for a larger --size.")
    return kind or by_size, size


def best_ideas(
    model: Model,
    slice_: Slice,
    kind: str,
    size: int,
    top: int,
    named: Sequence[int] = (),
    *,
    search: str | None = None,
    seed: int = 0,
) -> Proposed:
    """The `top` new ideas of `size` concepts. Each holds all the concepts that are `named` by row number."""
    vectors = _vectors(model)
    with progress("Searching for new ideas"):
        if kind == "solution":
            from ideagraph_models.solutions.searching import propose_solutions

            sets, scores = propose_solutions(slice_, model, size, top, vectors, named, search, seed)
        elif search in (None, "nominees"):
            sets, scores = propose(slice_, model.scorer(slice_), size, top, vectors, named)
        else:
            raise UsageError(f"--search {search} is for --kind solution.")
    if not len(sets):
        raise UsageError(
            f"No new {kind} of {size} concepts, each with {MIN_PAPERS} papers or more, was found. "
            "Load more papers, or predict another --kind or --size."
        )
    return Proposed(kind, sets, scores, probabilities(model, slice_, kind, sets, scores))


def best_near(
    model: Model, slice_: Slice, kind: str, size: int, top: int, named: Sequence[int], near: Sequence[int], seed: int
) -> Proposed:
    """Like `best_ideas`, where each idea also holds one of the `near` concepts. Each of those has an even share."""
    found: list[Found] = []
    if kind == "solution":
        for one in near:
            with suppress(UsageError):
                some = best_ideas(model, slice_, kind, size, top // len(near), [*named, one], seed=seed)
                found.append((some.sets, some.scores))
    elif near:
        with progress("Searching for new ideas"):
            found = propose_near(slice_, model.scorer(slice_), size, top // len(near), _vectors(model), named, near)
    if not found:
        raise UsageError(f"As of {slice_.until}, no new idea holds a concept of this work.")
    sets, scores = map(np.concatenate, zip(*found, strict=True))
    sets, once = np.unique(sets, axis=0, return_index=True)
    sets, scores = best(sets, scores[once], top)
    return Proposed(kind, sets, scores, probabilities(model, slice_, kind, sets, scores))


def _vectors(model: Model) -> Vectors:
    return partial(text_vectors, device=model.resources.device, cache=model.resources.cache)


def probabilities(model: Model, slice_: Slice, kind: str, sets: Ints, scores: Floats) -> Floats | None:
    """None unless the model was back-tested on ideas like these."""
    if slice_.counts[sets].min() < MIN_PAPERS:
        return None
    if kind == "solution":
        return model.solution_probabilities(slice_, scores) if sets.shape[1] == 2 else None
    return model.probabilities(slice_, sets.shape[1], scores)
