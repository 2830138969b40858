"""Keeps the tables that were last written, so that the next load need not read the graph to learn what it holds."""

import os
import shutil
import uuid
from pathlib import Path

import pyarrow as pa
from pyarrow import feather

from ideagraph_cypher.connection import Database
from ideagraph_cypher.writing.parts import Graph, Nodes


def save_snapshot(folder: Path, graph: Graph) -> str:
    """Replace the folder's snapshot, and return the stamp that names the new one."""
    shutil.rmtree(folder, ignore_errors=True)
    stamp = uuid.uuid4().hex
    (folder / stamp).mkdir(parents=True)
    for part in graph.parts:
        with (folder / stamp / part.name).open("wb") as file:
            feather.write_feather(part.table, file, "lz4", chunksize=max(part.table.num_rows, 1))
            file.flush()
            os.fsync(file.fileno())
    return stamp


def open_snapshot(folder: Path, stamp: str, like: Graph, database: Database) -> Graph | None:
    """None if it is gone or has other columns, or if somebody has added to the graph or deleted from it since."""
    try:
        held = like.holding([feather.read_table(folder / stamp / part.name) for part in like.parts])
    except (OSError, pa.ArrowInvalid):
        return None
    for part, model in zip(held.parts, like.parts, strict=True):
        if isinstance(part, Nodes):
            [found] = database.read("nodes_count", label=part.label)
        else:
            [found] = database.read("links_count", label=part.start, type=part.type)
        if found["count"] != part.table.num_rows or part.table.schema != model.table.schema:
            return None
    return held
