"""The parts that the paper's networks share."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from ideagraph_models.graph import ConceptGraph
from ideagraph_models.paper.settings import GraphSettings, Settings
from ideagraph_models.paper.snapshot import COUNTS, Snapshot
from ideagraph_models.products import numbered
from ideagraph_models.sets import PAD
from ideagraph_models.slice import Ints

Scoring = Callable[[Tensor], Tensor]

_BLOCK = 16_384
# Unit vectors have small entries, and would count for little beside the counts.
_UNIT_SCALE = 2.0


class SetNetwork(nn.Module):
    """`width` is that of the encoder's vectors."""

    def __init__(self, width: int, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        if settings.fine_tune:
            from ideagraph_models.encoder import Encoder

            self.encoder = Encoder(settings.encoder, settings.pooling, settings.depth)

    def prepare(self, snapshot: Snapshot, sets: Ints) -> Callable[[], Tensor]:
        """What gives a logit for each padded set of concepts, with the network's weights of that moment."""
        raise NotImplementedError


class ConceptNetwork(SetNetwork):
    """Gives each concept a state of width `hidden`, from which `scoring` makes the logits of sets."""

    def __init__(self, width: int, settings: Settings) -> None:
        super().__init__(width, settings)
        self._has_graph = isinstance(settings, GraphSettings)
        self._has_counts = self._has_graph and not settings.plain
        embeds = self._has_graph or settings.layers > 0
        self.hidden = settings.hidden if embeds else width
        self.embed = nn.Linear(width + COUNTS * self._has_counts, self.hidden) if embeds else nn.Identity()
        self.layers = nn.ModuleList(nn.Linear(self.hidden, self.hidden) for _ in range(settings.layers))

    def scoring(self, sets: Ints, members: int, device: str) -> Scoring:
        """What gives the logits of some padded sets from the states of their members, which are numbered from 0."""
        raise NotImplementedError

    def prepare(self, snapshot: Snapshot, sets: Ints) -> Callable[[], Tensor]:
        nodes = snapshot.nodes[sets]
        members, places = numbered(nodes[nodes != PAD])
        nodes[nodes != PAD] = places
        blocks = np.array_split(nodes, -(-len(nodes) // _BLOCK))
        scorings = [self.scoring(block, len(members), snapshot.device) for block in blocks]

        def logits() -> Tensor:
            states = self._states(snapshot, members)
            return torch.cat([score(states) for score in scorings]).float()

        return logits

    def _states(self, snapshot: Snapshot, members: Ints) -> Tensor:
        states = self._embedded(self._text(snapshot, members), snapshot).float()
        wanted = snapshot.tensor(members)
        for number, layer in enumerate(self.layers, 1):
            heard = snapshot.graph.spread(states) if self._has_graph else states
            if self._has_graph and number == len(self.layers):  # no other concept's last state is ever read
                states, heard = states.index_select(0, wanted), heard.index_select(0, wanted)
            change = torch.relu_(layer(heard)).float()
            states = change if self.settings.plain else states + change
        return states.index_select(0, wanted) if self._has_graph and not self.layers else states

    def _embedded(self, text: Tensor, snapshot: Snapshot) -> Tensor:
        """`embed` of the scaled text beside the counts. The text is the largest tensor of all, and is not copied."""
        scale, width = _UNIT_SCALE if self.settings.pooling == "mean" else 1, text.shape[1]
        if not isinstance(self.embed, nn.Linear):
            return scale * text
        weight, bias = self.embed.weight, self.embed.bias
        rest = torch.addmm(bias, snapshot.counts, weight[:, width:].T) if self._has_counts else bias
        return torch.addmm(rest, text, weight[:, :width].T, alpha=scale)

    def _text(self, snapshot: Snapshot, members: Ints) -> Tensor:
        """The vectors of the members, or with a graph those of every concept."""
        if not self.settings.fine_tune:
            return snapshot.text if self._has_graph else snapshot.text.index_select(0, snapshot.tensor(members))
        if self._has_graph and not self.training:
            members = np.arange(len(snapshot.names))
        fresh: Tensor = self.encoder(snapshot.prompts([snapshot.names[member] for member in members]))
        if not (self._has_graph and self.training):
            return fresh
        # Five layers reach the whole graph, which no GPU can encode with gradients. The concepts that are not in
        # the batch keep the vectors that they had when they last were.
        text = snapshot.text.index_copy(0, snapshot.tensor(members), fresh)
        snapshot.text = text.detach()
        return text


class Dropout(nn.Dropout):
    """Takes four lots from each random number. On a CPU torch's own costs more than the layers around it."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and self.p):
            return input
        bits = torch.empty(-(-input.numel() // 4), dtype=torch.int64, device=input.device).random_(-(2**63), None)
        lots = bits.view(torch.int16)[: input.numel()].view_as(input)
        return input * (lots >= int(self.p * 2**16) - 2**15).to(input.dtype).div_(1 - self.p)


def mlp(inputs: int, hidden: int, settings: Settings) -> nn.Sequential:
    """`mlp_layers` fully connected layers, which end in one logit."""
    parts: list[nn.Module] = []
    for before, after in pairwise([inputs, *[hidden] * (settings.mlp_layers - 1), 1]):
        parts += [nn.Linear(before, after), nn.ReLU(inplace=True), Dropout(settings.dropout)]
    return nn.Sequential(*parts[:-2])


def averaging(sets: Ints, members: int, device: str) -> tuple[ConceptGraph, Tensor]:
    """The graph that gives each set the mean of its members' states, and the sets' sizes as a column."""
    real = sets != PAD
    sizes = real.sum(axis=1)
    means = np.repeat(1 / sizes, sizes), sets[real], np.append(0, np.cumsum(sizes))
    graph = ConceptGraph(sparse.csr_array(means, shape=(len(sets), members)), device)
    return graph, torch.as_tensor(sizes[:, None], dtype=torch.float32, device=device)
