"""What every span-scoring network shares: the step from a state for each piece to logits for each span.

A span is scored from its first piece, its last piece, the mean of its pieces and its width in
words, as in Wadden et al. 2019 (DyGIE++), without that model's graph propagation.
"""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.windows import MAX_SPAN_WORDS, SHAPES


class SpanNetwork(nn.Module, ABC):
    """Gives each span one logit for "no mention", then one for each of the card's types."""

    def __init__(self, card: Card, size: int, hidden: int) -> None:
        """A piece's state has `size` numbers, and a span's has `hidden`."""
        super().__init__()
        self.card = card
        self.shape = nn.Embedding.from_pretrained(torch.zeros(SHAPES, size), freeze=False)
        self.project = nn.Linear(size, 3 * hidden)
        self.width = nn.Embedding.from_pretrained(torch.zeros(MAX_SPAN_WORDS, hidden), freeze=False)
        self.classify = nn.Linear(hidden, 1 + len(card.types))
        with torch.no_grad():
            self.classify.bias[0] = 6.0  # nearly every span is no mention

    @abstractmethod
    def states(self, ids: Tensor, shapes: Tensor, mask: Tensor | None) -> Tensor:
        """From (windows, pieces) to (windows, pieces, size)."""

    def logits(self, states: Tensor, first: Tensor, last: Tensor, width: Tensor) -> Tensor:
        opening, closing, inner = self.project(states).float().split(self.width.embedding_dim, dim=-1)
        sums = inner.cumsum(1).flatten(0, 1)
        mean = (sums.index_select(0, last) - sums.index_select(0, first - 1)) / (last - first + 1)[:, None]
        edges = opening.flatten(0, 1).index_select(0, first) + closing.flatten(0, 1).index_select(0, last)
        logits: Tensor = self.classify(torch.relu(edges + mean + self.width(width)))
        return logits

    def forward(
        self, ids: Tensor, shapes: Tensor, first: Tensor, last: Tensor, width: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """`ids`, `shapes` and `mask` are (windows, pieces); `first` and `last` index them flattened."""
        return self.logits(self.states(ids, shapes, mask), first, last, width)
