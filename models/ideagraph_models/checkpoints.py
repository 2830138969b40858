"""Keeps a long training's state on disk, so that the same command goes on where it stopped."""

import hashlib
import json
import logging
import time
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.optim import Optimizer

from ideagraph_models import workers
from ideagraph_models.model import Model
from ideagraph_models.slice import Slice

log = logging.getLogger(__name__)

SECONDS = 60.0


@dataclass
class Position:
    """The next step to take, and the best epoch so far."""

    epoch: int = 1
    step: int = 0
    best: float = -1.0
    best_epoch: int = 0
    best_weights: dict[str, Tensor] = field(default_factory=dict)


class Checkpoint:
    """Without a file it keeps nothing."""

    def __init__(self, file: Path | None) -> None:
        self._file, self._saved = file, time.monotonic()

    @classmethod
    def of(cls, model: Model, slice_: Slice, *choices: int) -> "Checkpoint":
        """Its file is named for the model, its settings and its data, so no other training takes it up."""
        if not (folder := model.resources.checkpoints):
            return cls(None)
        described = [type(model).__name__, asdict(model.settings), choices, slice_.until, slice_.further_texts]
        digest = hashlib.sha256(json.dumps([described, slice_.names(np.flatnonzero(slice_.counts))]).encode())
        incidence, solutions = slice_.incidence, np.asarray(slice_.relations["solution"])
        for array in (slice_.years, incidence.indptr, incidence.indices, slice_.authors.indices, solutions):
            digest.update(array.tobytes())
        return cls(folder / f"{digest.hexdigest()[:24]}.safetensors")

    def restore(self, network: nn.Module, optimizer: Optimizer) -> Position:
        """Only the first worker reads and writes the file."""
        if not (found := workers.from_first(self._read)):
            return Position()
        position, parts = found
        network.load_state_dict(parts.pop("now"))
        best = parts.pop("best", {})
        optimizer.load_state_dict(optimizer.state_dict() | {"state": {int(at): state for at, state in parts.items()}})
        return Position(**position, best_weights=best)

    def keep(self, network: nn.Module, optimizer: Optimizer, position: Position, *, last: bool = False) -> None:
        """Save if it is time to. A training that was ever saved is also saved at its `last` step."""
        if not self._file or workers.rank() > 0:
            return
        if not (time.monotonic() - self._saved >= SECONDS or (last and self._file.exists())):
            return
        parts: dict[Any, Any] = {"now": network.state_dict(), "best": position.best_weights}
        parts |= optimizer.state_dict()["state"]
        tensors = {f"{part}/{name}": value for part, named in parts.items() for name, value in named.items()}
        numbers = {name: value for name, value in vars(position).items() if name != "best_weights"}
        self._file.parent.mkdir(parents=True, exist_ok=True)
        save_file(tensors, partial := self._file.with_suffix(".partial"), {"position": json.dumps(numbers)})
        partial.replace(self._file)
        self._saved = time.monotonic()

    def _read(self) -> tuple[dict[str, Any], dict[str, dict[str, Tensor]]] | None:
        if not (self._file and self._file.exists()):
            return None
        parts: dict[str, dict[str, Tensor]] = defaultdict(dict)
        with safe_open(self._file, "pt") as stored:
            position = json.loads(stored.metadata()["position"])
            for key in stored.keys():  # noqa: SIM118
                part, name = key.split("/")
                parts[part][name] = stored.get_tensor(key)
        log.info("Going on from a checkpoint at epoch %d.", position["epoch"])
        return position, parts
