"""Writes the difference between what a graph holds and what it should hold, in batches of Cypher.

Properties that the tables do not name are left alone.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from ideagraph_cypher.connection import Row, Run
from ideagraph_cypher.writing.difference import differences
from ideagraph_cypher.writing.lanes import LINK_BATCH, NODE_BATCH, rounds, spread, together
from ideagraph_cypher.writing.locating import Locator
from ideagraph_cypher.writing.parts import Graph, Links, Nodes

# A node takes its links with it, all in one transaction.
DELETED = 500


class Sync:
    """`advance` is told of the rows of the wanted graph as they are settled."""

    def __init__(self, run: Run, wanted: Graph, advance: Callable[[int], object] = lambda _: None) -> None:
        self._run, self._wanted, self._advance = run, wanted, advance
        self._locator = Locator(run, wanted)

    def apply(self, held: Graph) -> int:
        """Returns how many nodes and links were written or deleted."""
        changes = 0
        for part, (stale, changed, new) in differences(held, self._wanted):
            self._advance(part.table.num_rows - len(changed) - len(new))
            if isinstance(part, Nodes):
                self._nodes(part, stale["id"].to_pylist(), changed, new)
            else:
                self._delete(part, stale)
                self._update(part, changed)
                self._create(part, new)
            changes += len(stale) + len(changed) + len(new)
        return changes

    def _nodes(self, nodes: Nodes, stale: list[str], changed: np.ndarray, new: np.ndarray) -> None:
        label, table = nodes.label, nodes.table.combine_chunks()

        def write(query: str, rows: np.ndarray, **parameters: object) -> list[Row]:
            labels = [[one] for one in table["label"].take(rows).to_pylist()] if nodes.labels else [[]] * len(rows)
            return self._write(query, table.select(nodes.keys), rows, labels=labels, **parameters)

        def update(at: np.ndarray) -> None:
            write("nodes_update", changed[at], nodes=ids[at].tolist(), others=list(nodes.labels))

        def create(rows: np.ndarray) -> None:
            self._locator.remember(label, rows, write("nodes_create", rows, label=label)[0]["nodes"])

        for at in range(0, len(stale), DELETED):
            self._run("nodes_delete", label=label, ids=stale[at : at + DELETED])
        ids = self._locator.nodes(label, changed)
        together(update, spread(np.arange(len(changed))), NODE_BATCH)
        together(create, spread(new), NODE_BATCH)

    def _delete(self, links: Links, ends: pa.Table) -> None:
        ids = self._locator.links(links, ends)["link"].to_numpy()
        together(lambda batch: self._run("links_delete", links=batch.tolist()), [ids], LINK_BATCH)

    def _update(self, links: Links, rows: np.ndarray) -> None:
        table = links.table.take(rows)
        found = self._locator.links(links, table)
        ids, places = found["link"].to_numpy(), found["at"].to_numpy()

        def update(at: np.ndarray) -> None:
            self._write("links_update", table.select(links.keys), places[at], links=ids[at].tolist())

        together(update, spread(np.arange(len(ids))), LINK_BATCH)

    def _create(self, links: Links, rows: np.ndarray) -> None:
        table = links.table.take(rows)
        starts, ends = self._locator.ends(links, table)

        def create(at: np.ndarray) -> None:
            ids = {"starts": starts[at].tolist(), "ends": ends[at].tolist()}
            self._write("links_create", table.select(links.keys), at, type=links.type, **ids)

        for lanes in rounds(starts, ends):
            together(create, lanes, LINK_BATCH)

    def _write(self, query: str, values: pa.Table, rows: np.ndarray, **parameters: object) -> list[Row]:
        properties = values.take(rows).to_pylist() if values.num_columns else [{}] * len(rows)
        result = self._run(query, rows=properties, **parameters)
        self._advance(len(rows))
        return result
