"""Trains a network to tell each year's new sets from false ones, with early stopping."""

import copy
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn.functional import softplus

from ideagraph_models.csd import make_trial
from ideagraph_models.errors import ModelError
from ideagraph_models.metrics import ranks
from ideagraph_models.model import Resources
from ideagraph_models.sets import contained, corrupt, paper_sets, split_sets
from ideagraph_models.slice import Ints, Slice
from ideagraph_models.snapshot import Snapshot

log = logging.getLogger(__name__)

_VALIDATION_SETS = 1_000


@dataclass(frozen=True)
class Schedule:
    """An epoch takes one step for each of the last `years` training years, on at most `batch` of its sets."""

    epochs: int = 100
    patience: int = 8
    rate: float = 0.005
    years: int = 6
    batch: int = 2_048
    negatives: int = 5

    def __post_init__(self) -> None:
        if not min(self.epochs, self.patience, self.rate, self.years, self.batch, self.negatives) > 0:
            raise ModelError("epochs, patience, rate, years, batch and negatives must be over 0.")


@dataclass(frozen=True)
class _Lesson:
    """One year's new sets, with the snapshot and the concepts of the years before it."""

    sets: Ints
    snapshot: Snapshot
    pool: Ints


def train_on_sets(
    slice_: Slice,
    snapshot: Callable[[Slice, Ints], Snapshot],
    build: Callable[[int], Any],
    schedule: Schedule,
    seed: int,
    resources: Resources,
) -> Any:
    """The network that `build` makes for a number of inputs, at the epoch that ranks the slice's last year best."""
    random = np.random.default_rng(seed)
    torch.manual_seed(seed)
    past = slice_.cut(slice_.until - 1)
    trial = make_trial(slice_, past.until, slice_.until, seed, drop_unseen=True, most=_VALIDATION_SETS)
    validation = snapshot(past, np.flatnonzero(past.counts))
    lessons = _lessons(past, snapshot, schedule.years)

    network = build(validation.features.shape[1]).to(resources.device)
    optimizer = torch.optim.AdamW(network.parameters(), schedule.rate)
    best, best_epoch, weights = -1.0, 0, network.state_dict()
    for epoch in range(1, schedule.epochs + 1):
        network.train()
        for lesson in lessons:
            optimizer.zero_grad()
            _loss(network, lesson, schedule, random).backward()
            optimizer.step()
        # The mean of log(1 / rank) rewards the top of the list as Hits@10 does, and is less noisy.
        quality = float(np.exp(-np.log(ranks(*trial.scores(validation.scorer(network)))).mean()))
        if quality > best:
            best, best_epoch, weights = quality, epoch, copy.deepcopy(network.state_dict())
        resources.advance(1)
        if epoch - best_epoch >= schedule.patience:
            break
    log.info("Kept epoch %d of %d, the best on %d.", best_epoch, epoch, slice_.until)
    network.load_state_dict(weights)
    return network


def _lessons(slice_: Slice, snapshot: Callable[[Slice, Ints], Snapshot], years: int) -> list[_Lesson]:
    lessons: list[_Lesson] = []
    for year in np.unique(slice_.years)[:0:-1].tolist():
        past = slice_.cut(year - 1)
        sets = paper_sets(slice_, year, past.counts > 0)
        if len(sets := sets[~contained(sets, past.incidence)]):
            pool = np.flatnonzero(past.counts)
            lessons.insert(0, _Lesson(sets, snapshot(past, pool), pool))
        if len(lessons) == years:
            break
    if not lessons:
        raise ModelError(
            f"No paper up to {slice_.until} newly combines concepts of earlier years, so there is nothing to learn "
            "from. Training needs three years of papers at the least: load more, or cut at a later year."
        )
    return lessons


def _loss(network: Any, lesson: _Lesson, schedule: Schedule, random: np.random.Generator) -> Any:
    true = split_sets(lesson.sets[random.permutation(len(lesson.sets))[: schedule.batch]], random)
    false = corrupt(true, lesson.pool, schedule.negatives, random)
    logits = network.score(network.states(lesson.snapshot), lesson.snapshot.tensor(np.concatenate([true, false])))
    true_logits, false_logits = logits[: len(true)], logits[len(true) :].view(len(true), -1)
    # The first two terms make a logit of 0 even odds. The last ranks each set above its own false copies.
    ranking = torch.cat([true_logits[:, None], false_logits], 1).logsumexp(1) - true_logits
    return softplus(-true_logits).mean() + softplus(false_logits).mean() + ranking.mean()
