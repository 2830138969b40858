"""Fills an empty local database with neo4j-admin's importer, which is several times as fast as Cypher.

The importer builds a copy of the server's data folder, which takes the place of the old one only once it is whole.
"""

import shutil
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from ideagraph_cypher.connection import Database
from ideagraph_cypher.server.local import LocalServer
from ideagraph_cypher.server.settings import BRIEF
from ideagraph_cypher.writing.parts import Graph
from ideagraph_cypher.writing.sync import Sync

# Starting the importer, and the server again, takes as long as writing this many nodes and links with Cypher.
WORTH_IMPORTING = 200_000

_SEPARATOR = "\x1f"
# A line break would slow the importer to one thread, and it reads a line into a buffer of four million characters.
_UNFIT = rf"[\r\n\x00{_SEPARATOR}]"
_LONGEST = 200_000
_FLAGS = ["-XX:-UseG1GC", "-XX:+UseParallelGC"]
_BRIEF_UNDER = 2_500_000


def import_graph(server: LocalServer, graph: Graph, store: dict[str, object]) -> Graph:
    """Returns what the database then holds: the values that the importer's CSV cannot carry are still null."""
    held = graph.holding([_without_unfit(part.table) for part in graph.parts])
    work, data = server.home / "importing", server.home / "data"
    with server.stopped():
        shutil.rmtree(work, ignore_errors=True)
        try:
            work.mkdir()
            if data.exists():  # for its users and their passwords
                shutil.copytree(data, work / "data", ignore=lambda _, names: {"neo4j"} & set(names))
            (work / "data.conf").write_text("server.directories.data=importing/data\n")
            server.admin(
                *("database", "import", "full", "neo4j", "--additional-config=importing/data.conf"),
                *("--id-type=actual", "--array-delimiter=U+001F", "--report-file=importing/report"),
                *("--max-off-heap-memory=15%", "--high-parallel-io=off"),
                *_files(held, store, work),
                flags=_FLAGS + BRIEF * (graph.size < _BRIEF_UNDER),
            )
            if data.exists():
                data.rename(work / "empty")
            (work / "data").rename(data)
        finally:
            shutil.rmtree(work, ignore_errors=True)
    return held


def complete_import(database: Database, imported: Graph, wanted: Graph) -> None:
    """Write what the importer could not, once the server runs."""
    sync, first = Sync(database, wanted), 0
    for nodes in wanted.nodes:
        sync.locator.remember(nodes.label, np.arange(len(nodes.table)), range(first, first := first + len(nodes.table)))
    sync.apply(imported)


def _files(graph: Graph, store: dict[str, object], folder: Path) -> Iterator[str]:
    """Writes the CSV files, and yields the importer's option for each. A node's internal id is its position."""
    nodes = {one.label: one.table for one in graph.nodes} | {"Ideagraph": pa.Table.from_pylist([store])}
    firsts = dict(zip(nodes, accumulate((table.num_rows for table in nodes.values()), initial=0), strict=False))
    for label, table in nodes.items():
        ids = firsts[label] + np.arange(table.num_rows)
        yield f"--nodes={label}={_write(table.append_column(':ID', [ids]), folder / label)}"
    for links in graph.links:
        table = links.table.select(links.keys)
        starts, ends = pc.add(links.table["start"], firsts[links.start]), pc.add(links.table["end"], firsts[links.end])
        table = pa.table({":START_ID": starts, ":END_ID": ends} | dict(zip(links.keys, table.columns, strict=True)))
        yield f"--relationships={links.type}={_write(table, folder / links.type)}"


def _write(table: pa.Table, file: Path) -> str:
    """Returns the file's path from the server's folder. The importer would read the rest of a path as a pattern."""
    names = [_heading(field) for field in table.schema]
    columns = [_joined(column) if pa.types.is_list(column.type) else column for column in table.columns]
    csv.write_csv(pa.table(columns, names), file, csv.WriteOptions(batch_size=20_000))
    return f"{file.parent.name}/{file.name}"


def _heading(field: pa.Field) -> str:
    if field.name.startswith(":") or field.name == "label":
        return str(field.name).replace("label", ":LABEL")
    kind, many = (field.type.value_type, "[]") if pa.types.is_list(field.type) else (field.type, "")
    return (
        f"{field.name}:{'long' if pa.types.is_integer(kind) else 'boolean' if kind == pa.bool_() else 'string'}{many}"
    )


def _joined(lists: pa.ChunkedArray, separator: str = _SEPARATOR) -> pa.ChunkedArray:
    return pc.binary_join(lists.cast(pa.list_(pa.string())), separator)


def _without_unfit(table: pa.Table) -> pa.Table:
    for at, column in enumerate(table.columns):
        if pa.types.is_list(column.type):
            text = _joined(column, "\x01")
            # The importer leaves out an empty list, and an empty text at the end of one.
            unfit = pc.match_substring_regex(text, rf"{_UNFIT}|(?:^|\x01)$")
        elif pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
            text, unfit = column, pc.match_substring_regex(column, _UNFIT)
        else:
            continue
        unfit = pc.or_(unfit, pc.greater(pc.binary_length(text), _LONGEST))
        if pc.any(unfit).as_py() and table.field(at).name != "id":
            table = table.set_column(at, table.field(at), pc.if_else(unfit, pa.scalar(None, column.type), column))
    return table
