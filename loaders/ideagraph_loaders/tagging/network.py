"""The span-scoring network, and the file that holds its trained part.

A span is scored from its first piece, its last piece, the mean of its pieces and its width in
words, as in Wadden et al. 2019 (DyGIE++), without that model's graph propagation.

A file holds only what training changed: each encoder matrix as its difference from the hub's
model, at four bits a weight, and the small tensors in half precision.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel
from transformers.utils import logging

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.windows import MAX_SPAN_WORDS, SHAPES

HIDDEN = 160
# The step, in standard deviations, that gives a normal variable the least error on 16 even levels.
_STEP = 0.3352


class SpanNetwork(nn.Module):
    """Gives each span one logit for "no mention", then one for each of the card's types."""

    def __init__(self, card: Card) -> None:
        super().__init__()
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        self.card = card
        self.encoder = AutoModel.from_pretrained(
            card.encoder, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.encoder.encoder.layer = self.encoder.encoder.layer[: card.layers]
        self.encoder.embeddings.requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.shape = nn.Embedding.from_pretrained(torch.zeros(SHAPES, size), freeze=False)
        self.project = nn.Linear(size, 3 * HIDDEN)
        self.width = nn.Embedding.from_pretrained(torch.zeros(MAX_SPAN_WORDS, HIDDEN), freeze=False)
        self.classify = nn.Linear(HIDDEN, 1 + len(card.types))
        with torch.no_grad():
            self.classify.bias[0] = 6.0  # nearly every span is no mention

    def forward(
        self, ids: Tensor, shapes: Tensor, first: Tensor, last: Tensor, width: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """`ids`, `shapes` and `mask` are (windows, pieces); `first` and `last` index them flattened."""
        vectors = self.encoder.embeddings.word_embeddings(ids) + self.shape(shapes)
        states = self.encoder(inputs_embeds=vectors, attention_mask=mask).last_hidden_state
        opening, closing, inner = self.project(states).float().split(HIDDEN, dim=-1)
        sums = inner.cumsum(1).flatten(0, 1)
        mean = (sums.index_select(0, last) - sums.index_select(0, first - 1)) / (last - first + 1)[:, None]
        edges = opening.flatten(0, 1).index_select(0, first) + closing.flatten(0, 1).index_select(0, last)
        logits: Tensor = self.classify(torch.relu(edges + mean + self.width(width)))
        return logits


def save_network(network: SpanNetwork, path: Path) -> None:
    """Write the trained part of a network, with its card."""
    base = SpanNetwork(network.card).state_dict()
    tensors = {}
    for name, value in network.cpu().state_dict().items():
        if name.startswith("encoder.embeddings."):
            continue
        if name.startswith("encoder.") and value.ndim == 2:
            change = value - base[name]
            step = (change.square().mean(1, keepdim=True).sqrt() * _STEP).clamp_min(1e-7).half()
            levels = ((change / step).floor().clamp(-8, 7) + 8).to(torch.uint8)
            tensors[name] = levels[:, 0::2] * 16 + levels[:, 1::2]
            tensors[f"{name}.step"] = step
        else:
            tensors[name] = value.half()
    save_file(tensors, path, metadata={"card": json.dumps(vars(network.card))})


def load_network(path: Path) -> SpanNetwork:
    """Rebuild a network from the hub's encoder and a file of `save_network`."""
    network = SpanNetwork(Card.read(path))
    state, tensors = network.state_dict(), load_file(path)
    for name in state.keys() & tensors.keys():
        value = tensors[name]
        if value.dtype == torch.uint8:
            levels = torch.stack([value // 16, value % 16], dim=-1).flatten(1)
            value = state[name] + (levels - 7.5) * tensors[f"{name}.step"].float()
        state[name].copy_(value)
    return network.eval()
