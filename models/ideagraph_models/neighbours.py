"""Samples each concept's neighbours in a graph that is too large to use whole. Only this module imports DGL."""

import os
import sys
import types
import warnings

import numpy as np
import pandas as pd
import torch
from scipy import sparse

from ideagraph_models.slice import Ints

# DGL otherwise prints a notice and writes ~/.dgl. Its 2.1 fails on importing graphbolt, which we do not use.
os.environ["DGLBACKEND"] = "pytorch"
sys.modules.setdefault("dgl.graphbolt", types.ModuleType("dgl.graphbolt"))
with warnings.catch_warnings(action="ignore"):
    import dgl


def sample_neighbours(weights: sparse.csr_array, concepts: Ints, senders: Ints, most: int) -> sparse.csr_array:
    """The weights among some sorted `concepts`, each hearing from at `most` so many of the `senders` among them.

    It is priority sampling (Duffield, Lund and Thorup 2007): heavy links are kept, and a light one that is drawn
    stands for those that are not. Each row then gets back its whole weight. A link's lot is a hash of its ends,
    so a concept has the same neighbours whichever others are asked for.
    """
    rows = weights[concepts]
    links = sparse.coo_array(rows[:, senders])
    if not links.nnz:
        return sparse.csr_array((len(concepts), len(concepts)), dtype=np.float32)
    lots = pd.util.hash_array(concepts[links.row] << 32 | senders[links.col])
    priorities = links.data / ((lots + 1.0) / 2**64)
    ends = np.searchsorted(concepts, senders)[links.col], links.row.astype(np.int64)
    graph = dgl.graph(tuple(map(torch.from_numpy, ends)), num_nodes=len(concepts))
    graph.edata["priority"] = torch.from_numpy(priorities)
    drawn = dgl.sampling.select_topk(graph, most + 1, "priority").edata[dgl.EID].numpy()

    # The first link that a row leaves out sets the least weight of those that it keeps.
    row, bars = links.row[drawn], np.full(len(concepts), np.inf)
    np.minimum.at(bars, row, priorities[drawn])
    bars[np.bincount(row, minlength=len(concepts)) <= most] = 0
    kept = drawn[priorities[drawn] > bars[row]]
    row = links.row[kept]
    shares = np.maximum(links.data[kept], bars[row])
    shares *= rows.sum(axis=1)[row] / np.bincount(row, shares)[row]
    return sparse.csr_array((shares.astype(np.float32), (row, ends[0][kept])), shape=(len(concepts), len(concepts)))
