"""A graph as Arrow tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import pyarrow as pa

ENDS = ("start", "end")


@dataclass(frozen=True)
class Nodes:
    """`table` has a unique `id` and the other properties. A `label` column gives each node one of `labels` too.

    `known_by` names a column of lists, by whose items a node is recognised when its id changes.
    """

    label: str
    table: pa.Table
    labels: Sequence[str] = ()
    known_by: str | None = None

    @property
    def name(self) -> str:
        return self.label

    @property
    def keys(self) -> list[str]:
        return [name for name in self.table.column_names if name != "label"]


@dataclass(frozen=True)
class Links:
    """`table` has `start` and `end`, as row numbers among the nodes of those labels, and the properties."""

    start: str
    type: str
    end: str
    table: pa.Table

    @property
    def name(self) -> str:
        return self.type

    @property
    def keys(self) -> list[str]:
        return [name for name in self.table.column_names if name not in ENDS]


@dataclass(frozen=True)
class Graph:
    nodes: Sequence[Nodes]
    links: Sequence[Links]

    @property
    def parts(self) -> list[Nodes | Links]:
        return [*self.nodes, *self.links]

    @property
    def size(self) -> int:
        return sum(part.table.num_rows for part in self.parts)

    def holding(self, tables: Sequence[pa.Table]) -> "Graph":
        """A graph of the same kinds of nodes and links, with another table for each of its parts."""
        rest = iter(tables)
        return Graph(
            [replace(nodes, table=next(rest)) for nodes in self.nodes],
            [replace(links, table=next(rest)) for links in self.links],
        )

    def emptied(self) -> "Graph":
        return self.holding([part.table.slice(0, 0) for part in self.parts])
