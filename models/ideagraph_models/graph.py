"""The concept graph and message passing over it."""

from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import embedding_bag


class ConceptGraph:
    """A weighted graph. Row i of `weights` says how much of each concept's state concept i, or set i, takes in.

    The messages are those of DGL's `u_mul_e_sum`. torch's `embedding_bag` sums them many times as fast on a CPU,
    and in a fixed order on a GPU, which PyPI's DGL lacks. Their gradient is the same sum along the reversed links.
    """

    def __init__(self, weights: sparse.csr_array, device: str) -> None:
        self._weights, self._device = weights, device
        self._sources, self._starts = (
            torch.as_tensor(part, dtype=torch.int32, device=device) for part in (weights.indices, weights.indptr)
        )
        self._shares = torch.as_tensor(weights.data, dtype=torch.float32, device=device)

    def spread(self, states: Tensor) -> Tensor:
        """Each row's weighted sum of its neighbours' states, in full precision."""
        summed: Tensor = _Spread.apply(states.float(), self)
        return summed

    def sums(self, states: Tensor) -> Tensor:
        """The same, without a gradient."""
        return embedding_bag(
            self._sources,
            states.detach().contiguous(),
            self._starts,
            mode="sum",
            per_sample_weights=self._shares,
            include_last_offset=True,
        )

    @cached_property
    def reverse(self) -> "ConceptGraph":
        return ConceptGraph(sparse.csr_array(self._weights.T), self._device)


class _Spread(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, states: Tensor, graph: ConceptGraph) -> Tensor:
        ctx.graph = graph
        return graph.sums(states)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return ctx.graph.reverse.sums(gradient), None


def convolution(links: sparse.csr_array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The weights of Kipf and Welling 2017, D^-1/2 (A + I) D^-1/2: those of the links, and those of the loops."""
    scale = ((links.sum(axis=1) + 1) ** -0.5).astype(np.float32)
    shares = links.data * scale[links.indices] * np.repeat(scale, np.diff(links.indptr))
    between = sparse.csr_array((shares, links.indices, links.indptr), shape=links.shape)
    return between, sparse.diags_array(scale**2, format="csr")
