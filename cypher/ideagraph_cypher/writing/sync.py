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
        self.locator = Locator(run, wanted)

    def apply(self, held: Graph) -> int:
        """Returns how many nodes and links were written or deleted."""
        changes = 0
        for part, (stale, changed, new, columns) in differences(held, self._wanted):
            self._advance(part.table.num_rows - len(changed) - len(new))
            if isinstance(part, Nodes):
                self._delete_nodes(part, stale["id"].to_pylist())
                self._update_nodes(part, changed, columns)
                self._create_nodes(part, new)
            else:
                self._delete_links(part, stale)
                self._update_links(part, changed, columns)
                self._create_links(part, new)
            changes += len(stale) + len(changed) + len(new)
        return changes

    def _delete_nodes(self, nodes: Nodes, ids: list[str]) -> None:
        for at in range(0, len(ids), DELETED):
            self._run("nodes_delete", label=nodes.label, ids=ids[at : at + DELETED])

    def _update_nodes(self, nodes: Nodes, rows: np.ndarray, columns: list[str]) -> None:
        table, ids = nodes.table.select(columns).take(rows), self.locator.nodes(nodes.label, rows)
        values = table.select([name for name in columns if name != "label"])

        def update(at: np.ndarray) -> None:
            self._write("nodes_update", values, at, nodes=ids[at].tolist())
            if "label" in columns:
                labels = table["label"].take(at).to_pylist()
                self._run("nodes_relabel", nodes=ids[at].tolist(), labels=labels, others=list(nodes.labels))

        together(update, spread(np.arange(len(rows))), NODE_BATCH)

    def _create_nodes(self, nodes: Nodes, rows: np.ndarray) -> None:
        table = nodes.table.take(rows)

        def create(at: np.ndarray) -> None:
            labels = [[one] for one in table["label"].take(at).to_pylist()] if nodes.labels else [[]] * len(at)
            [made] = self._write("nodes_create", table.select(nodes.keys), at, label=nodes.label, labels=labels)
            self.locator.remember(nodes.label, rows[at], made["nodes"])

        together(create, spread(np.arange(len(rows))), NODE_BATCH)

    def _delete_links(self, links: Links, ends: pa.Table) -> None:
        ids = self.locator.links(links, ends)["link"].to_numpy()
        together(lambda batch: self._run("links_delete", links=batch.tolist()), [ids], LINK_BATCH)

    def _update_links(self, links: Links, rows: np.ndarray, columns: list[str]) -> None:
        table = links.table.take(rows)
        found = self.locator.links(links, table)
        ids, places = found["link"].to_numpy(), found["at"].to_numpy()

        def update(at: np.ndarray) -> None:
            self._write("links_update", table.select(columns), places[at], links=ids[at].tolist())

        together(update, spread(np.arange(len(ids))), LINK_BATCH)

    def _create_links(self, links: Links, rows: np.ndarray) -> None:
        table = links.table.take(rows)
        starts, ends = self.locator.ends(links, table)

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
