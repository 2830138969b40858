"""Trains `lp` and `cp-gnn` on cv up to 2016, beside a plain DGL loop of the same model, to the same validation score.

Both sides start from the slice with the names' vectors cached, and from the same weights. The peer is lent our
lessons, batches and validation sets, and pays for them as we do, so the two differ only in network and loop.
"""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from slices import corpus, resources
from timing import Race
from torch import Tensor, nn

from ideagraph_models.fitting import fit_network, judging_loss
from ideagraph_models.neighbours import dgl
from ideagraph_models.paper.base import PaperModel
from ideagraph_models.paper.settings import GraphSettings
from ideagraph_models.paper.snapshot import Snapshot
from ideagraph_models.registry import make_model
from ideagraph_models.sets import PAD, member_pairs
from ideagraph_models.slice import Ints, Slice

# The epoch at which a score is first reached varies by a third with the dropout's lots.
SEEDS = range(3)
# Each side is timed until it first has this share of our best score. The last hundredth is a matter of luck.
SHARE = 0.99

# The seconds since the start and the validation score, after each epoch.
Curve = list[tuple[float, float]]


class Plain(nn.Module):
    """The model as DGL's guide to link prediction would have it: the whole graph, and then a predictor."""

    def __init__(self, ours: nn.Module, settings: GraphSettings, *, by_pairs: bool) -> None:
        super().__init__()
        self.embed, self.by_pairs = ours.embed, by_pairs
        self.layers = nn.ModuleList(dgl.nn.GraphConv(settings.hidden, settings.hidden, "none") for _ in ours.layers)
        for layer, linear in zip(self.layers, ours.layers, strict=True):
            layer.load_state_dict({"weight": linear.weight.T, "bias": linear.bias})
        self.mlp = nn.Sequential(ours.mlp[0], nn.ReLU(), nn.Dropout(settings.dropout), ours.mlp[3])

    def forward(self, graph: dgl.DGLGraph, members: Tensor, owners: Tensor, uses: Tensor | None = None) -> Tensor:
        states = self.embed(graph.ndata["input"])
        for layer in self.layers:
            states = states + torch.relu(layer(graph, states, edge_weight=graph.edata["weight"]))
        sizes = torch.bincount(owners)
        if self.by_pairs:
            logits = self.mlp(states.index_select(0, members[:, 0]) * states.index_select(0, members[:, 1]))[:, 0]
            return logits.new_zeros(len(sizes)).scatter_reduce(0, owners, logits[uses], "amin", include_self=False)
        states, zeros, sizes = states.index_select(0, members), torch.zeros(len(sizes), states.shape[1]), sizes[:, None]
        means, squares = (zeros.index_add(0, owners, part) / sizes for part in (states, states.square()))
        return self.mlp(torch.cat([means, squares - means.square(), 1 / sizes], 1))[:, 0]

    def inputs(self, snapshot: Snapshot, sets: Ints) -> list[Tensor]:
        nodes = snapshot.nodes[sets]
        parts = member_pairs(nodes) if self.by_pairs else (nodes[nodes != PAD], np.nonzero(nodes != PAD)[0])
        return [torch.from_numpy(part) for part in parts]


def dgl_graph(snapshot: Snapshot) -> dgl.DGLGraph:
    links = snapshot.weights.tocoo()
    graph = dgl.graph((links.col, links.row), num_nodes=links.shape[0])
    graph.edata["weight"] = torch.from_numpy(links.data)
    graph.ndata["input"] = torch.cat([2 * snapshot.text, snapshot.counts], 1)
    return graph


def peer_curve(model: PaperModel, slice_: Slice, by_pairs: bool, goal: float, seed: int) -> Curve:
    """Until it has reached the goal, or stops early as ours does."""
    curve, record = recorder()
    torch.manual_seed(seed)
    settings, teacher = model.settings, model.teacher(slice_)
    network = Plain(model.network(), settings, by_pairs=by_pairs)
    lessons, exam = teacher.yearly_lessons(seed), teacher.exam(seed)
    graphs = [dgl_graph(lesson.snapshot) for lesson in lessons]
    validation = dgl_graph(exam.snapshot), *network.inputs(exam.snapshot, exam.sets)
    optimizer = torch.optim.AdamW(network.parameters(), settings.rate)
    for epoch in range(1, settings.epochs + 1):
        network.train()
        for step, (lesson, graph) in enumerate(zip(lessons, graphs, strict=True), 1):
            random = np.random.default_rng([seed, epoch, step])
            torch.manual_seed(random.integers(2**62))
            sets, count = teacher.batch(lesson, random)
            logits = network(graph, *network.inputs(lesson.snapshot, sets))
            optimizer.zero_grad()
            judging_loss(logits[:count], logits[count:].view(count, -1)).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
        with torch.no_grad():
            score = record(exam.quality(network.eval()(*validation).numpy()))
        if score >= goal or epoch - 1 - np.argmax([one for _, one in curve]) >= settings.patience:
            break
    return curve


def our_curve(model: PaperModel, slice_: Slice, seed: int) -> Curve:
    """What `fit` does, with a clock on it."""
    curve, record = recorder()
    torch.manual_seed(seed)
    network = model.network()
    course = model.teacher(slice_).course(network, seed)
    fit_network(network, replace(course, quality=lambda: record(course.quality())), seed, model.resources)
    return curve


def recorder() -> tuple[Curve, Callable[[float], float]]:
    curve, started = [], time.perf_counter()

    def record(score: float) -> float:
        curve.append((time.perf_counter() - started, score))
        return score

    return curve, record


def finishes(model: PaperModel, slice_: Slice, by_pairs: bool, seed: int) -> list[tuple[float, int, float]]:
    """The seconds, the epochs and the goal: the peer's, and ours."""
    ours = our_curve(model, slice_, seed)
    goal = SHARE * max(score for _, score in ours)
    theirs = peer_curve(model, slice_, by_pairs, goal, seed)
    goal = min(goal, max(score for _, score in theirs))
    return [
        next((seconds, epoch, goal) for epoch, (seconds, score) in enumerate(curve, 1) if score >= goal)
        for curve in (theirs, ours)
    ]


def race(name: str, slice_: Slice) -> Race:
    on_cpu = replace(resources(), device="cpu")
    make_model(name, {"epochs": 1}, on_cpu).fit(slice_, 0, 3)  # reads the names, and imports what torch puts off
    runs = np.array([finishes(make_model(name, {}, on_cpu), slice_, name == "lp", seed) for seed in SEEDS])
    (peer_seconds, peer_epochs, goal), (seconds, epochs, _) = runs.mean(axis=0)
    ratios = runs[:, 0, 0] / runs[:, 1, 0]
    note = (
        f"To a score of {goal:.3f}, in {epochs:.0f} epochs; the peer in {peer_epochs:.0f}. "
        f"The seeds gave {ratios.min():.1f} to {ratios.max():.1f} times"
    )
    return Race(f"Training `{name}`", "A DGL loop", peer_seconds, seconds, 2, note)


def races() -> list[Race]:
    slice_ = corpus("cv").cut(2016)
    return [race(name, slice_) for name in ("lp", "cp-gnn")]
