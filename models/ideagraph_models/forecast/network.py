"""The network of `forecast`.

    concept = MLP(its measures) + a message from its neighbours      (concepts, width)
    pair = MLP(its measures, its ends' sum and product)              (pairs, hidden / 2)
    set = MLP(the mean and extremes of its pairs)                    two logits

The first logit is for appearing in a paper. The second is for being real, and not a real set with
one member replaced.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor, nn

from ideagraph_models.graph import ConceptGraph
from ideagraph_models.slice import Ints

APPEARS, IS_REAL = 0, 1


@dataclass(frozen=True)
class Group:
    """Sets of one size. `uses` has a row for each, with the row numbers of its pairs in `ends` and `measures`."""

    uses: Tensor
    ends: Tensor
    measures: Tensor

    def __len__(self) -> int:
        return len(self.uses)

    def __getitem__(self, rows: Ints | slice) -> "Group":
        return Group(self.uses[rows], self.ends, self.measures)


@dataclass(frozen=True)
class Scene:
    """The measures of some concepts as of a year, and the graph between them."""

    concepts: Tensor
    graph: ConceptGraph


class Standardise(nn.Module):
    mean: Tensor
    scale: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))

    def adapt(self, sample: Tensor) -> None:
        self.mean, self.scale = sample.mean(0), 1 / (sample.std(0, correction=0) + 0.05)

    def forward(self, values: Tensor) -> Tensor:
        return (values - self.mean) * self.scale


class Network(nn.Module):
    def __init__(self, concept_inputs: int, pair_inputs: int, hidden: int, noise: float, *, messages: bool) -> None:
        super().__init__()
        width, self._noise = -(-hidden // 2), noise
        self.concept_inputs, self.pair_inputs = Standardise(concept_inputs), Standardise(pair_inputs)
        self.concept = nn.Sequential(nn.Linear(concept_inputs, hidden), nn.SiLU(), nn.Linear(hidden, width))
        self.message = nn.Linear(width, width) if messages else None
        self.pair = nn.Sequential(
            nn.Linear(pair_inputs + 2 * width, hidden), nn.SiLU(), nn.Linear(hidden, width), nn.SiLU()
        )
        self.set = nn.Sequential(nn.Linear(5 * width + 1, 2 * hidden), nn.SiLU(), nn.Linear(2 * hidden, 2))

    def states(self, scene: Scene) -> Tensor:
        inputs = self.concept_inputs(scene.concepts)
        # A field has few busy concepts. Blurred, they cannot be told apart and their futures learnt by heart.
        states: Tensor = self.concept(inputs + self._noise * torch.randn_like(inputs) if self.training else inputs)
        return states + torch.tanh(self.message(scene.graph.spread(states))) if self.message else states

    def forward(self, states: Tensor, groups: Sequence[Group]) -> Tensor:
        """(sets, 2), in the groups' order."""
        uses = [group.uses.flatten() for group in groups]
        ends = torch.cat([group.ends.index_select(0, used) for group, used in zip(groups, uses, strict=True)])
        measures = torch.cat([group.measures.index_select(0, used) for group, used in zip(groups, uses, strict=True)])
        first, second = (states.index_select(0, end) for end in ends.T)
        sums = first + second
        pairs = self.pair(torch.cat([self.pair_inputs(measures), sums, first * second], 1))
        counts = [len(used) for used in uses]
        pooled = torch.cat(
            [_pool(*parts) for parts in zip(groups, pairs.split(counts), sums.split(counts), strict=True)]
        )
        logits: Tensor = self.set(pooled).float()
        # Each further member makes a set far rarer, and the differences between sets wider.
        sizes = (6 / (pooled[:, -1] + 2)).clamp(max=5)
        return torch.stack([(1.5 * logits[:, APPEARS] - 3) * sizes + 1, 3 * logits[:, IS_REAL]], 1)


def _pool(group: Group, pairs: Tensor, sums: Tensor) -> Tensor:
    count, each = group.uses.shape
    members = _members(each).to(pairs.device)
    size = pairs.new_full((count, 1), 6 / len(members) - 2)
    if each == 1:
        return torch.cat([pairs, pairs, pairs, pairs, sums, size], 1)
    pairs = pairs.view(count, each, -1)
    oddest = (members @ pairs).amin(1)
    extremes = pairs.amin(1), pairs.amax(1)
    return torch.cat([pairs.mean(1), *extremes, oddest, sums.view(count, each, -1).mean(1), size], 1)


@cache
def _members(pairs: int) -> Tensor:
    """Members by pairs, for a set with so many pairs: what averages each member's pairs."""
    size = round((2 * pairs) ** 0.5 + 0.5)
    return torch.eq(torch.triu_indices(size, size, 1)[:, None], torch.arange(size)[:, None]).sum(0).div(size - 1)
