"""Writes the difference between what a graph holds and what it should hold, in batches of Cypher.

Properties that the tables do not name are left alone.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from ideagraph_cypher.connection import Row, Run
from ideagraph_cypher.writing.difference import compare, match_links, match_nodes, pairs
from ideagraph_cypher.writing.lanes import LINK_BATCH, NODE_BATCH, batches, rounds, spread, together
from ideagraph_cypher.writing.locating import Locator
from ideagraph_cypher.writing.parts import ENDS, Graph, Links, Nodes


class Sync:
    """`advance` is told of the rows of the wanted graph as they are settled."""

    def __init__(self, run: Run, wanted: Graph, advance: Callable[[int], object] = lambda _: None) -> None:
        self._run, self._wanted, self._advance = run, wanted, advance
        self._locator = Locator(run, wanted)
        self._matches: dict[str, np.ndarray] = {}

    def apply(self, held: Graph) -> int:
        """Returns how many nodes and links were written or deleted."""
        changes = sum(map(self._nodes, held.nodes, self._wanted.nodes))
        return changes + sum(map(self._links, held.links, self._wanted.links))

    def _nodes(self, held: Nodes, nodes: Nodes) -> int:
        label, table = nodes.label, nodes.table
        self._matches[label] = match_nodes(held.table, table)
        stale, changed, new = compare(held.table, table, self._matches[label])
        self._advance(table.num_rows - len(changed) - len(new))

        def write(query: str, rows: np.ndarray, **parameters: object) -> list[Row]:
            labels = [[one] for one in table["label"].take(rows).to_pylist()] if nodes.labels else [[]] * len(rows)
            return self._write(query, table.select(nodes.keys), rows, labels=labels, **parameters)

        def update(at: np.ndarray) -> None:
            write("nodes_update", changed[at], nodes=ids[at].tolist(), others=list(nodes.labels))

        def create(rows: np.ndarray) -> None:
            self._locator.remember(label, rows, write("nodes_create", rows, label=label)[0]["nodes"])

        for rows in batches(stale, NODE_BATCH // 10):
            self._run("nodes_delete", label=label, ids=held.table["id"].take(rows).to_pylist())
        ids = self._locator.nodes(label, changed)
        together(update, spread(np.arange(len(changed))), NODE_BATCH)
        together(create, spread(new), NODE_BATCH)
        return len(stale) + len(changed) + len(new)

    def _links(self, held: Links, links: Links) -> int:
        values, (starts, ends) = links.table.select(links.keys), (np.asarray(links.table[name]) for name in ENDS)
        before = pairs(self._matches[links.start][held.table["start"]], self._matches[links.end][held.table["end"]])
        stale, changed, new = compare(held.table, values, match_links(before, pairs(starts, ends)))
        self._advance(len(starts) - len(changed) - len(new))
        gone = np.unique(before[stale][before[stale] >= 0])  # the others went with their nodes
        deleted = self._locator.links(links, gone >> 32, gone & 0xFFFFFFFF)["link"].to_numpy()
        for batch in batches(deleted, LINK_BATCH):
            self._run("links_delete", links=batch.tolist())
        self._update(links, starts, ends, changed)
        self._create(
            links, self._locator.nodes(links.start, starts[new]), self._locator.nodes(links.end, ends[new]), new
        )
        return len(deleted) + len(changed) + len(new)

    def _update(self, links: Links, starts: np.ndarray, ends: np.ndarray, rows: np.ndarray) -> None:
        found = self._locator.links(links, starts[rows], ends[rows])
        ids, rows, values = found["link"].to_numpy(), rows[found["at"]], links.table.select(links.keys)

        def update(at: np.ndarray) -> None:
            self._write("links_update", values, rows[at], links=ids[at].tolist())

        together(update, spread(np.arange(len(ids))), LINK_BATCH)

    def _create(self, links: Links, starts: np.ndarray, ends: np.ndarray, rows: np.ndarray) -> None:
        values = links.table.select(links.keys)

        def create(at: np.ndarray) -> None:
            self._write(
                "links_create", values, rows[at], type=links.type, starts=starts[at].tolist(), ends=ends[at].tolist()
            )

        for lanes in rounds(starts, ends):
            together(create, lanes, LINK_BATCH)

    def _write(self, query: str, values: pa.Table, rows: np.ndarray, **parameters: object) -> list[Row]:
        properties = values.take(rows).to_pylist() if values.num_columns else [{}] * len(rows)
        result = self._run(query, rows=properties, **parameters)
        self._advance(len(rows))
        return result
