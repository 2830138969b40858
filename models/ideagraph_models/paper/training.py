"""The course by which the paper's networks learn to tell new sets from false ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from ideagraph_models.errors import nothing_to_learn
from ideagraph_models.fitting import Course, Random, Step, judging_loss
from ideagraph_models.metrics import f1, ranks
from ideagraph_models.negatives import corrupt, uniformly
from ideagraph_models.paper.networks import SetNetwork
from ideagraph_models.paper.settings import Settings
from ideagraph_models.paper.snapshot import Snapshot
from ideagraph_models.products import numbered
from ideagraph_models.sets import PAD, paper_sets, stack
from ideagraph_models.slice import Floats, Ints, Slice
from ideagraph_models.trials import Trial, make_trial, new_sets, pool_of, required, thinned
from ideagraph_models.workers import own_rows

# Trimmed sets teach how known concepts combine, and whole ones how to read a name that has no paper yet.
_VIEWS = ("trimmed", "all")
_VALIDATION_COPIES = 30
# With more concepts than the first, a pool has only the second's number of rare ones. Each pool draws its own, or a
# network would learn them by heart.
MOST_CONCEPTS, RARE_POOL = 150_000, 4_000


@dataclass(frozen=True)
class Lesson:
    """Sets, each kind with the concepts that may replace a member, and the snapshot on which they are scored."""

    snapshot: Snapshot
    kinds: list[tuple[Ints, Ints]]


@dataclass(frozen=True)
class Exam:
    """The validation year's trials, and the snapshot on which they are scored."""

    snapshot: Snapshot
    trials: list[Trial]
    by_f1: bool

    @property
    def sets(self) -> Ints:
        return stack([trial.sets for trial in self.trials])

    def quality(self, scores: Floats) -> float:
        """Of the scores of `sets`."""
        parts = np.split(scores, np.cumsum([len(trial.true) + len(trial.false) for trial in self.trials])[:-1])
        split = [trial.split(part) for trial, part in zip(self.trials, parts, strict=True)]
        # The mean of log(1 / rank) rewards the top of the list as Hits@10 does, and is less noisy.
        return sum(f1(*two, 0) if self.by_f1 else float(np.exp(-np.log(ranks(*two)).mean())) for two in split)


@dataclass(frozen=True)
class Teacher:
    """Teaches the years before the slice's last, and examines on that.

    `examples` makes of papers' sets those that the network learns from. If `frugal`, the false sets are drawn
    once and not in every epoch, and few sets validate.
    """

    slice: Slice
    settings: Settings
    snapshot: Callable[[Slice, Ints], Snapshot]
    examples: Callable[[Ints, Random], Ints]
    frugal: bool

    def course(self, network: SetNetwork, seed: int) -> Course:
        settings = self.settings
        if not settings.by_year:
            steps = partial(self._batches, network, self._one_lesson())
        elif self.frugal and not settings.fine_tune:
            random = np.random.default_rng(seed)
            losses = [self._loss(network, lesson, random) for lesson in self.yearly_lessons(seed)]
            steps = partial(_always, [partial(_again, loss) for loss in losses])
        else:
            steps = partial(_always, [partial(self._step, network, lesson) for lesson in self.yearly_lessons(seed)])
        exam = self.exam(seed)
        logits = network.prepare(exam.snapshot, exam.sets)
        quality = torch.no_grad()(lambda: exam.quality(logits().cpu().numpy()))
        return Course(steps, settings.epochs, settings.rate, quality=quality, patience=settings.patience)

    def yearly_lessons(self, seed: int) -> list[Lesson]:
        """Each year's new sets, from at most `papers` of its papers, on the snapshot of the years before."""
        lessons: list[Lesson] = []
        whole, random = self.slice, np.random.default_rng(seed)
        for year in np.unique(whole.years[whole.years < whole.until])[:0:-1].tolist():
            past, chosen = whole.cut(year - 1), np.zeros(whole.papers.num_rows, bool)
            chosen[random.permutation(np.flatnonzero(whole.years == year))[: self.settings.papers]] = True
            some, pools = whole.select(chosen), {view: pool_of(whole, past, year, view) for view in _VIEWS}
            if self._is_large:
                pools = {view: thinned(past, pool, RARE_POOL, random) for view, pool in pools.items()}
            kinds = [(new_sets(some, past, year, view), pool) for view, pool in pools.items()]
            if len(kinds[0][0]):
                lessons.insert(0, Lesson(self.snapshot(past, _members(*chain(*kinds))), kinds))
            if len(lessons) == self.settings.years:
                break
        if not lessons:
            raise nothing_to_learn(whole.until - 1)
        return lessons

    def exam(self, seed: int) -> Exam:
        whole, year, by_f1 = self.slice, self.slice.until, self.settings.select == "f1"
        copies, most = self.settings.negatives if by_f1 else _VALIDATION_COPIES, 150 if self.frugal else 1_000
        trial = partial(make_trial, whole, year - 1, year, thin=self._is_large)
        trials = [trial(view, copies=copies, most=most, seed=seed) for view in _VIEWS[by_f1:]]
        required(trials[-1], year - 1, year)  # another field's year may have whole sets and no trimmed ones
        trials = [one for one in trials if len(one.true)]
        return Exam(self.snapshot(whole.cut(year - 1), _members(*(one.sets for one in trials))), trials, by_f1)

    def batch(self, lesson: Lesson, random: Random) -> tuple[Ints, int]:
        """This worker's true sets and then each one's false copies, and how many are true."""
        true, false, copies = [], [], self.settings.negatives
        for sets, pool in lesson.kinds:
            chosen = random.permutation(len(sets))[: -(-self.settings.batch // len(lesson.kinds))]
            examples = self.examples(sets[chosen], random)
            corrupted, whole = corrupt(examples, uniformly(pool), copies, random)
            rows = own_rows(int(whole.sum()))
            true.append(examples[whole][rows])
            false.append(corrupted[(copies * rows[:, None] + np.arange(copies)).ravel()])
        return stack(true + false), sum(map(len, true))

    @property
    def _is_large(self) -> bool:
        return bool(np.count_nonzero(self.slice.counts) > MOST_CONCEPTS)

    def _one_lesson(self) -> Lesson:
        past = self.slice.cut(self.slice.until - 1)
        sets = stack([paper_sets(past, year) for year in {past.until, *past.years.tolist()}])
        if not len(sets):
            raise nothing_to_learn(past.until)
        pool = np.flatnonzero(past.counts)
        return Lesson(self.snapshot(past, pool), [(sets, pool)])

    def _batches(self, network: SetNetwork, lesson: Lesson, random: Random) -> list[Step]:
        [(sets, pool)] = lesson.kinds
        examples = random.permutation(self.examples(sets, random))
        parts = np.array_split(examples, -(-len(examples) // self.settings.batch))
        return [partial(self._step, network, Lesson(lesson.snapshot, [(part, pool)])) for part in parts]

    def _step(self, network: SetNetwork, lesson: Lesson, random: Random) -> Tensor:
        return self._loss(network, lesson, random)()

    def _loss(self, network: SetNetwork, lesson: Lesson, random: Random) -> Callable[[], Tensor]:
        sets, count = self.batch(lesson, random)
        logits = network.prepare(lesson.snapshot, sets)

        def loss() -> Tensor:
            every = logits()
            true, false = every[:count], every[count:].view(count, -1)
            if self.settings.select == "f1":
                return torch.cat([softplus(-true), softplus(false).flatten()]).mean()
            return judging_loss(true, false)

        return loss


def _members(*parts: Ints) -> Ints:
    return numbered(np.concatenate([part[part != PAD] for part in parts]))[0]


def _always(steps: list[Step], _: Random) -> list[Step]:
    return steps


def _again(loss: Callable[[], Tensor], _: Random) -> Tensor:
    return loss()
