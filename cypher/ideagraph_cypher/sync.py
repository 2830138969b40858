"""Makes part of the graph equal to a set of tables, by writing only the difference.

Each write sets absolute values, so a sync that stops halfway is finished by running it again.
Properties that the tables do not name are left alone. Rows are matched by Neo4j's internal ids,
which is twice as fast as by key; they are read after this sync's own deletes, which free them.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ideagraph_cypher.connection import Run

NODE_BATCH = 5_000
LINK_BATCH = 25_000


@dataclass(frozen=True)
class Nodes:
    """`table` has a unique `id` and the other properties. A `label` column gives each node one of `labels` too."""

    label: str
    table: pa.Table
    labels: Sequence[str] = ()


@dataclass(frozen=True)
class Links:
    """`table` has the ids of `start` and `end`, and properties. `key` names integers that tell parallel links apart."""

    start: str
    type: str
    end: str
    table: pa.Table
    key: Sequence[str] = ()


class Sync:
    """`changes` counts the nodes and links written or deleted. `advance` is told of each row that is settled."""

    def __init__(self, run: Run, advance: Callable[[int], object] = lambda _: None) -> None:
        self._run, self._advance = run, advance
        self._ids: dict[str, pd.Series] = {}
        self.changes = 0

    def apply(self, parts: Sequence[Nodes | Links]) -> int:
        """Nodes must come before the links that end at them."""
        for part in parts:
            written = self._nodes(part) if isinstance(part, Nodes) else self._links(part)
            self._advance(part.table.num_rows - written)
        return self.changes

    def _nodes(self, nodes: Nodes) -> int:
        keys = [name for name in nodes.table.column_names if name != "label"]
        labels = nodes.table["label"].to_pylist() if nodes.labels else [None] * nodes.table.num_rows
        wanted = dict(
            zip(nodes.table["id"].to_pylist(), zip(labels, _values(nodes.table, keys), strict=True), strict=True)
        )
        stale, changed = [], []
        for batch in _batches(list(self._internal_ids(nodes.label).items()), NODE_BATCH):
            [found] = self._run("nodes_read", nodes=[node for _, node in batch], keys=keys, labels=list(nodes.labels))
            for (name, node), (label, values) in zip(batch, found["rows"], strict=True):
                if (want := wanted.pop(name, None)) is None:
                    stale.append(node)
                elif want != (label, values):
                    changed.append([node, [want[0]] if want[0] else [], dict(zip(keys, want[1], strict=True))])
        new = [[[label] if label else [], dict(zip(keys, values, strict=True))] for label, values in wanted.values()]
        self._write("nodes_delete", stale, NODE_BATCH // 10, settles=False)
        self._write("nodes_update", changed, NODE_BATCH, labels=list(nodes.labels))
        self._write("nodes_create", new, NODE_BATCH, label=nodes.label)
        if stale or new:
            del self._ids[nodes.label]
        return len(changed) + len(new)

    def _links(self, links: Links) -> int:
        keys = [name for name in links.table.column_names if name not in ("start", "end")]
        identity = ["start", "end", *links.key]
        wanted = pd.DataFrame(
            {
                "start": self._internal_ids(links.start).loc[links.table["start"].to_pandas()].to_numpy(),
                "end": self._internal_ids(links.end).loc[links.table["end"].to_pandas()].to_numpy(),
                "values": pd.Series(_values(links.table, keys), dtype=object),
            }
        )
        found = self._existing(links, keys)
        for frame in (wanted, found):
            for name in links.key:
                frame[name] = np.array([values[keys.index(name)] for values in frame["values"]], dtype=np.int64)
        both = wanted.merge(found.drop_duplicates(identity), on=identity, how="left", suffixes=("", "_found"))
        missing = both["link"].isna()
        new = both[missing].sort_values(["start", "end"])
        changed = both[~missing & (both["values"] != both["values_found"])].astype({"link": "int64"})

        def rows(frame: pd.DataFrame, *ids: str) -> list[Any]:
            properties = (dict(zip(keys, values, strict=True)) for values in frame["values"])
            return list(zip(*(frame[name].tolist() for name in ids), properties, strict=True))

        self._write(
            "links_delete", found["link"][~found["link"].isin(both["link"])].tolist(), LINK_BATCH, settles=False
        )
        self._write("links_update", rows(changed, "link"), LINK_BATCH)
        self._write("links_create", rows(new, "start", "end"), LINK_BATCH, type=links.type)
        return len(changed) + len(new)

    def _existing(self, links: Links, keys: list[str]) -> pd.DataFrame:
        columns: dict[str, list[Any]] = {"link": [], "start": [], "end": [], "values": []}
        for batch in _batches(self._internal_ids(links.start).tolist(), NODE_BATCH):
            [found] = self._run("links_read", nodes=batch, type=links.type, keys=keys)
            for name, column in columns.items():
                column.extend(found[name])
        frame = pd.DataFrame(
            {name: pd.Series(column, dtype=object if name == "values" else "int64") for name, column in columns.items()}
        )
        return frame[frame["end"].isin(self._internal_ids(links.end))].copy()

    def _internal_ids(self, label: str) -> pd.Series:
        if label not in self._ids:
            [found] = self._run("nodes_list", label=label)
            self._ids[label] = pd.Series(found["nodes"], index=pd.Index(found["ids"], dtype="str"), dtype="int64")
        return self._ids[label]

    def _write(self, query: str, rows: list[Any], size: int, settles: bool = True, **parameters: Any) -> None:
        for batch in _batches(rows, size):
            self._run(query, rows=batch, **parameters)
            self.changes += len(batch)
            self._advance(len(batch) * settles)


def _values(table: pa.Table, keys: list[str]) -> list[list[Any]]:
    if not keys:
        return [[]] * int(table.num_rows)
    return [list(row) for row in zip(*(table[name].to_pylist() for name in keys), strict=True)]


def _batches(rows: list[Any], size: int) -> Iterator[list[Any]]:
    return (rows[at : at + size] for at in range(0, len(rows), size))
