"""What `forecast` learns from at each cut-off year, and its loss."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ideagraph_models.eligibility import Vectors
from ideagraph_models.fitting import Random, judging_loss
from ideagraph_models.forecast.calibration import exposure
from ideagraph_models.forecast.candidates import COPIES, QUOTAS, Outcomes, line_ups, outcomes, solution_outcomes
from ideagraph_models.forecast.network import APPEARS, IS_REAL, Group, Network, Scene
from ideagraph_models.forecast.staging import SETS, SOLUTIONS, Stage
from ideagraph_models.slice import Ints, Slice
from ideagraph_models.trials import working_concepts
from ideagraph_models.workers import own_rows

BATCH = 2_048
LINE_UPS = 64
JUDGING_WEIGHT = 0.1


@dataclass(frozen=True)
class Lesson:
    """`years` is how many followed the cut-off, up to the horizon."""

    cutoff: int
    years: int
    exposure: float
    scene: Scene
    outcomes: list[tuple[Group, Outcomes]]
    line_ups: list[Group]

    @property
    def size(self) -> int:
        return sum(len(group) for group, _ in self.outcomes)


@dataclass(frozen=True)
class Case:
    """The sets of one cut-off and what became of them, before they are measured."""

    past: Slice
    years: int
    exposure: float
    concepts: Ints
    outcomes: list[Outcomes]
    line_ups: list[Ints]
    solutions: Outcomes | None

    def lessons(self, stage: Stage) -> dict[str, Lesson]:
        """One for each network to which something new happened after the cut-off."""

        def lesson(name: str, found: list[Outcomes], real: list[Ints]) -> Lesson:
            view = stage.view(name)
            groups = view.groups([*(one.sets for one in found), *real])
            grouped = list(zip(groups, found, strict=False))
            return Lesson(self.past.until, self.years, self.exposure, view.scene, grouped, groups[len(found) :])

        lessons = {SETS: lesson(SETS, self.outcomes, self.line_ups)}
        return lessons | ({SOLUTIONS: lesson(SOLUTIONS, [self.solutions], [])} if self.solutions else {})


def make_case(slice_: Slice, cutoff: int, horizon: int, vectors: Vectors, seed: int, *, solutions: bool) -> Case | None:
    """None if nothing new happened after the cut-off."""
    past, future = slice_.cut(cutoff), slice_.between(cutoff + 1, min(cutoff + horizon, slice_.until))
    random, pool = np.random.default_rng([seed, cutoff]), working_concepts(past)
    found = outcomes(past, future, pool, vectors, random)
    if not any(one.appeared.any() for one in found):
        return None
    real = line_ups(slice_, past, random)
    solved = solution_outcomes(past, future, pool, vectors, random) if solutions else None
    concepts = np.unique(np.concatenate([pool, *(sets.ravel() for sets in real)]))
    return Case(past, future.until - cutoff, exposure(past, future.papers.num_rows), concepts, found, real, solved)


class Learner(nn.Module):
    """The network, with a free level for each lesson and size: how much a period published is not its to guess."""

    def __init__(self, network: Network, lessons: list[Lesson]) -> None:
        super().__init__()
        self.network, self._lessons = network, lessons
        self.levels = nn.Parameter(torch.zeros(len(lessons), max(QUOTAS) + 1))

    def loss(self, number: int, random: Random) -> Tensor:
        lesson, groups, labels, offsets, sizes = self._lessons[number], [], [], [], []
        for group, one in lesson.outcomes:
            rows = _sample(len(group), BATCH / lesson.size, random)
            groups.append(group[rows])
            labels.append(one.appeared[rows])
            offsets.append(one.offsets[rows] + np.log(lesson.exposure))
            sizes.append(np.full(len(rows), one.sets.shape[1]))
        count = sum(map(len, groups))
        for group in lesson.line_ups:
            rows = _sample(len(group) // (COPIES + 1), LINE_UPS * (COPIES + 1) / sum(map(len, lesson.line_ups)), random)
            groups.append(group[(rows[:, None] * (COPIES + 1) + np.arange(COPIES + 1)).ravel()])
        logits = self.network(self.network.states(lesson.scene), groups)
        label, offset = (logits.new_tensor(np.concatenate(column)) for column in (labels, offsets))
        size = torch.from_numpy(np.concatenate(sizes)).to(logits.device)
        levels = 3 * self.levels[number].index_select(0, size)
        loss = binary_cross_entropy_with_logits(logits[:count, APPEARS] + offset + levels, label)
        if not lesson.line_ups:
            return loss
        judged = logits[count:, IS_REAL].view(-1, COPIES + 1)
        return loss + JUDGING_WEIGHT * judging_loss(judged[:, 0], judged[:, 1:])


def _sample(count: int, share: float, random: Random) -> Ints:
    rows = random.choice(count, min(int(np.ceil(share * count)), count), replace=False)
    return rows[own_rows(len(rows))]
