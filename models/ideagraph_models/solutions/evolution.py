"""The genetic algorithm: selection, crossover and mutation, each on the whole population at once.

The paper's genes are the entries of the vectors. Its fitness is best for any p with s = p + r, so
that population drifts to vectors that name nothing, or collapses onto one triple. By default a gene
is therefore a whole concept, mutation steps to a concept with a nearby vector, and only ideas that
are allowed and were never met before may join the population.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ideagraph_models.model import Scorer
from ideagraph_models.products import blocks
from ideagraph_models.proposing import Found, best
from ideagraph_models.sets import set_keys
from ideagraph_models.slice import Floats, Ints
from ideagraph_models.solutions.settings import Evolution
from ideagraph_models.solutions.space import Space

_NEIGHBOURS = 30
# The share of mutations that leap to any concept, so that no region is out of reach.
_LEAPS = 0.3

# From concepts to their points.
Locate = Callable[[Ints], Floats]


class Breeder:
    def __init__(self, space: Space, size: int, locate: Locate, settings: Evolution, seed: int, device: str) -> None:
        self._space, self._settings, self._pools, self._device = space, settings, space.pools(size), device
        self._random = torch.Generator().manual_seed(seed)  # on the CPU, so that any device meets the same lots
        self._points = [torch.as_tensor(locate(pool), device=device) for pool in self._pools]
        self._sizes = torch.tensor([len(pool) for pool in self._pools], device=device)
        self.scored = 0

    def evolve(self, fitness: Scorer, top: int) -> Found:
        if self._settings.genes == "vectors":
            return self._survivors(fitness, top, lambda _: self._evolve_vectors(), 1)
        neighbours = [_nearest(points, points, _NEIGHBOURS + 1) for points in self._points]
        founders = self._founders(top)

        def breed(living: Ints) -> Tensor:
            # The known triples are the first parents, but being known they never join the population.
            parents = self._genes(living) if len(living) >= top else founders
            fitter = self._whole(len(parents), 2, 2, len(founders)).amin(0)  # the living come best first
            return self._step(self._cross(*parents[fitter]), neighbours)

        return self._survivors(fitness, top, breed, self._settings.generations)

    def draw(self, fitness: Scorer, top: int) -> Found:
        """Random search, with as many tries as `evolve` has children."""
        count = self._count(top)
        return self._survivors(fitness, top, lambda _: self._anyone(count), self._settings.generations)

    def _survivors(self, fitness: Scorer, top: int, breed: Callable[[Ints], Tensor], generations: int) -> Found:
        sets, scores, met = np.zeros((0, len(self._pools)), np.int64), np.zeros(0, np.float32), np.zeros(0, np.int64)
        for _ in range(generations):
            genes = breed(sets).cpu().numpy()
            born = np.column_stack([pool[column] for pool, column in zip(self._pools, genes.T, strict=True)])
            keys = pd.Index(set_keys(born))
            fresh = ~(keys.duplicated() | keys.isin(met))
            born, met = born[fresh][self._space.allowed(born[fresh])], np.append(met, keys[fresh])
            if len(born):
                self.scored += len(born)
                sets, scores = best(np.concatenate([sets, born]), np.append(scores, fitness(born)), self._count(top))
        return sets[:top], scores[:top]

    def _count(self, top: int) -> int:
        return max(self._settings.population or self._space.triples.solved.nnz, 2 * top)

    def _known(self) -> Tensor:
        """The known triples that the pools hold, as genes. Further solutions are drawn from the same problem's."""
        solved = self._space.triples.solved[self._pools[0]][:, self._space.solutions]
        problem = torch.as_tensor(solved.nonzero()[0], device=self._device).long()
        starts, columns = (torch.as_tensor(part, device=self._device) for part in (solved.indptr, solved.indices))
        genes = [problem]
        for place, pool in enumerate(self._pools[1:]):
            shift = self._chance(len(problem)) * starts.diff()[problem]
            drawn = columns[starts[problem] + shift.long()] if place else columns
            genes.append(drawn.long() * (pool is self._space.solutions))
        return torch.stack(genes, 1)

    def _founders(self, top: int) -> Tensor:
        known, count = self._known(), self._count(top)
        known = known[torch.randperm(len(known), generator=self._random)[:count]]
        return torch.cat([known, self._anyone(count - len(known))])

    def _cross(self, mothers: Tensor, fathers: Tensor) -> Tensor:
        """At the crossover rate, a child takes its genes from some point on from its father."""
        count, length = mothers.shape
        cuts = torch.where(self._chance(count) < self._settings.crossover, 1 + self._whole(length - 1, count), length)
        return torch.where(torch.arange(length, device=self._device) < cuts[:, None], mothers, fathers)

    def _step(self, genes: Tensor, neighbours: list[Tensor]) -> Tensor:
        steps = [
            near[gene, self._whole(near.shape[1], len(gene))] for near, gene in zip(neighbours, genes.T, strict=True)
        ]
        mutants = torch.where(self._chance(*genes.shape) < _LEAPS, self._anyone(len(genes)), torch.stack(steps, 1))
        return torch.where(self._chance(*genes.shape) < self._settings.mutation, mutants, genes)

    def _evolve_vectors(self) -> Tensor:
        """The paper's: roulette selection and Gaussian mutation. A part is named for the concept nearest to it.

        Nothing ever changes r, so a chromosome holds p + r and s alone.
        """
        founders = self._known() if not self._settings.population else self._founders(1)
        if not len(founders):
            return founders
        population = torch.cat([points[gene] for points, gene in zip(self._points, founders.T, strict=True)], 1)
        spread, count = population.std(0, correction=0), len(population)
        for _ in range(self._settings.generations):
            parts = population.view(count, len(self._pools), -1)
            fitness = 1 / ((parts[:, 1:] - parts[:, :1]).norm(dim=2).mean(1) + 1e-6)
            parents = torch.multinomial(fitness.cpu(), 2 * count, replacement=True, generator=self._random)
            population = self._cross(*population[parents.view(2, count)])
            hits = self._whole(population.numel(), round(self._settings.mutation * population.numel()))
            noise = torch.randn(len(hits), generator=self._random).to(self._device)
            population.view(-1)[hits] += noise * spread[hits % len(spread)]
        parts = population.view(count, len(self._pools), -1)
        return torch.cat([_nearest(parts[:, at], points, 1) for at, points in enumerate(self._points)], 1)

    def _genes(self, sets: Ints) -> Tensor:
        places = [np.searchsorted(pool, column) for pool, column in zip(self._pools, sets.T, strict=True)]
        return torch.as_tensor(np.column_stack(places), device=self._device)

    def _anyone(self, count: int) -> Tensor:
        return self._whole(2**40, count, len(self._pools)) % self._sizes

    def _chance(self, *shape: int) -> Tensor:
        return torch.rand(shape, generator=self._random).to(self._device)

    def _whole(self, limit: int, *shape: int) -> Tensor:
        return torch.randint(limit, shape, generator=self._random).to(self._device)


def _nearest(queries: Tensor, points: Tensor, count: int) -> Tensor:
    parts = (torch.cdist(queries[rows], points) for rows in blocks(len(queries), len(points)))
    return torch.cat([part.topk(min(count, len(points)), largest=False).indices for part in parts])
