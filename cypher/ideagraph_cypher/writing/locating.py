"""Finds Neo4j's internal ids of a graph's nodes and links. Writing by them is twice as fast as by key."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from ideagraph_cypher.connection import Run
from ideagraph_cypher.errors import DatabaseError
from ideagraph_cypher.writing.batches import LINK_BATCH, batches, together
from ideagraph_cypher.writing.parts import ENDS, Graph, Links

_WALKED = 1_000


class Locator:
    """It remembers the ids of nodes. A deleted node's id is used again, so none of the graph's may be deleted."""

    def __init__(self, run: Run, graph: Graph) -> None:
        self._run = run
        self._keys = {nodes.label: nodes.table["id"].combine_chunks() for nodes in graph.nodes}
        self._ids = {label: np.full(len(keys), -1) for label, keys in self._keys.items()}

    def remember(self, label: str, rows: np.ndarray, ids: Sequence[int]) -> None:
        if len(ids) != len(rows):
            raise DatabaseError(f"The id of a {label} node was changed by hand. To mend it, run: platform load")
        self._ids[label][rows] = ids

    def nodes(self, label: str, rows: np.ndarray) -> np.ndarray:
        def find(batch: np.ndarray) -> None:
            [found] = self._run("nodes_find", label=label, ids=self._keys[label].take(batch).to_pylist())
            self.remember(label, batch, found["nodes"])

        together(batches(find, np.unique(rows[self._ids[label][rows] < 0]), LINK_BATCH))
        return np.asarray(self._ids[label][rows])

    def ends(self, links: Links, rows: pa.Table) -> tuple[np.ndarray, np.ndarray]:
        return self.nodes(links.start, np.asarray(rows["start"])), self.nodes(links.end, np.asarray(rows["end"]))

    def links(self, links: Links, rows: pa.Table) -> pd.DataFrame:
        """Each `link` with the `start` and `end` of some rows, in the store's order, and `at` which row they stand.

        Neo4j finds a link by walking those of one end. So this takes the end with fewer, and walks each node once.
        """
        asked = pd.DataFrame(dict(zip(ENDS, self.ends(links, rows), strict=True)))
        if asked.empty:
            return asked.set_axis(["link", "at"], axis=1)
        leaving = np.bincount(links.table["start"], minlength=len(self._ids[links.start]))[rows["start"]]
        arriving = np.bincount(links.table["end"], minlength=len(self._ids[links.end]))[rows["end"]]
        found = [
            *self._walk("links_from", links.type, asked[leaving <= arriving][["start", "end"]]),
            *self._walk("links_to", links.type, asked[leaving > arriving][["end", "start"]]),
        ]
        return asked.reset_index(names="at").merge(pd.concat(found), on=list(ENDS)).sort_values("link")

    def _walk(self, query: str, kind: str, asked: pd.DataFrame) -> list[pd.DataFrame]:
        near, far = asked.sort_values(asked.columns[0]).to_numpy().T
        nodes, firsts = np.unique(near, return_index=True)
        others = [far[first:last].tolist() for first, last in pairwise([*firsts.tolist(), len(far)])]

        def walk(batch: np.ndarray) -> pd.DataFrame:
            rows = [[int(nodes[at]), others[at]] for at in batch.tolist()]
            return pd.DataFrame(self._run(query, type=kind, rows=rows)[0], dtype="int64")

        return together(batches(walk, np.arange(len(nodes)), _WALKED))
