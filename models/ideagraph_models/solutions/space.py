"""The problem-solution ideas that may be proposed: a problem, and then one or more solutions."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
from scipy import sparse

from ideagraph_models.baselines import half_walk
from ideagraph_models.eligibility import Eligible, Vectors
from ideagraph_models.products import blocks, crossed, dense
from ideagraph_models.proposing import WALK_SHARE, Found, best
from ideagraph_models.sets import contained
from ideagraph_models.slice import Ints, Mask, Slice
from ideagraph_models.solutions.triples import Triples


class Space:
    """A pair is open only if no sentence has named the two together, even by way of narrower concepts.

    Any sentence counts, not only one that says "solves": a harm that was read as a mere listing must not
    come back as a treatment. What a class of drugs causes is held against each of its drugs.
    """

    def __init__(self, slice_: Slice, vectors: Vectors | None, named: Sequence[int] = ()) -> None:
        self.slice, self.triples, self.named = slice_, Triples(slice_), np.array(named, np.int64)
        self._eligible = Eligible(slice_, vectors, named)
        self.problems, self.solutions = self.triples.sides(self._eligible.active)
        up, against = slice_.ancestors, self.triples.against
        self._barred = sparse.csr_array(up.T @ against @ up + up @ against @ up.T)
        self._closed = sparse.csr_array(up.T @ self.triples.stated @ up + self._barred)

    def pools(self, size: int) -> list[Ints]:
        """What may stand at each place of an idea. The named concepts have their places to themselves."""
        problem, solutions = self.triples.sides(self.named)
        free = [self.solutions] * (size - 1 - len(solutions))
        return [problem if len(problem) else self.problems, *solutions[:, None], *free]

    def allowed(self, sets: Ints) -> Mask:
        """Among several solutions some may be known to solve the problem, if no paper has all of them."""
        problem, fit = sets[:, 0], np.ones(len(sets), bool)
        if not len(sets):
            return fit
        for solution in sets.T[1:]:
            open_ = self._closed[problem, solution] == 0
            if sets.shape[1] > 2:
                open_ |= (self.triples.solved[problem, solution] > 0) & (self._barred[problem, solution] == 0)
            fit &= open_ & self.triples.typed(problem, solution)
        for first, second in combinations(np.searchsorted(self._eligible.active, sets).T, 2):
            fit &= self._eligible.related[first, second] == 0
        if sets.shape[1] > 2 and fit.any():
            fit[fit] = ~contained(sets[fit], self.slice.covered, self.slice.papers_under)
        return fit

    def every_pair(self) -> Iterator[Ints]:
        """The allowed pairs, a block of problems at a time."""
        for problems, solutions, open_ in self._blocks():
            row, column = np.nonzero(open_)
            if len(row):
                yield np.column_stack([problems[row], solutions[column]])

    def nominees(self, count: int) -> Ints:
        """The allowed pairs with the strongest recent link and two-step walk, the strongest first."""
        links, steps, popularity = self.slice.links, half_walk(self.slice.links), self.slice.popularity()
        found: Found = np.zeros((0, 2), np.int64), np.zeros(0, np.float32)
        for problems, solutions, open_ in self._blocks():
            strengths = dense(links[problems][:, solutions]) + WALK_SHARE * crossed(steps[problems], steps[solutions])
            strengths += np.outer(popularity[problems], popularity[solutions]) / popularity.sum()
            row, column = np.nonzero(open_)
            sets = np.column_stack([problems[row], solutions[column]])
            found = best(np.concatenate([found[0], sets]), np.append(found[1], strengths[open_]), count)
        return found[0]

    def _blocks(self) -> Iterator[tuple[Ints, Ints, Mask]]:
        every, solutions = self.pools(2)
        columns = np.searchsorted(self._eligible.active, solutions)
        for problems in (every[rows] for rows in blocks(len(every), 2 * len(solutions))):
            open_ = self._eligible.partners(np.searchsorted(self._eligible.active, problems), columns)
            open_ &= dense(self._closed[problems][:, solutions]) == 0
            yield problems, solutions, open_ & self.triples.typed(problems[:, None], solutions)
