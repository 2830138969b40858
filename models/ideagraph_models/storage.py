"""Keeps each model's latest training in a folder, as JSON and safetensors."""

import json
import os
import shutil
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ideagraph_models.errors import ModelError
from ideagraph_models.model import Model, Resources
from ideagraph_models.registry import make_model, model_name

FORMAT = 1


@dataclass(frozen=True)
class Training:
    model: str
    until: int
    horizon: int
    seed: int
    settings: dict[str, Any]


def save_training(folder: Path, model: Model, training: Training) -> Path:
    """A training shows only once it is whole. The model's earlier ones are then removed."""
    partial = folder / "partial"
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    earlier = trainings(folder, training.model)
    try:
        model.save(partial)
        (partial / "training.json").write_text(json.dumps({"format": FORMAT} | asdict(training), indent=2))
        for file in filter(Path.is_file, partial.rglob("*")):
            with file.open("rb") as written:
                os.fsync(written.fileno())
        saved = partial.rename(folder / f"{time.time_ns()}-{training.model}")
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    for path in earlier:
        shutil.rmtree(path.rename(partial))
    return saved


def load_training(folder: Path, name: str | None, resources: Resources) -> tuple[Model, Training]:
    """The named model's latest training, or the last trained."""
    if not (found := trainings(folder, name and model_name(name))):
        raise ModelError(f"This workspace has no trained {name or 'model'}. Run: platform train {name or ''}".strip())
    described = json.loads((found[-1] / "training.json").read_text())
    if described.pop("format") > FORMAT:
        raise ModelError(f"{found[-1]} was saved by a newer Ideagraph. Upgrade to open it.")
    training = Training(**described)
    model = make_model(training.model, training.settings, resources)
    model.load(found[-1])
    return model, training


def trainings(folder: Path, name: str | None) -> list[Path]:
    """The folders of the whole trainings of a model, or of any, the oldest first."""
    return sorted(path for path in folder.glob("[0-9]*-*") if name in (None, path.name.split("-", 1)[1]))
