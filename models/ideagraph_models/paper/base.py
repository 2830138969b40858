"""Fits, runs and keeps one of the paper's networks."""

from pathlib import Path
from typing import ClassVar

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from ideagraph_models.checkpoints import Checkpoint
from ideagraph_models.eligibility import MAX_ACTIVE
from ideagraph_models.fitting import Random, fit_network
from ideagraph_models.model import Model, Scorer, lazy_scorer
from ideagraph_models.paper.networks import SetNetwork
from ideagraph_models.paper.settings import GraphSettings
from ideagraph_models.paper.snapshot import Snapshot
from ideagraph_models.paper.training import Teacher
from ideagraph_models.sets import split_sets
from ideagraph_models.slice import Ints, Slice
from ideagraph_models.text import text_vectors

_WEIGHTS = "weights.safetensors"


class PaperModel(Model):
    Network: ClassVar[type[SetNetwork]]
    validates = True
    _network: SetNetwork
    # Training decides this for good: a network that learnt on a whole graph scores badly on a sampled one.
    _sampled = False

    def examples(self, sets: Ints, random: Random) -> Ints:
        return split_sets(sets, random)

    def fit(self, slice_: Slice, seed: int, horizon: int) -> None:
        torch.manual_seed(seed)
        self._network = self.network()
        course = self.teacher(slice_).course(self._network, seed)
        fit_network(self._network, course, seed, self.resources, Checkpoint.of(self, slice_, seed))

    def teacher(self, slice_: Slice) -> Teacher:
        self._sampled = isinstance(self.settings, GraphSettings) and slice_.papers.num_rows > self.settings.sample_over
        return Teacher(slice_, self.settings, self._snapshot, self.examples, self.costly)

    def scorer(self, slice_: Slice) -> Scorer:
        def build(concepts: Ints) -> Scorer:
            snapshot = self._snapshot(slice_, concepts)
            return torch.no_grad()(lambda sets: self._network.prepare(snapshot, sets)().cpu().numpy())

        return lazy_scorer(slice_.busiest(MAX_ACTIVE), build)

    @property
    def looks_ahead(self) -> bool:
        return isinstance(self.settings, GraphSettings) and self.settings.look_ahead

    @property
    def threshold(self) -> float | None:
        return 0.0 if self.settings.select == "f1" else None

    def save(self, folder: Path) -> None:
        save_file(self._network.state_dict(), folder / _WEIGHTS, {"graph": "sampled" if self._sampled else "whole"})

    def load(self, folder: Path) -> None:
        self._network = self.network().eval()
        self._network.load_state_dict(load_file(folder / _WEIGHTS))
        with safe_open(folder / _WEIGHTS, "pt") as stored:
            self._sampled = (stored.metadata() or {}).get("graph") == "sampled"

    def network(self) -> SetNetwork:
        """An untrained one."""
        settings, resources = self.settings, self.resources
        probe = text_vectors(
            [""], settings.encoder, resources.device, resources.cache, settings.pooling, settings.depth
        )
        return self.Network(probe.shape[1], settings).to(resources.device)

    def _snapshot(self, slice_: Slice, concepts: Ints) -> Snapshot:
        return Snapshot(slice_, concepts, self.settings, self.resources, sampled=self._sampled)
