"""Fine-tunes a span network on windows whose targets come from labels or from a teacher."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from transformers import get_linear_schedule_with_warmup

from ideagraph_loaders.tagging.batches import any_shape, by_length, collate, score_batches
from ideagraph_loaders.tagging.decoding import Floats, decode
from ideagraph_loaders.tagging.labelled import Labelled, f1_scores
from ideagraph_loaders.tagging.network import SpanNetwork
from ideagraph_loaders.tagging.tuned import TunedNetwork
from ideagraph_loaders.tagging.windows import Encoder, Window, windows

log = logging.getLogger(__name__)

Example = tuple[Window, Floats]


@dataclass(frozen=True)
class Schedule:
    """`rate` is the top encoder layer's; each layer below it learns `decay` times as fast."""

    epochs: int
    rate: float
    decay: float = 0.9
    pieces: int = 500
    dropout: float = 0.1


def labelled_examples(documents: Sequence[Labelled], types: list[str]) -> list[Example]:
    examples = []
    for document in documents:
        classes = {(start, end): 1 + types.index(kind) for start, end, kind in document.labels}
        for window in windows(document.text):
            spans = zip(window.first.tolist(), window.last.tolist(), strict=True)
            targets = [classes.get((window.starts[a], window.ends[b]), 0) for a, b in spans]
            examples.append((window, np.eye(1 + len(types), dtype=np.float32)[targets]))
    return examples


def evaluate(network: SpanNetwork, documents: Sequence[Labelled]) -> dict[str, float]:
    """F1 of the network alone, as torch runs it."""
    encode = Encoder(network.card.tokenizer())
    cut = [list(windows(document.text)) for document in documents]
    scores = iter(score_batches(network.eval(), [encode(window) for text in cut for window in text]))
    types = network.card.types
    return f1_scores(documents, [[found for w in text for found in decode(w, next(scores), types)] for text in cut])


def mixed_precision(device: torch.device) -> torch.autocast:
    """For training on CUDA: bfloat16 has float32's range, so gradients need no scaling."""
    native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.autocast("cuda", torch.bfloat16, enabled=native)


@any_shape()
def fit(
    network: TunedNetwork, examples: Sequence[Example], schedule: Schedule, check: Callable[[], object], seed: int = 0
) -> None:
    """Train in place, and log what `check` returns after each epoch."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    encode = Encoder(network.card.tokenizer())
    inputs = [encode(window) for window, _ in examples]
    epochs = [
        by_length(inputs, schedule.pieces, random.normal(0, 4, len(inputs)).tolist()) for _ in range(schedule.epochs)
    ]
    steps = sum(map(len, epochs))
    optimizer = _optimizer(network, schedule)
    rates = get_linear_schedule_with_warmup(optimizer, min(steps // 10, 150), steps)
    device = next(network.parameters()).device
    for number, batches in enumerate(epochs, 1):
        network.train()
        for at in random.permutation(len(batches)):
            with mixed_precision(device):
                logits = network(**collate([inputs[row] for row in batches[at]], device)).float()
            targets = torch.from_numpy(np.concatenate([examples[row][1] for row in batches[at]])).to(logits)
            (torch.nn.functional.cross_entropy(logits, targets, reduction="sum") / schedule.pieces).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            rates.step()
            optimizer.zero_grad()
        log.info("Epoch %d of %d: %s", number, schedule.epochs, check())
    network.eval()


def _optimizer(network: TunedNetwork, schedule: Schedule) -> torch.optim.Optimizer:
    layers = network.encoder.encoder.layer
    for name, module in network.encoder.named_modules():
        if isinstance(module, torch.nn.Dropout) and not name.endswith("self.dropout"):
            module.p = schedule.dropout
    head = [value for name, value in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": head, "lr": 1e-3}] + [
        {"params": list(layer.parameters()), "lr": schedule.rate * schedule.decay**depth}
        for depth, layer in enumerate(reversed(layers))
    ]
    return torch.optim.AdamW(groups, fused=True)
