"""Teaches a small network to do what a tuned one does, on texts that both read as they are made.

The student matches the teacher's softened probabilities for every span (Hinton et al. 2015) and, through a linear
map, its last state for every piece. For that the two share a tokenizer.
"""

import logging
import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

import torch
from joblib import cpu_count
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset

from ideagraph_loaders.tagging.batches import any_shape, by_length, collate
from ideagraph_loaders.tagging.fitting import mixed_precision
from ideagraph_loaders.tagging.network import SpanNetwork
from ideagraph_loaders.tagging.small import EMBEDDED, SIZE, SmallNetwork
from ideagraph_loaders.tagging.tuned import TunedNetwork
from ideagraph_loaders.tagging.variations import Variations
from ideagraph_loaders.tagging.windows import Encoder, windows

log = logging.getLogger(__name__)

Batch = dict[str, Tensor]

LAYERS = 6
# The texts that are sorted into batches together, and the pieces of one batch.
TEXTS, PIECES = 1_000, 12_000
RATE, TEMPERATURE, STATES_WEIGHT = 3e-3, 2.0, 2.0
CHECKS = 5


def distil(teacher: TunedNetwork, texts: Variations, steps: int, check: Callable[[SpanNetwork], object]) -> SpanNetwork:
    """A small network, trained on the teacher's device. What `check` says of it is logged now and then."""
    torch.manual_seed(0)
    tokenizer = teacher.card.tokenizer()
    anchors = teacher.eval().get_parameter("encoder.embeddings.word_embeddings.weight").detach()
    anchors, device = anchors[: tokenizer.get_vocab_size()], anchors.device
    student = SmallNetwork(replace(teacher.card, layers=LAYERS, pieces=tokenizer.to_str()))
    anchored, lift = _Anchored(anchors), nn.Linear(SIZE, anchors.shape[1])
    student.pieces = anchored
    learner = nn.ModuleList([student, lift]).to(device)
    optimizers = _optimizers(learner, student)
    with any_shape():
        for step, batch in enumerate(_batches(_Rounds(texts, Encoder(tokenizer), steps), device), 1):
            _loss(teacher, student, lift, batch).backward()
            nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = RATE * min(50 * step / steps, 1, (steps + 1 - step) / (0.7 * steps))
                optimizer.step()
            learner.zero_grad()
            if step * CHECKS % steps < CHECKS:
                log.info("Step %d of %d: %s", step, steps, check(student))
                student.train()
    with torch.no_grad():
        student.pieces = nn.Embedding.from_pretrained(anchored.eval()(torch.arange(len(anchors), device=device)))
    return student.eval()


def _loss(teacher: SpanNetwork, student: SpanNetwork, lift: nn.Linear, batch: Batch) -> Tensor:
    pieces = batch["ids"], batch["shapes"], batch["mask"]
    spans = batch["first"], batch["last"], batch["width"]
    with mixed_precision(batch["ids"].device):
        with torch.no_grad():
            wanted = teacher.states(*pieces)
            taught = teacher.logits(wanted, *spans)
        states = student.states(*pieces)
        said, lifted = student.logits(states, *spans), lift(states)
    said, taught = ((logits.float() / TEMPERATURE).log_softmax(-1) for logits in (said, taught))
    divergence = nn.functional.kl_div(said, taught, reduction="sum", log_target=True) * TEMPERATURE**2
    # Standardised, because a few of BERT's dimensions are far larger than the rest.
    wanted = nn.functional.batch_norm(wanted.flatten(0, 1).float(), None, None, training=True).view_as(wanted)
    distance = ((lifted - wanted).square().mean(-1) * batch["mask"]).sum()
    loss: Tensor = (divergence + STATES_WEIGHT * distance) / batch["mask"].sum()
    return loss


def _optimizers(learner: nn.Module, student: SmallNetwork) -> list[torch.optim.Optimizer]:
    matrices = [value for value in student.layers.parameters() if value.ndim == 2]
    rest = [value for value in learner.parameters() if all(value is not matrix for matrix in matrices)]
    return [
        torch.optim.Muon(matrices, weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, betas=(0.9, 0.98), fused=True),
    ]


class _Anchored(nn.Module):
    """While it learns, a piece's vector is a function of the teacher's plus a part of its own.

    So rare pieces learn from common ones. The noise is as large as the error of storing a vector at four bits.
    """

    def __init__(self, anchors: Tensor) -> None:
        super().__init__()
        self.anchors = (anchors - anchors.mean(0)) / anchors.std()
        self.narrow = nn.Sequential(nn.Linear(anchors.shape[1], 1024), nn.GELU(), nn.Linear(1024, EMBEDDED))
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(anchors), EMBEDDED), freeze=False)

    def forward(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.own(ids) + self.narrow(self.anchors[ids])
        if self.training:
            vectors = vectors + 0.1 * vectors.detach().std(-1, keepdim=True) * torch.randn_like(vectors)
        return vectors


class _Rounds(Dataset[list[Batch]]):
    """Each round is a few batches of new texts, and depends on its number alone."""

    def __init__(self, texts: Variations, encode: Encoder, count: int) -> None:
        self._texts, self._encode, self._count = texts, encode, count

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, number: int) -> list[Batch]:
        chance = random.Random(number)
        inputs = [self._encode(window) for _ in range(TEXTS) for window in windows(self._texts.draw(chance))]
        batches = [collate([inputs[at] for at in batch], "cpu") for batch in by_length(inputs, PIECES)]
        return chance.sample(batches, len(batches))


def _batches(rounds: _Rounds, device: torch.device) -> Iterator[Batch]:
    """As many batches as there are rounds. It takes several cores to make them as fast as a GPU learns."""
    workers = min(cpu_count() - 1, 5) if device.type == "cuda" else 0
    loader = DataLoader(rounds, batch_size=None, num_workers=workers, pin_memory=bool(workers))
    for batch in islice(chain.from_iterable(loader), len(rounds)):
        yield {name: values.to(device, non_blocking=bool(workers)) for name, values in batch.items()}
