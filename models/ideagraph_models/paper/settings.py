"""The settings that the paper's models share, and its Appendix B as a preset."""

from dataclasses import dataclass

from ideagraph_models.errors import ModelError
from ideagraph_models.text import ENCODER


@dataclass(frozen=True)
class Settings:
    """docs/models.md explains each."""

    epochs: int = 100
    patience: int = 8
    rate: float = 0.005
    years: int = 6
    papers: int = 5_000
    batch: int = 2_048
    negatives: int = 5
    by_year: bool = True
    select: str = "rank"
    encoder: str = ENCODER
    depth: int = 0
    pooling: str = "mean"
    prefix: str = ""
    fine_tune: bool = False
    hidden: int = 64
    layers: int = 2
    mlp_layers: int = 2
    dropout: float = 0.2
    plain: bool = False

    def __post_init__(self) -> None:
        if not min(self.epochs, self.patience, self.rate, self.years, self.papers, self.batch, self.negatives) > 0:
            raise ModelError("epochs, patience, rate, years, papers, batch and negatives must be over 0.")
        if min(self.hidden, self.mlp_layers) < 1 or min(self.layers, self.depth) < 0 or not 0 <= self.dropout < 1:
            raise ModelError(
                "hidden and mlp_layers must be 1 or more, layers and depth 0 or more, and dropout from 0 to under 1."
            )
        if self.select not in ("rank", "f1") or self.pooling not in ("mean", "cls"):
            raise ModelError("select is rank or f1, and pooling is mean or cls.")


@dataclass(frozen=True)
class GraphSettings(Settings):
    threshold: int = 1
    look_ahead: bool = False
    sample_over: int = 50_000
    senders: int = 20_000
    neighbours: int = 32

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.sample_over < 0 or min(self.senders, self.neighbours) < 1:
            raise ModelError("sample_over must be 0 or more, and senders and neighbours 1 or more.")


PAPER = {
    "epochs": 300,
    "patience": 30,
    "rate": 1e-5,
    "batch": 32,  # the paper gives it only for LP
    "negatives": 3,
    "by_year": False,
    "select": "f1",
    "encoder": "google-bert/bert-base-uncased",
    "depth": 0,
    "pooling": "cls",
    "prefix": "This paper uses",
    "fine_tune": True,
    "hidden": 128,
    "layers": 0,
    "dropout": 0.5,
    "plain": True,
}
PAPER_GRAPH = PAPER | {"layers": 5, "look_ahead": True}
