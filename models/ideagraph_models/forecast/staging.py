"""Lays a slice's measures out as the tensors that a network of `forecast` reads."""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from ideagraph_models.forecast.history import History
from ideagraph_models.forecast.measures import Part, measure
from ideagraph_models.forecast.network import Group, Scene
from ideagraph_models.forecast.roles import roles
from ideagraph_models.graph import ConceptGraph
from ideagraph_models.products import Pairs
from ideagraph_models.sets import member_pairs
from ideagraph_models.slice import Floats, Ints

SETS, SOLUTIONS = "sets", "solutions"


class View:
    """Within, a concept is known by its place in the history's `concepts`."""

    def __init__(self, history: History, parts: Sequence[Part], graph: ConceptGraph, device: str) -> None:
        self._parts, self._device = parts, device
        self._places = np.zeros(history.slice.concepts.num_rows, np.int64)
        self._places[history.concepts] = np.arange(len(history.concepts))
        self.scene = Scene(self._table([column for part in parts for column in part.concepts]), graph)

    def groups(self, batches: Sequence[Ints]) -> list[Group]:
        """For batches of unpadded sets of the slice's concepts. A pair that several hold is measured once."""
        laid_out = [member_pairs(self._places[sets]) for sets in batches]
        every = np.concatenate([ends for ends, _, _ in laid_out])
        rows, first = (slice(None), slice(None)) if len(batches) == 1 else _once(every)
        pairs = Pairs(*every[first].T)
        measures = self._table([column for part in self._parts for column in part.pairs(pairs)])[rows]
        parts = measures.split([len(ends) for ends, _, _ in laid_out])
        return [
            Group(self._tensor(uses.reshape(len(sets), -1)), self._tensor(ends), part)
            for sets, (ends, _, uses), part in zip(batches, laid_out, parts, strict=True)
        ]

    def _table(self, columns: list[Floats]) -> Tensor:
        return self._tensor(np.array(columns, np.float32).T)

    def _tensor(self, array: Floats | Ints) -> Tensor:
        return torch.from_numpy(array).contiguous().to(self._device)


def _once(pairs: Ints) -> tuple[Ints, Ints]:
    """Each pair's place among the distinct ones, and where each of those first stands."""
    _, first, places = np.unique(pairs[:, 0] << 32 | pairs[:, 1], return_index=True, return_inverse=True)
    return places, first


class Stage:
    """Some concepts as of a year. The two networks share all their measures but those of roles."""

    def __init__(self, history: History, without: Collection[str], device: str) -> None:
        self._history, self._parts, self._device = history, measure(history, without), device
        rows, size = history.neighbours, len(history.concepts)
        columns = history.core_rows.astype(rows.indices.dtype)[rows.indices]
        self._graph = ConceptGraph(sparse.csr_array((rows.data, columns, rows.indptr), shape=(size, size)), device)

    def view(self, name: str) -> View:
        parts = [*self._parts, roles(self._history)] if name == SOLUTIONS else self._parts
        return View(self._history, parts, self._graph, self._device)
