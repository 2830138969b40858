"""CP-gnn, of "Combinatorial Scientific Discovery" (section 4.1).

    states = GCN(text vector of each concept)        (concepts, hidden)
    score(S) = MLP(mean of the states of S)          one logit

It learns to tell real sets from copies with one member replaced. It departs from the paper thus:
- The encoder is small and frozen, and there are two graph layers with skip connections, not five.
- Links are weighted by recency, and a concept's input also holds its recent paper counts and type.
- Each year's new sets are scored on the graph of the years before, as they will be when forecasting.
  On the paper's one graph every true set is already linked, which no new set is.
- The MLP also sees the variance of the states, since a mean cannot tell one odd member from none.
"""

from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

from ideagraph_models.errors import ModelError
from ideagraph_models.model import Resources, Scorer
from ideagraph_models.sets import PAD
from ideagraph_models.slice import Ints, Slice
from ideagraph_models.snapshot import Snapshot, take_snapshot
from ideagraph_models.text import ENCODER
from ideagraph_models.training import Schedule, train_on_sets


@dataclass(frozen=True)
class CpGnnSettings(Schedule):
    encoder: str = ENCODER
    hidden: int = 64
    layers: int = 2
    dropout: float = 0.2

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.hidden < 1 or self.layers < 0 or not 0 <= self.dropout < 1:
            raise ModelError("hidden must be 1 or more, layers 0 or more, and dropout from 0 to under 1.")


class Network(nn.Module):
    def __init__(self, inputs: int, settings: CpGnnSettings) -> None:
        super().__init__()
        hidden = settings.hidden
        self.embed = nn.Linear(inputs, hidden)
        self.layers = nn.ModuleList(nn.Linear(hidden, hidden) for _ in range(settings.layers))
        self.mlp = nn.Sequential(
            nn.Linear(2 * hidden + 1, 2 * hidden), nn.ReLU(), nn.Dropout(settings.dropout), nn.Linear(2 * hidden, 1)
        )

    def states(self, snapshot: Snapshot) -> Tensor:
        states: Tensor = self.embed(snapshot.features)
        for layer in self.layers:
            states = states + torch.relu(layer(snapshot.graph.spread(states)))
        return states

    def score(self, states: Tensor, sets: Tensor) -> Tensor:
        real = sets != PAD
        sizes = real.sum(1, keepdim=True)
        members = states.index_select(0, sets[real])
        rows = real.nonzero()[:, 0]
        both = torch.cat([members, members.square()], 1)
        mean, squares = (both.new_zeros(len(sets), both.shape[1]).index_add(0, rows, both) / sizes).chunk(2, 1)
        logits: Tensor = self.mlp(torch.cat([mean, squares - mean.square(), 1 / sizes], 1))
        return logits[:, 0]


class CpGnn:
    Settings = CpGnnSettings
    _network: Network

    def __init__(self, settings: CpGnnSettings, resources: Resources) -> None:
        self.settings, self.resources = settings, resources

    def fit(self, slice_: Slice, seed: int) -> None:
        self._network = train_on_sets(
            slice_, self._snapshot, lambda inputs: Network(inputs, self.settings), self.settings, seed, self.resources
        )

    def scorer(self, slice_: Slice) -> Scorer:
        return self._snapshot(slice_, None).scorer(self._network)

    def save(self, folder: Path) -> None:
        save_file(self._network.state_dict(), folder / "weights.safetensors")

    def load(self, folder: Path) -> None:
        weights = load_file(folder / "weights.safetensors")
        self._network = Network(weights["embed.weight"].shape[1], self.settings).to(self.resources.device)
        self._network.load_state_dict(weights)

    def _snapshot(self, slice_: Slice, concepts: Ints | None) -> Snapshot:
        return take_snapshot(slice_, concepts, self.settings.encoder, self.resources)
