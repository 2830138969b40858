"""CP-enb, the paper's equation 1: score(S) = mean of c_i . b + mean over i < j of c_i . W c_j.

A set has no order, so all members share one b, and W is symmetric. By default the encoder is frozen,
and two small layers on each vector stand in for fine-tuning it.
"""

from typing import ClassVar

import torch
from torch import Tensor, nn

from ideagraph_models.paper.base import PaperModel
from ideagraph_models.paper.networks import ConceptNetwork, Scoring, averaging
from ideagraph_models.paper.settings import PAPER, Settings
from ideagraph_models.slice import Ints


class Energy(ConceptNetwork):
    def __init__(self, width: int, settings: Settings) -> None:
        super().__init__(width, settings)
        self.b = nn.Parameter(torch.zeros(self.hidden))
        self.w = nn.Parameter(torch.eye(self.hidden) / self.hidden**0.5)

    def scoring(self, sets: Ints, members: int, device: str) -> Scoring:
        means, sizes = averaging(sets, members, device)

        def score(states: Tensor) -> Tensor:
            # The sum over ordered pairs is that of the summed vectors, less each member's product with itself.
            pooled, own = means.spread(states), means.spread((states @ self.w * states).sum(1, keepdim=True))
            pairs = (sizes * (pooled @ self.w * pooled).sum(1, keepdim=True) - own) / (sizes - 1)
            return pooled @ self.b + pairs[:, 0]

        return score


class CpEnb(PaperModel):
    Settings = Settings
    Network = Energy
    presets: ClassVar = {"paper": PAPER}
