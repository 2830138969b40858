"""Scores for (head, relation, tail) triples. Higher is truer.

    TransE (Bordes et al. 2013)    -|h + r - t|, with h and t of unit length
    RESCAL (Nickel et al. 2012)    h . R t
    LFM (Jenatton et al. 2012)     (h + y) . R (t + z), with R of low rank

Each is a `source` vector for the head and a `target` for the tail, compared by distance or by dot product.
"""

from typing import ClassVar

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

_LFM_RANK = 32


class Table(nn.Embedding):
    """A free vector for each entity, starting out at about unit length."""

    def reset_parameters(self) -> None:
        nn.init.normal_(self.weight, std=self.embedding_dim**-0.5)


class UnitTable(Table):
    def forward(self, input: Tensor) -> Tensor:
        return normalize(super().forward(input))


class FromText(nn.Module):
    """The paper's equation 2: sigmoid(W x + b). An entity's x is its `text`, and any `counts`, which never drop out."""

    text: Tensor
    counts: Tensor

    def __init__(self, text: Tensor, counts: Tensor, dimensions: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("text", text, persistent=False)
        self.register_buffer("counts", counts, persistent=False)
        self.dropout, self.layer = nn.Dropout(dropout), nn.Linear(text.shape[1] + counts.shape[1], dimensions)

    def forward(self, entities: Tensor) -> Tensor:
        inputs = torch.cat([self.dropout(self.text[entities]), self.counts[entities]], 1)
        return torch.sigmoid(self.layer(inputs).float())


class Interaction(nn.Module):
    by_distance: ClassVar[bool] = False

    def __init__(self, entities: nn.Module, relations: int, dimensions: int) -> None:
        super().__init__()
        self.entities = entities

    def source(self, heads: Tensor, relations: Tensor) -> Tensor:
        """Of the heads' vectors. There is a relation for each, or one for all."""
        raise NotImplementedError

    def target(self, tails: Tensor) -> Tensor:
        return tails

    def each(self, sources: Tensor, targets: Tensor) -> Tensor:
        """The score of each source with its own target."""
        return -torch.linalg.vector_norm(sources - targets, dim=-1) if self.by_distance else (sources * targets).sum(-1)

    def grid(self, sources: Tensor, targets: Tensor) -> Tensor:
        """Sources by targets. A distance is squared here, which keeps the order and makes this one matrix product."""
        if not self.by_distance:
            return sources @ targets.T
        with torch.autocast("cuda", enabled=False):  # a small difference of large terms, which bfloat16 would lose
            return torch.addmm(-targets.square().sum(1), sources, targets.T, alpha=2) - sources.square().sum(1)[:, None]


class TransE(Interaction):
    by_distance = True

    def __init__(self, entities: nn.Module, relations: int, dimensions: int) -> None:
        super().__init__(entities, relations, dimensions)
        self.relations = Table(relations, dimensions)

    def source(self, heads: Tensor, relations: Tensor) -> Tensor:
        moved: Tensor = heads + self.relations(relations)
        return moved


class Rescal(Interaction):
    def __init__(self, entities: nn.Module, relations: int, dimensions: int) -> None:
        super().__init__(entities, relations, dimensions)
        self.matrices = nn.Parameter(torch.randn(relations, dimensions, dimensions) / dimensions**0.5)

    def source(self, heads: Tensor, relations: Tensor) -> Tensor:
        return torch.einsum("ni,nij->nj", heads, self.matrices[relations])


class Lfm(Interaction):
    """The relations' matrices mix the same few of rank one. y and z give a head and a tail a bias of their own."""

    def __init__(self, entities: nn.Module, relations: int, dimensions: int) -> None:
        super().__init__(entities, relations, dimensions)
        self.u, self.v = nn.Linear(dimensions, _LFM_RANK), nn.Linear(dimensions, _LFM_RANK)
        self.mixes = nn.Parameter(torch.ones(relations, _LFM_RANK))

    def source(self, heads: Tensor, relations: Tensor) -> Tensor:
        mixed: Tensor = self.u(heads) * self.mixes[relations]
        return mixed

    def target(self, tails: Tensor) -> Tensor:
        projected: Tensor = self.v(tails)
        return projected
