"""The file that holds a network's card and its trained part.

Of a tuned network that is what training changed: each encoder matrix as its difference from the hub's model, at four
bits a weight. A small network has its table of pieces at four bits and its layers' matrices at eight. All other
tensors are in half precision.
"""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from ideagraph_loaders.tagging.card import Card
from ideagraph_loaders.tagging.network import SpanNetwork
from ideagraph_loaders.tagging.small import SmallNetwork

# The step, in standard deviations, that gives a normal variable the least error on 16 even levels.
_STEP = 0.3352


def save_network(network: SpanNetwork, path: Path) -> None:
    base = _untrained(network.card).state_dict()
    tensors = {}
    for name, value in network.cpu().state_dict().items():
        if name.startswith("encoder.embeddings."):
            continue
        if name.startswith(("encoder.", "pieces.")) and value.ndim == 2:
            change = value - base[name]
            step = (change.square().mean(1, keepdim=True).sqrt() * _STEP).clamp_min(1e-7).half()
            levels = ((change / step).floor().clamp(-8, 7) + 8).to(torch.uint8)
            tensors[name], tensors[f"{name}.step"] = levels[:, 0::2] * 16 + levels[:, 1::2], step
        elif name.startswith("layers.") and value.ndim == 2:
            step = (value.abs().amax(1, keepdim=True) / 127).clamp_min(1e-7)
            tensors[name], tensors[f"{name}.step"] = (value / step).round().to(torch.int8), step
        else:
            tensors[name] = value.half().contiguous()
    save_file(tensors, path, metadata={"card": json.dumps(vars(network.card))})


def load_network(path: Path) -> SpanNetwork:
    network = _untrained(Card.read(path))
    state, tensors = network.state_dict(), load_file(path)
    for name in state.keys() & tensors.keys():
        value = tensors[name]
        if value.dtype == torch.uint8:
            levels = torch.stack([value // 16, value % 16], dim=-1).flatten(1)
            value = state[name] + (levels - 7.5) * tensors[f"{name}.step"].float()
        elif value.dtype == torch.int8:
            value = value * tensors[f"{name}.step"]
        state[name].copy_(value)
    return network.eval()


def _untrained(card: Card) -> SpanNetwork:
    if card.pieces:
        return SmallNetwork(card)
    from ideagraph_loaders.tagging.tuned import TunedNetwork  # transformers takes seconds to import

    return TunedNetwork(card)
