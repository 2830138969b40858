"""CP-pro: score(S) = the mean over the pairs of S of MLP(encoder("This paper uses A and B.")).

The paper does not say how pairs make a set, nor which of two names comes first: here the lesser does.
By default the encoder is frozen and cut to its first layers, and the false sets are drawn once, so
that each prompt is read only once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import torch
from torch import Tensor

from ideagraph_models.paper.base import PaperModel
from ideagraph_models.paper.networks import SetNetwork, mlp
from ideagraph_models.paper.settings import PAPER, Settings
from ideagraph_models.paper.snapshot import Snapshot
from ideagraph_models.sets import member_pairs
from ideagraph_models.slice import Ints

# Brings the entries of a unit vector to about 1.
_UNIT_SCALE = 16.0


@dataclass(frozen=True)
class PromptSettings(Settings):
    prefix: str = "This paper uses"
    depth: int = 1
    hidden: int = 128
    negatives: int = 3
    batch: int = 1_024


class Prompting(SetNetwork):
    def __init__(self, width: int, settings: Settings) -> None:
        super().__init__(width, settings)
        self.mlp = mlp(width, settings.hidden, settings)

    def prepare(self, snapshot: Snapshot, sets: Ints) -> Callable[[], Tensor]:
        pairs, owners, uses = member_pairs(sets)
        texts = [" and ".join(sorted(snapshot.names[node] for node in pair)) + "." for pair in snapshot.nodes[pairs]]
        frozen = None if self.settings.fine_tune else snapshot.read(texts, lasting=False)
        owner, use = snapshot.tensor(owners), snapshot.tensor(uses)

        def logits() -> Tensor:
            vectors = self.encoder(snapshot.prompts(texts)) if frozen is None else frozen
            scores: Tensor = self.mlp(vectors * (_UNIT_SCALE if self.settings.pooling == "mean" else 1))[:, 0].float()
            return scores.new_zeros(len(sets)).index_add(0, owner, scores.index_select(0, use)) / torch.bincount(owner)

        return logits


class CpPro(PaperModel):
    Settings = PromptSettings
    Network = Prompting
    presets: ClassVar = {"paper": PAPER}

    @property
    def costly(self) -> bool:
        return True
