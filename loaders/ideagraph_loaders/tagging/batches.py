"""Runs the span network on padded batches with torch: for training, and for tagging on a GPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ideagraph_loaders.tagging.decoding import Floats
from ideagraph_loaders.tagging.network import SpanNetwork
from ideagraph_loaders.tagging.windows import Ints

Inputs = dict[str, Ints]


def by_length(inputs: Sequence[Inputs], pieces: int, noise: Sequence[float] | float = 0.0) -> list[list[int]]:
    """Group windows of like length into batches of about `pieces` pieces."""
    lengths = np.array([window["ids"].size for window in inputs])
    batches: list[list[int]] = []
    for at in np.argsort(lengths + np.asarray(noise), kind="stable").tolist():
        if not batches or (len(batches[-1]) + 0.5) * lengths[at] > pieces:
            batches.append([])
        batches[-1].append(at)
    return batches


def collate(inputs: Sequence[Inputs], device: torch.device) -> dict[str, Tensor]:
    """The keyword arguments of `SpanNetwork.forward` for several windows."""

    def padded(rows: list[Ints]) -> Tensor:
        return pad_sequence([torch.from_numpy(row[0]) for row in rows], batch_first=True)

    batch = {name: padded([window[name] for window in inputs]) for name in ("ids", "shapes")}
    batch["mask"] = padded([np.ones_like(window["ids"]) for window in inputs])
    for name, stride in ("first", batch["ids"].shape[1]), ("last", batch["ids"].shape[1]), ("width", 0):
        batch[name] = torch.from_numpy(np.concatenate([w[name] + row * stride for row, w in enumerate(inputs)]))
    return {name: tensor.to(device) for name, tensor in batch.items()}


@torch.inference_mode()
def score_batches(network: SpanNetwork, inputs: Sequence[Inputs]) -> list[Floats]:
    """The probabilities of each window's spans, on the network's device."""
    device = next(network.parameters()).device
    on_cuda = device.type == "cuda"
    scored: dict[int, Floats] = {}
    for batch in by_length(inputs, 16_384 if on_cuda else 1_024):
        chosen = [inputs[at] for at in batch]
        with torch.autocast("cuda", enabled=on_cuda):
            logits = network(**collate(chosen, device))
        parts = logits.float().softmax(-1).cpu().split([window["width"].size for window in chosen])
        scored.update(zip(batch, (part.numpy() for part in parts), strict=True))
    return [scored[at] for at in range(len(inputs))]
