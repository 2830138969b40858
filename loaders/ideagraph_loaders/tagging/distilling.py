"""Teaches a small network the mentions that a tuned one finds."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from ideagraph_loaders.tagging.batches import any_shape, by_length, collate
from ideagraph_loaders.tagging.fitting import labelled_examples, mixed_precision
from ideagraph_loaders.tagging.network import SpanNetwork
from ideagraph_loaders.tagging.small import EMBEDDED, SmallNetwork
from ideagraph_loaders.tagging.tuned import TunedNetwork
from ideagraph_loaders.tagging.variations import Variations
from ideagraph_loaders.tagging.windows import Encoder

log = logging.getLogger(__name__)

# The texts that are sorted into batches together, and the pieces of one batch.
TEXTS, PIECES = 500, 1_500
RATE = 3e-3
# Of the spans of over four words that are no mention, this share is learnt from, with a weight to make up for it.
SAMPLED = 0.25
CHECKS = 10


@dataclass(frozen=True)
class Size:
    """How deep a student is, and how long it learns."""

    layers: int
    steps: int


def distil(
    source: TunedNetwork, texts: Variations, size: Size, device: str, check: Callable[[SpanNetwork], object]
) -> SpanNetwork:
    """A small network with the types and pieces of `source`. What `check` says of it is logged now and then."""
    torch.manual_seed(0)
    tokenizer, steps = source.card.tokenizer(), size.steps
    student = SmallNetwork(replace(source.card, layers=size.layers, pieces=tokenizer.to_str()))
    vectors = source.get_parameter("encoder.embeddings.word_embeddings.weight")[: tokenizer.get_vocab_size()]
    student.pieces = anchored = _Anchored(vectors)
    dense = [value for value in student.to(device).parameters() if value is not anchored.own.weight]
    optimizers = torch.optim.AdamW(dense, betas=(0.9, 0.98), fused=True), torch.optim.SparseAdam([anchored.own.weight])
    with any_shape():
        for step, batch in enumerate(islice(_batches(texts, student, device), steps), 1):
            targets = batch.pop("targets")
            with mixed_precision(targets.device):
                logits = student(**batch).float()
            (nn.functional.cross_entropy(logits, targets, reduction="sum") / PIECES).backward()
            nn.utils.clip_grad_norm_(dense, 1.0)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = RATE * min(50 * step / steps, 1, (steps + 1 - step) / (0.7 * steps))
                optimizer.step()
            student.zero_grad()
            if step * CHECKS % steps < CHECKS:
                log.info("Step %d of %d: %s", step, steps, check(student))
    with torch.no_grad():
        student.pieces = nn.Embedding.from_pretrained(anchored(torch.arange(len(vectors), device=device)))
    return student.eval()


class _Anchored(nn.Module):
    """While it learns, a piece's vector is a map of an encoder's plus a part of its own.

    So rare pieces learn from common ones.
    """

    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        centred = vectors.detach() - vectors.detach().mean(0)
        main = centred @ torch.linalg.eigh(centred.T @ centred).eigenvectors[:, -3 * EMBEDDED :]
        self.anchors = nn.Embedding.from_pretrained(main / main.std())
        self.narrow = nn.Linear(main.shape[1], EMBEDDED)
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(main), EMBEDDED), freeze=False, sparse=True)

    def forward(self, ids: Tensor) -> Tensor:
        vectors: Tensor = 3 * self.own(ids) + self.narrow(self.anchors(ids))
        return vectors


def _batches(texts: Variations, student: SpanNetwork, device: str) -> Iterator[dict[str, Tensor]]:
    random, encode = np.random.default_rng(0), Encoder(student.card.tokenizer())
    while True:
        inputs, targets = [], []
        for window, target in labelled_examples(texts.draw(TEXTS), student.card.types):
            dull = (window.last - window.first >= 4) & (target[:, 0] == 1)
            kept = ~dull | (random.random(len(dull)) < SAMPLED)
            target[dull] /= SAMPLED
            inputs.append(encode(replace(window, first=window.first[kept], last=window.last[kept])))
            targets.append(target[kept])
        batches = by_length(inputs, PIECES)
        for rows in (batches[at] for at in random.permutation(len(batches))):
            wanted = torch.from_numpy(np.concatenate([targets[row] for row in rows])).to(device)
            yield collate([inputs[row] for row in rows], device) | {"targets": wanted}
