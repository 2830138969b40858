"""CP-avg: score(S) = MLP(mean of the text vectors of S).

By default the encoder is frozen, and two small layers on each vector stand in for fine-tuning it.
The MLP then also sees the vectors' variance, since a mean cannot tell one odd member from none.
"""

from typing import ClassVar

import torch
from torch import Tensor

from ideagraph_models.paper.base import PaperModel
from ideagraph_models.paper.networks import ConceptNetwork, Scoring, averaging, mlp
from ideagraph_models.paper.settings import PAPER, Settings
from ideagraph_models.slice import Ints


class Averaging(ConceptNetwork):
    def __init__(self, width: int, settings: Settings) -> None:
        super().__init__(width, settings)
        sizes = (self.hidden, settings.hidden) if settings.plain else (2 * self.hidden + 1, 2 * settings.hidden)
        self.mlp = mlp(*sizes, settings)

    def scoring(self, sets: Ints, members: int, device: str) -> Scoring:
        means, sizes = averaging(sets, members, device)

        def score(states: Tensor) -> Tensor:
            pooled = means.spread(states)
            if not self.settings.plain:
                variance = torch.addcmul(means.spread(states * states), pooled, pooled, value=-1)
                pooled = torch.cat([pooled, variance, 1 / sizes], 1)
            logits: Tensor = self.mlp(pooled)
            return logits[:, 0]

        return score


class CpAvg(PaperModel):
    Settings = Settings
    Network = Averaging
    presets: ClassVar = {"paper": PAPER}
