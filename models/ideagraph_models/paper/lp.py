"""LP: score(a, b) = MLP(state of a * state of b), with states = GCN(text vector of each concept).

It learns from pairs alone. A set holds if all its pairs do, so its logit is that of its weakest pair.
By default it departs from the paper as CP-gnn's graph does.
"""

from typing import ClassVar

import torch
from torch import Tensor

from ideagraph_models.fitting import Random
from ideagraph_models.paper.base import PaperModel
from ideagraph_models.paper.networks import ConceptNetwork, Scoring, mlp
from ideagraph_models.paper.settings import PAPER_GRAPH, GraphSettings, Settings
from ideagraph_models.sets import member_pairs
from ideagraph_models.slice import Ints

_PAIRS = 16_384


class Linking(ConceptNetwork):
    def __init__(self, width: int, settings: Settings) -> None:
        super().__init__(width, settings)
        self.mlp = mlp(self.hidden, self.hidden, settings)

    def scoring(self, sets: Ints, members: int, device: str) -> Scoring:
        pairs, owners, uses = (torch.as_tensor(part, device=device) for part in member_pairs(sets))

        def score(states: Tensor) -> Tensor:
            products = (
                states.index_select(0, ends[:, 0]) * states.index_select(0, ends[:, 1]) for ends in pairs.split(_PAIRS)
            )
            logits = torch.cat([self.mlp(product)[:, 0] for product in products])
            if sets.shape[1] == 2:
                return logits
            return logits.new_full([len(sets)], torch.inf).scatter_reduce(0, owners, logits[uses], "amin")

        return score


class Lp(PaperModel):
    Settings = GraphSettings
    Network = Linking
    # The paper takes BERT's vectors as LP's node features, and its rate of 0.001 would wreck BERT.
    presets: ClassVar = {
        "paper": PAPER_GRAPH | {"rate": 1e-3, "batch": 256, "mlp_layers": 5, "fine_tune": False, "prefix": ""}
    }

    def examples(self, sets: Ints, random: Random) -> Ints:
        pairs = member_pairs(sets)[0]
        return random.permutation(pairs)[: self.settings.batch] if self.settings.by_year else pairs
