"""The paper's three ways to learn chromosomes. A triple's fitness is -|p + r - s| in each.

By default they depart from the paper thus: a triple must say that the solution solves the problem; recent
triples count for more; and TransE learns by `softmax_loss`, since the margin leaves the distances of two
problems unlike each other, and a list of the best across all problems then means little.
"""

from functools import partial
from typing import ClassVar

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from ideagraph_models.checkpoints import Checkpoint
from ideagraph_models.fitting import Course, Random, fit_network
from ideagraph_models.slice import SOLUTION_TYPES, Floats, Ints
from ideagraph_models.solutions.losses import margin_loss, softmax_loss
from ideagraph_models.solutions.networks import FromText, Interaction, TransE, UnitTable
from ideagraph_models.solutions.points import PointModel
from ideagraph_models.solutions.settings import PAPER_GRAPH, PAPER_TEXT, GraphSettings, JointSettings, TextSettings
from ideagraph_models.solutions.skipgram import SkipGram, skip_gram
from ideagraph_models.solutions.triples import ANY, SOLVES, Triples
from ideagraph_models.text import text_vectors
from ideagraph_models.workers import own_rows


class Kgega(PointModel):
    """TransE on the triples alone."""

    Settings: ClassVar[type] = GraphSettings
    Network: ClassVar[type[Interaction]] = TransE
    presets: ClassVar = {"paper": PAPER_GRAPH}

    def entities(self, triples: Triples, concepts: Ints, seed: int) -> nn.Module:
        return UnitTable(len(concepts), self.settings.dimensions)

    def place(self, triples: Triples, concepts: Ints, seed: int) -> Floats:
        settings, device = self.settings, self.resources.device
        torch.manual_seed(seed)
        network = self.Network(self.entities(triples, concepts, seed), len(SOLUTION_TYPES), settings.dimensions)
        relation, is_problem = triples.relation[concepts], triples.slice.is_problem[concepts]
        rows, chances = _examples(triples, concepts, settings)
        loss = margin_loss if settings.loss == "margin" else partial(softmax_loss, sharpness=settings.sharpness)

        def step(random: Random) -> Tensor:
            drawn = rows[random.choice(len(rows), settings.batch, p=chances)]
            alike = relation == drawn[0, 1]
            pools = np.flatnonzero(alike & is_problem), np.flatnonzero(alike & ~is_problem)
            drawn = drawn[drawn[:, 1] == drawn[0, 1]]
            return loss(network, drawn[own_rows(len(drawn))], pools, random)

        course = Course(lambda _: [step] * settings.steps, 1, settings.rate)
        fit_network(network.to(device), course, seed, self.resources, Checkpoint.of(self, triples.slice, seed))
        with torch.no_grad():
            vectors = network.entities(torch.arange(len(concepts), device=device))
            sources = [network.source(vectors, torch.tensor([one], device=device)).cpu() for one in np.unique(relation)]
            moved = torch.stack(sources).numpy()[np.unique(relation, return_inverse=True)[1], np.arange(len(concepts))]
            return np.where(is_problem[:, None], moved, network.target(vectors).cpu().numpy())


class Tega(SkipGram):
    """Skip-gram directions. The paper gives them no r: here it is the mean of s - p over the triples."""

    by_distance = True
    presets: ClassVar = {"paper": PAPER_TEXT}

    def place(self, triples: Triples, concepts: Ints, seed: int) -> Floats:
        points = super().place(triples, concepts, seed)
        rows, chances = _examples(triples, concepts, self.settings)
        for relation in np.unique(rows[:, 1]):
            own = rows[:, 1] == relation
            shift = np.average(points[rows[own, 2]] - points[rows[own, 0]], axis=0, weights=chances[own])
            points[triples.slice.is_problem[concepts] & (triples.relation[concepts] == relation)] += shift
        return np.asarray(points)


class Jega(Kgega):
    """TransE on sigmoid(W x + b) of text vectors x: the paper's equations 1 and 2.

    By default x also says how often the concept has been named of late, which its vectors alone do not.
    """

    Settings = JointSettings
    presets: ClassVar = {"paper": PAPER_GRAPH | {"text": "skip-gram", "dropout": 0.0, "frequency": 0.0}}

    def entities(self, triples: Triples, concepts: Ints, seed: int) -> nn.Module:
        settings, resources, parts = self.settings, self.resources, []
        if settings.text != "encoder":
            parts.append(skip_gram(triples.slice, concepts, settings.dimensions, seed, resources.cache))
        if settings.text != "skip-gram":
            parts.append(
                text_vectors(triples.slice.names(concepts), settings.encoder, resources.device, resources.cache)
            )
        text = np.hstack([(part - part.mean(axis=0)) / (part.std(axis=0).mean() + 1e-9) for part in parts])
        logs = np.log(triples.slice.popularity(settings.decay)[concepts, None] + 0.3)
        is_problem = triples.slice.is_problem[concepts, None]
        counts = settings.frequency * np.hstack([logs * is_problem, logs * ~is_problem, is_problem - 0.5])
        return FromText(torch.from_numpy(text), torch.from_numpy(counts).float(), settings.dimensions, settings.dropout)


def _examples(triples: Triples, concepts: Ints, settings: TextSettings) -> tuple[Ints, Floats]:
    """(problem, relation, solution) by place among the concepts, and each one's share of the training."""
    papers = triples.papers(SOLVES if settings.triples == "solves" else ANY, settings.decay)
    among = sparse.coo_array(papers[concepts][:, concepts])
    # What is asked for is new triples, so one that many papers repeat counts little more than any other.
    weights = np.log1p(among.data.astype(np.float64)) if settings.decay < 1 else np.ones(among.nnz)
    rows = np.column_stack([among.row, triples.relation[concepts[among.row]], among.col]).astype(np.int64)
    return rows, weights / weights.sum()
