"""`forecast`: small networks over measures of concepts and pairs, trained as of several earlier years."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import numpy as np
from scipy.special import log_expit

from ideagraph_models.checkpoints import Checkpoint
from ideagraph_models.errors import ModelError, nothing_to_learn
from ideagraph_models.forecast.branch import Branch
from ideagraph_models.forecast.history import History, core_of
from ideagraph_models.forecast.lessons import Case, Lesson, make_case
from ideagraph_models.forecast.network import APPEARS, IS_REAL
from ideagraph_models.forecast.settings import ForecastSettings
from ideagraph_models.forecast.staging import SETS, SOLUTIONS, Stage
from ideagraph_models.model import Model, Scorer, lazy_scorer
from ideagraph_models.sets import by_size
from ideagraph_models.slice import Floats, Ints, Slice
from ideagraph_models.solutions.triples import Triples
from ideagraph_models.text import text_vectors
from ideagraph_models.trials import MAX_BUSY
from ideagraph_models.years import without_part_year


class Forecast(Model):
    Settings = ForecastSettings
    _branches: dict[str, Branch]
    # The last slice that was asked about, and its scorers. One request may search it many times.
    _asked: tuple[Slice, dict[tuple[str, int], Scorer]] | None = None

    def fit(self, slice_: Slice, seed: int, horizon: int) -> None:
        self._branches, self._asked = {}, None
        by_cutoff = self._lessons(slice_, horizon, seed)
        for number, name in enumerate((SETS, SOLUTIONS)):
            if lessons := [one[name] for one in by_cutoff if name in one]:
                checkpoint = Checkpoint.of(self, slice_, seed, horizon, number)
                self._branches[name] = Branch.fit(lessons, horizon, seed, self.settings, self.resources, checkpoint)

    def scorer(self, slice_: Slice) -> Scorer:
        return self._head(slice_, SETS, APPEARS)

    def judge(self, slice_: Slice) -> Scorer:
        return self._head(slice_, SETS, IS_REAL)

    def solver(self, slice_: Slice) -> Scorer:
        """Several solutions must meet the problem in one paper, and each that is untried must come to solve it."""
        if SOLUTIONS not in self._branches:
            raise ModelError("This training of forecast learnt no solutions. Run: platform train")
        single, together, solved = self._head(slice_, SOLUTIONS, APPEARS), self.scorer(slice_), Triples(slice_).solved

        def score(sets: Ints) -> Floats:
            if sets.shape[1] == 2:
                return single(sets)
            pairs = np.column_stack([np.repeat(sets[:, 0], sets.shape[1] - 1), sets[:, 1:].ravel()])
            untried = np.where(solved[tuple(pairs.T)] > 0, 0, log_expit(single(pairs)))
            return np.asarray(together(sets) + untried.reshape(len(sets), -1).mean(axis=1), np.float32)

        return score

    def probabilities(self, slice_: Slice, size: int, scores: Floats) -> Floats | None:
        return self._branches[SETS].probabilities(slice_, size, scores)

    def solution_probabilities(self, slice_: Slice, scores: Floats) -> Floats | None:
        return self._branches[SOLUTIONS].probabilities(slice_, 2, scores)

    def save(self, folder: Path) -> None:
        for name, branch in self._branches.items():
            branch.save(folder / name)

    def load(self, folder: Path) -> None:
        self._asked = None
        names = [name for name in (SETS, SOLUTIONS) if (folder / f"{name}.json").exists()]
        self._branches = {name: Branch.load(folder / name, self.settings, self.resources) for name in names}

    def _lessons(self, slice_: Slice, horizon: int, seed: int) -> list[dict[str, Lesson]]:
        """One cut-off is measured while the next one's sets are chosen. Each is mostly work for a single core."""

        def measured(case: Case, history: History) -> dict[str, Lesson]:
            return case.lessons(self._stage(history))

        found: list[Future[dict[str, Lesson]]] = []
        with ThreadPoolExecutor(1) as pool:
            for case in self._cases(slice_, horizon, seed):
                history = self._history(case.past, case.concepts)
                if found:
                    found[-1].result()
                found.append(pool.submit(measured, case, history))
                self.resources.advance(1)
        if not found:
            raise nothing_to_learn(slice_.until)
        return [future.result() for future in found]

    def _cases(self, slice_: Slice, horizon: int, seed: int) -> Iterator[Case]:
        """The latest first. They reach back far enough for one to have seen its whole horizon, if the slice does."""
        count, solutions = 0, "solutions" not in self.settings.left_out
        for cutoff in sorted(slice_.per_year)[-2::-1]:
            wanted = count < self.settings.cutoffs or cutoff + horizon <= slice_.until
            if wanted and (case := make_case(slice_, cutoff, horizon, self._vectors, seed, solutions=solutions)):
                count += 1
                yield case
                if count >= self.settings.cutoffs and case.years == horizon:
                    return

    def _head(self, slice_: Slice, name: str, head: int) -> Scorer:
        if not self._asked or self._asked[0] is not slice_:
            self._asked = slice_, {}
        if (name, head) not in (scorers := self._asked[1]):
            scorers[name, head] = self._scorer(without_part_year(slice_), name, head)
        return scorers[name, head]

    def _scorer(self, slice_: Slice, name: str, head: int) -> Scorer:
        branch = self._branches[name]

        def build(concepts: Ints) -> Scorer:
            view = self._stage(self._history(slice_, concepts)).view(name)

            def score(sets: Ints) -> Floats:
                scores = np.empty(len(sets), np.float32)
                for rows, members in by_size(sets):
                    scores[rows] = branch.logits(view.scene, view.groups([members])[0])[:, head]
                return scores

            return score

        return lazy_scorer(np.union1d(core_of(slice_), slice_.busiest(MAX_BUSY)), build)

    def _history(self, slice_: Slice, concepts: Ints) -> History:
        return History(slice_, concepts, self._vectors, self.resources.cache)

    def _stage(self, history: History) -> Stage:
        return Stage(history, self.settings.left_out, self.resources.device)

    def _vectors(self, names: list[str]) -> Floats:
        return text_vectors(names, self.settings.encoder, self.resources.device, self.resources.cache)
