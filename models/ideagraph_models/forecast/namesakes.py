"""Finds the concepts whose names are nearest to each other's."""

import hashlib
from pathlib import Path
from uuid import uuid4

import numpy as np
import torch
from safetensors.numpy import load_file, save_file
from scipy import sparse

from ideagraph_models.products import blocks
from ideagraph_models.slice import Floats, Ints

_NAMESAKES = 10
_SHARPNESS = 8


def namesakes(names: Floats, core: Ints, cache: Path | None) -> sparse.csr_array:
    """For unit vectors, by the `core` rows: the few others that are nearest, weighted by their nearness."""
    count, others = min(_NAMESAKES, len(core)), np.setdiff1d(np.arange(len(names)), core)
    cosines, columns = np.empty((len(names), count), np.float32), np.empty((len(names), count), np.int32)
    cosines[core], columns[core] = _within(names[core], count, cache)
    if len(others):
        cosines[others], columns[others] = _nearest(names[others], names[core], count)
    parts = (
        np.exp(_SHARPNESS * (cosines.ravel() - 1)),
        columns.ravel(),
        count * np.arange(len(names) + 1, dtype=np.int32),
    )
    return sparse.csr_array(parts, (len(names), len(core)))


def _within(core: Floats, count: int, cache: Path | None) -> tuple[Floats, Ints]:
    """This takes longer than all other measures together, and is the same for every request on a slice."""
    if not cache:
        return _nearest(core, core, count)
    file = cache / "namesakes" / f"{hashlib.sha256(core.data).hexdigest()[:24]}-{count}.safetensors"
    if not file.exists():
        cosines, columns = _nearest(core, core, count)
        file.parent.mkdir(exist_ok=True)
        save_file({"cosines": cosines, "columns": columns}, partial := file.with_suffix(f".{uuid4().hex}"))
        partial.replace(file)
    kept = load_file(file)
    return kept["cosines"], kept["columns"]


def _nearest(names: Floats, core: Floats, count: int) -> tuple[Floats, Ints]:
    found = []
    for rows in blocks(len(names), len(core)):
        cosines = names[rows] @ core.T
        if names is core:
            cosines[np.arange(len(rows)), rows] = -1
        found.append(torch.from_numpy(cosines).topk(count))
    return torch.cat([top.values for top in found]).numpy(), torch.cat([top.indices for top in found]).numpy()
