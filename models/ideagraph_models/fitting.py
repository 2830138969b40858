"""The one training loop: seeded steps, early stopping, checkpoints, mixed precision and workers."""

import copy
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from ideagraph_models import workers
from ideagraph_models.checkpoints import Checkpoint
from ideagraph_models.errors import ModelError
from ideagraph_models.model import Resources

log = logging.getLogger(__name__)

Random = np.random.Generator
Step = Callable[[Random], Tensor]


@dataclass(frozen=True)
class Course:
    """`steps` gives an epoch's steps, each of which gives the loss on this worker's part of its batch.

    With a `quality`, training stops once that has not risen for `patience` epochs, and keeps the best.
    Without one it runs every epoch, and unless `steady` the learning rate rises briefly and then falls to nothing.
    """

    steps: Callable[[Random], Sequence[Step]]
    epochs: int
    rate: float
    decay: float = 0.01
    quality: Callable[[], float] | None = None
    patience: int = 0
    steady: bool = False


def fit_network(
    network: nn.Module, course: Course, seed: int, resources: Resources, checkpoint: Checkpoint | None = None
) -> None:
    """Every step is seeded by its place, so a training that was stopped ends as if it had not been."""
    optimizer = torch.optim.AdamW(network.parameters(), course.rate, weight_decay=course.decay, fused=True)
    checkpoint = checkpoint or Checkpoint(None)
    at = checkpoint.restore(network, optimizer)
    workers.copy_first(list(network.state_dict().values()))
    while at.epoch <= course.epochs and not (course.quality and at.epoch - at.best_epoch > course.patience):
        network.train()
        steps = course.steps(np.random.default_rng([seed, at.epoch]))
        while at.step < len(steps):
            random = np.random.default_rng([seed, at.epoch, at.step + 1])
            torch.manual_seed(random.integers(2**62) + workers.rank())
            if not (course.quality or course.steady):
                done = (at.epoch - 1 + (at.step + 0.5) / len(steps)) / course.epochs
                optimizer.param_groups[0]["lr"] = course.rate * min(10 * done, (1 + np.cos(np.pi * done).item()) / 2)
            optimizer.zero_grad()
            with _mixed_precision(resources.device):
                loss = steps[at.step](random)
            if not _backward(loss, network).isfinite():
                raise ModelError(f"Training diverged in epoch {at.epoch}. Try a lower --set rate={course.rate / 10:g}.")
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            at.step += 1
            checkpoint.keep(network, optimizer, at)
        network.eval()
        if course.quality and (quality := workers.from_first(course.quality)) > at.best:
            at.best, at.best_epoch, at.best_weights = quality, at.epoch, copy.deepcopy(network.state_dict())
        at.epoch, at.step = at.epoch + 1, 0
        resources.advance(1)
    checkpoint.keep(network, optimizer, at, last=True)
    if at.best_weights:
        if workers.rank() == 0:
            log.info("Kept epoch %d of %d, the best on the validation year.", at.best_epoch, at.epoch - 1)
        network.load_state_dict(at.best_weights)
    network.eval()


def _mixed_precision(device: str) -> torch.autocast:
    """bfloat16 for a step's matrix products, on a CUDA GPU that has it. Weights, validation and scores stay float32."""
    return torch.autocast("cuda", torch.bfloat16, device == "cuda" and torch.cuda.is_bf16_supported(False))


def _backward(loss: Tensor, network: nn.Module) -> Tensor:
    """Gives the network the mean of the workers' gradients, and returns the mean of their losses."""
    loss.backward()
    mean = loss.detach().float()
    workers.average([mean, *(weights.grad for weights in network.parameters() if weights.grad is not None)])
    return mean


def judging_loss(true: Tensor, false: Tensor) -> Tensor:
    """For true sets' logits, and a row of each one's false copies'."""
    # The first two terms make a logit of 0 even odds. The last ranks each set above its own copies.
    ranking = torch.cat([true[:, None], false], 1).logsumexp(1) - true
    return softplus(-true).mean() + softplus(false).mean() + ranking.mean()
