"""What a network sees of a slice: a feature vector for each concept, and the graph between them."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from ideagraph_models.graph import ConceptGraph
from ideagraph_models.model import Resources, Scorer
from ideagraph_models.sets import PAD
from ideagraph_models.slice import PROBLEM_TYPES, Floats, Ints, Slice
from ideagraph_models.text import text_vectors

_DECAYS = (0.0, 0.5, 0.8, 1.0)
_TEXT_SCALE = 2.0
_BLOCK = 8_192


class SetNetwork(Protocol):
    def states(self, snapshot: "Snapshot") -> Tensor:
        """(nodes, hidden)"""

    def score(self, states: Tensor, sets: Tensor) -> Tensor:
        """One logit for each padded set of nodes."""

    def eval(self) -> object: ...


@dataclass(frozen=True)
class Snapshot:
    """`nodes` gives the node of each of the slice's concepts, and its last entry that of the padding."""

    features: Tensor
    graph: ConceptGraph
    nodes: Ints

    def tensor(self, sets: Ints) -> Tensor:
        return torch.from_numpy(self.nodes[sets]).to(self.features.device)

    def scorer(self, network: SetNetwork) -> Scorer:
        network.eval()
        with torch.no_grad():
            states = network.states(self)

        @torch.no_grad()
        def score(sets: Ints) -> Floats:
            blocks = [network.score(states, block) for block in self.tensor(sets).split(_BLOCK)]
            return torch.cat(blocks).cpu().numpy()

        return score


def take_snapshot(slice_: Slice, concepts: Ints | None, encoder: str, resources: Resources) -> Snapshot:
    """The snapshot of some concepts, by default all that are not vague. One without papers has only its text."""
    if concepts is None:
        concepts = np.flatnonzero(~np.asarray(slice_.concepts["vague"], dtype=bool))
    table = slice_.concepts.take(concepts)
    text = text_vectors(table["name"].to_pylist(), encoder, resources.device, resources.cache)
    links = slice_.links[concepts][:, concepts]
    counts = [slice_.popularity(decay)[concepts] for decay in _DECAYS] + [np.diff(links.indptr), links.sum(axis=1)]
    is_problem = np.isin(np.asarray(table["type"]), PROBLEM_TYPES)
    features = np.column_stack([text * _TEXT_SCALE, np.log(np.column_stack(counts) + 0.05) / 2, is_problem])
    nodes = np.full(slice_.concepts.num_rows + 1, PAD)
    nodes[concepts] = np.arange(len(concepts))
    return Snapshot(
        torch.from_numpy(features.astype(np.float32)).to(resources.device),
        ConceptGraph(links.sqrt(), resources.device),
        nodes,
    )
