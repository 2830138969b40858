"""Runs the span network on padded batches with torch: for training, and for tagging on a GPU."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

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


def collate(inputs: Sequence[Inputs], device: torch.device | str) -> dict[str, Tensor]:
    """The keyword arguments of `SpanNetwork.forward` for several windows."""
    lengths = np.array([window["ids"].size for window in inputs])
    mask = np.arange(lengths.max()) < lengths[:, None]
    batch = {"mask": mask.astype(np.int64)}
    for name in "ids", "shapes":
        batch[name] = np.zeros(mask.shape, np.int64)
        batch[name][mask] = np.concatenate([window[name][0] for window in inputs])
    for name, stride in ("first", mask.shape[1]), ("last", mask.shape[1]), ("width", 0):
        batch[name] = np.concatenate([window[name] + row * stride for row, window in enumerate(inputs)])
    return {name: torch.from_numpy(values).to(device) for name, values in batch.items()}


@contextmanager
def any_shape() -> Iterator[None]:
    """Keeps torch from cuDNN, which makes a plan for each new shape. Here nearly every batch has one."""
    kernels = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
    with torch.backends.cudnn.flags(enabled=False), sdpa_kernel(kernels):
        yield


@any_shape()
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
