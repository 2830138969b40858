"""Reads what Neo4j holds of a graph's kinds of nodes and links, a batch at a time."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ideagraph_cypher.connection import Database
from ideagraph_cypher.writing.parts import Graph, Links, Nodes

_BATCH = 2_000


def read_graph(database: Database, like: Graph, advance: Callable[[int], object]) -> Graph:
    """Properties that the tables of `like` do not name are not read."""
    ids = {nodes.label: pd.Index(database.read("nodes_list", label=nodes.label)[0]["nodes"]) for nodes in like.nodes}
    tables = []
    for part in like.parts:
        batches = [part.table.slice(0, 0)]
        for columns in _nodes(database, part, ids) if isinstance(part, Nodes) else _links(database, part, ids):
            schema = part.table.schema
            batches.append(pa.table([_typed(columns[field.name], field.type) for field in schema], schema=schema))
            advance(batches[-1].num_rows)
        tables.append(pa.concat_tables(batches))
    return like.holding(tables)


def _nodes(database: Database, nodes: Nodes, ids: dict[str, pd.Index]) -> Iterator[dict[str, Any]]:
    for batch in _batches(ids[nodes.label]):
        [found] = database.read("nodes_read", nodes=batch, keys=nodes.keys, labels=list(nodes.labels))
        labels, values = zip(*found["rows"], strict=True)
        yield dict(zip(nodes.keys, zip(*values, strict=True), strict=True)) | {"label": labels}


def _links(database: Database, links: Links, ids: dict[str, pd.Index]) -> Iterator[dict[str, Any]]:
    for batch in _batches(ids[links.start]):
        [found] = database.read("links_read", nodes=batch, type=links.type, keys=links.keys)
        starts, ends = ids[links.start].get_indexer(found["start"]), ids[links.end].get_indexer(found["end"])
        if len(ours := np.flatnonzero(ends >= 0)):
            values = zip(*(found["values"][at] for at in ours.tolist()), strict=True)
            yield dict(zip(links.keys, values, strict=True)) | {"start": starts[ours], "end": ends[ours]}


def _batches(ids: pd.Index) -> Iterator[list[int]]:
    return (ids[at : at + _BATCH].tolist() for at in range(0, len(ids), _BATCH))


def _typed(values: Any, kind: pa.DataType) -> pa.Array:
    """A value that somebody has set to another type reads as null."""
    try:
        return pa.array(values, kind)
    except (pa.ArrowException, OverflowError):
        return pa.concat_arrays([_typed([one], kind) for one in values]) if len(values) > 1 else pa.nulls(1, kind)
