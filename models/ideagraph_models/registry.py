"""The models by name, and their settings. A new model is one module and one line in MODELS."""

from collections.abc import Mapping
from dataclasses import fields
from pkgutil import resolve_name
from typing import Any

from ideagraph_models.errors import ModelError
from ideagraph_models.model import Model, Resources

MODELS = {
    "cp-gnn": "ideagraph_models.cp_gnn:CpGnn",
}
DEFAULT = "cp-gnn"


def model_name(name: str) -> str:
    if (known := name.lower().replace("_", "-")) not in MODELS:
        raise ModelError(f"There is no model {name!r}. Choose from {', '.join(MODELS)}.")
    return known


def make_model(name: str, settings: Mapping[str, Any], resources: Resources) -> Model:
    """An untrained model. A setting may be given as text."""
    model: type[Model] = resolve_name(MODELS[model_name(name)])
    defaults: dict[str, Any] = {field.name: field.default for field in fields(model.Settings)}
    values = {}
    for key, value in settings.items():
        if key not in defaults:
            raise ModelError(f"{name} has no setting {key!r}. It has {', '.join(defaults)}.")
        try:
            values[key] = type(defaults[key])(value)
        except ValueError:
            raise ModelError(f"The setting {key} takes a value like {defaults[key]}, not {value!r}.") from None
    return model(model.Settings(**values), resources)
