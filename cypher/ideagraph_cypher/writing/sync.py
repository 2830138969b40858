"""Writes the difference between what a graph holds and what it should hold, in batches of Cypher.

Properties that the tables do not name are left alone.
"""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from ideagraph_cypher.connection import Database, Row
from ideagraph_cypher.writing.batches import LINK_BATCH, NODE_BATCH, Jobs, batches, in_turns, together
from ideagraph_cypher.writing.difference import Difference, differences
from ideagraph_cypher.writing.locating import Locator
from ideagraph_cypher.writing.parts import Graph, Links, Nodes
from ideagraph_cypher.writing.renaming import renamed

# A node takes its links with it, all in one transaction.
DELETED = 500


class Sync:
    """`advance` is told of the rows of the wanted graph as they are settled."""

    def __init__(self, database: Database, wanted: Graph, advance: Callable[[int], object] = lambda _: None) -> None:
        self._write, self._write_in_turn = database.write, in_turns(database)
        self._wanted, self._advance = wanted, advance
        self.locator = Locator(database.write, wanted)

    def apply(self, held: Graph) -> int:
        """Returns how many nodes and links were written or deleted."""
        held, renames = self._rename(held)
        found = list(differences(held, self._wanted))
        self._advance(self._wanted.size - sum(len(change.changed) + len(change.new) for _, change in found))
        self._apply_to_nodes([(part, change) for part, change in found if isinstance(part, Nodes)])
        self._apply_to_links([(part, change) for part, change in found if isinstance(part, Links)])
        return renames + sum(len(change.stale) + len(change.changed) + len(change.new) for _, change in found)

    def _rename(self, held: Graph) -> tuple[Graph, int]:
        found = [renamed(*both) for both in zip(held.nodes, self._wanted.nodes, strict=True)]
        for nodes, rows in found:
            for at in range(0, len(rows), NODE_BATCH):
                self._write("nodes_rename", label=nodes.label, rows=rows[at : at + NODE_BATCH])
        return Graph([nodes for nodes, _ in found], held.links), sum(len(rows) for _, rows in found)

    def _apply_to_nodes(self, found: list[tuple[Nodes, Difference]]) -> None:
        jobs: Jobs[None] = []
        for nodes, (stale, changed, new, columns) in found:
            for at in range(0, len(stale), DELETED):
                self._write("nodes_delete", label=nodes.label, ids=stale["id"][at : at + DELETED].to_pylist())
            jobs += self._node_updates(nodes, changed, columns) + self._node_creations(nodes, new)
        together(jobs)

    def _apply_to_links(self, found: list[tuple[Links, Difference]]) -> None:
        for links, (stale, changed, _, columns) in found:
            ids = self.locator.links(links, stale)["link"].tolist()
            for at in range(0, len(ids), LINK_BATCH):
                self._write("links_delete", links=ids[at : at + LINK_BATCH])
            together(self._link_updates(links, changed, columns))
        together([job for links, change in found for job in self._link_creations(links, change.new)])

    def _node_updates(self, nodes: Nodes, rows: np.ndarray, columns: list[str]) -> Jobs[None]:
        table, ids = nodes.table.select(columns).take(rows), self.locator.nodes(nodes.label, rows)
        values = table.select([name for name in columns if name != "label"])

        def update(at: np.ndarray) -> None:
            self._write("nodes_update", nodes=ids[at].tolist(), rows=self._properties(values, at))
            if "label" in columns:
                labels = table["label"].take(at).to_pylist()
                self._write("nodes_relabel", nodes=ids[at].tolist(), labels=labels, others=list(nodes.labels))

        return batches(update, np.arange(len(rows)), NODE_BATCH)

    def _node_creations(self, nodes: Nodes, rows: np.ndarray) -> Jobs[None]:
        table = nodes.table.take(rows)

        def create(at: np.ndarray) -> None:
            labels = [[one] for one in table["label"].take(at).to_pylist()] if nodes.labels else [[]] * len(at)
            values = self._properties(table.select(nodes.keys), at)
            [made] = self._write("nodes_create", label=nodes.label, labels=labels, rows=values)
            self.locator.remember(nodes.label, rows[at], made["nodes"])

        return batches(create, np.arange(len(rows)), NODE_BATCH)

    def _link_updates(self, links: Links, rows: np.ndarray, columns: list[str]) -> Jobs[None]:
        table = links.table.take(rows)
        found = self.locator.links(links, table)
        ids, places = found["link"].to_numpy(), found["at"].to_numpy()

        def update(at: np.ndarray) -> None:
            values = self._properties(table.select(columns), places[at])
            self._write_in_turn("links_update", links=ids[at].tolist(), rows=values)

        return batches(update, np.arange(len(ids)), LINK_BATCH)

    def _link_creations(self, links: Links, rows: np.ndarray) -> Jobs[None]:
        table = links.table.take(rows)
        starts, ends = self.locator.ends(links, table)

        def create(at: np.ndarray) -> None:
            ids = {"starts": starts[at].tolist(), "ends": ends[at].tolist()}
            values = self._properties(table.select(links.keys), at)
            self._write_in_turn("links_create", type=links.type, rows=values, **ids)

        return batches(create, np.lexsort((ends, starts)), LINK_BATCH)

    def _properties(self, table: pa.Table, rows: np.ndarray) -> list[Row]:
        self._advance(len(rows))
        return list(table.take(rows).to_pylist()) if table.num_columns else [{}] * len(rows)
