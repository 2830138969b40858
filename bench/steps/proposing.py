"""The best 1,000 new pairs of the nlp corpus by `forecast`, beside NetworkX's Adamic-Adar over the same concepts."""

import heapq
from dataclasses import replace
from functools import partial
from itertools import combinations
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx
import numpy as np
from slices import corpus
from timing import Race, timed

from ideagraph.predicting import best_ideas
from ideagraph_models.eligibility import Eligible
from ideagraph_models.model import Resources
from ideagraph_models.registry import make_model
from ideagraph_models.slice import MAX_CONCEPTS, Slice
from ideagraph_models.text import text_vectors

TARGET, TOP = 20, 1_000
SAMPLE = 500_000
# Proposing costs the same however long the network has learnt, and a whole training would take minutes.
BRIEF = {"cutoffs": 1, "epochs": 1, "without": "solutions"}


def graph_of(slice_: Slice, concepts: list[int]) -> nx.Graph:
    graph, papers = nx.Graph(), slice_.incidence[:, concepts]
    graph.add_nodes_from(range(len(concepts)))
    for members in np.split(papers.indices, papers.indptr[1:-1]):
        if len(members) <= MAX_CONCEPTS:
            graph.add_edges_from(combinations(members.tolist(), 2))
    return graph


def adamic_adar(slice_: Slice, concepts: list[int]) -> tuple[float, int]:
    """The seconds for all unlinked pairs, from those for a random sample; and how many there are."""
    building, graph = timed(partial(graph_of, slice_, concepts))
    count = len(graph) * (len(graph) - 1) // 2 - graph.number_of_edges()
    drawn = np.random.default_rng(0).integers(len(graph), size=(SAMPLE, 2)).tolist()
    pairs = sorted((one, other) for one, other in drawn if one != other and not graph.has_edge(one, other))
    scoring, _ = timed(lambda: heapq.nlargest(TOP, nx.adamic_adar_index(graph, pairs), key=itemgetter(2)))
    return building + scoring * count / len(pairs), count


def races() -> list[Race]:
    slice_ = corpus("nlp")
    with TemporaryDirectory() as folder:
        vectors = partial(text_vectors, cache=Path(folder))
        reading, _ = timed(lambda: vectors(slice_.names(slice_.eligible)))
        model = make_model("forecast", BRIEF, Resources("cpu", Path(folder)))
        model.fit(slice_, 0, 1)
        # A copy of the slice holds only its tables.
        ours, proposed = timed(lambda: best_ideas(model, replace(slice_), "pair", 2, TOP))
        concepts = Eligible(slice_, vectors).active.tolist()
    assert len(proposed.sets) == TOP
    peer, count = adamic_adar(slice_, concepts)
    note = f"{count / 1e6:.1f} million unlinked pairs; training had encoded the names, in {reading:.1f} s"
    return [Race(f"Top {TOP:,} new pairs of nlp", "NetworkX's Adamic-Adar", peer, ours, TARGET, note)]
