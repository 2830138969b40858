"""Several processes that train one network together, as `torchrun` starts them. A lone process is the first of one.

Every worker draws the same batch and takes its own part of it, and their gradients are averaged. So the
number of workers changes how long a training takes, and not what it learns from.
"""

import atexit
import os
from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, TypeVar, cast

import numpy as np
import torch
from torch import Tensor
from torch import distributed as dist

from ideagraph_models.errors import ModelError
from ideagraph_models.slice import Ints

T = TypeVar("T")

# The others may wait for hours while the first reads text. If it dies, torchrun ends them.
_PATIENCE = timedelta(days=7)


def join(device: str) -> None:
    """Meet the other workers, if torchrun started this process. From then on `cuda` is this worker's own GPU."""
    if not dist.is_available() or not dist.is_torchelastic_launched() or dist.is_initialized():
        return
    if device == "mps":
        raise ModelError("Workers cannot share an mps device. Use --device cpu, or train without torchrun.")
    if device == "cuda":
        if (here := int(os.environ["LOCAL_WORLD_SIZE"])) > (gpus := torch.cuda.device_count()):
            raise ModelError(f"Each of {here} workers needs a GPU, and there are {gpus}. Lower --nproc-per-node.")
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    dist.init_process_group("nccl" if device == "cuda" else "gloo", timeout=_PATIENCE)
    atexit.register(dist.destroy_process_group)


def rank() -> int:
    return dist.get_rank() if _joined() else 0


def count() -> int:
    return dist.get_world_size() if _joined() else 1


def own_rows(rows: int) -> Ints:
    """This worker's part of a batch. All parts are of one size, so the first rows may be in two."""
    return np.arange(rank(), -(-rows // count()) * count(), count()) % max(rows, 1)


def from_first(work: Callable[[], T]) -> T:
    """The first worker does some work, and all get its result."""
    if not _joined():
        return work()
    message: list[Any] = [None]
    if rank() == 0:
        try:
            message = [(work(),)]
        except Exception:
            dist.broadcast_object_list(message)
            raise
    dist.broadcast_object_list(message)
    if message[0] is None:
        raise ModelError("The first worker stopped. Its message says why.")
    return cast(T, message[0][0])


def copy_first(tensors: Sequence[Tensor]) -> None:
    """Give each tensor the first worker's values."""
    for tensor in tensors if _joined() else ():
        dist.broadcast(tensor, 0)


def average(tensors: Sequence[Tensor]) -> None:
    """Give each tensor the mean of all workers' values."""
    if _joined():
        dist.all_reduce(flat := torch.cat([tensor.flatten() for tensor in tensors]))
        for tensor, mean in zip(tensors, (flat / count()).split([one.numel() for one in tensors]), strict=True):
            tensor.copy_(mean.view_as(tensor))


def _joined() -> bool:
    return dist.is_available() and dist.is_initialized()
