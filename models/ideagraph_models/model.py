"""What every model offers."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from ideagraph_models.slice import Floats, Ints, Slice

# From padded sets of concepts to one score each. Higher is likelier.
Scorer = Callable[[Ints], Floats]


@dataclass(frozen=True)
class Resources:
    """What a model may use of the machine. None of it changes what the model means."""

    device: str = "cpu"
    cache: Path | None = None
    advance: Callable[[int], object] = lambda _: None


class Model(Protocol):
    """A model keeps nothing for any one concept, so it outlives a load that regroups them."""

    Settings: ClassVar[type]
    settings: Any
    resources: Resources

    def __init__(self, settings: Any, resources: Resources) -> None: ...

    def fit(self, slice_: Slice, seed: int) -> None:
        """Learn from the years before the slice's last, and stop early by that last year."""

    def scorer(self, slice_: Slice) -> Scorer:
        """Score sets of the slice's concepts, knowing only its papers."""

    def save(self, folder: Path) -> None: ...

    def load(self, folder: Path) -> None: ...
