"""Writing a graph, beside py2neo's bulk merge and plain UNWIND + MERGE. Each has a server of its own.

The peers are given only the rows that are new or changed, ready as lists, and delete nothing.
"""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import neo4j
import numpy as np
import py2neo
import pyarrow as pa
import pyarrow.compute as pc
from commands import empty_workspace
from generating import write_corpus
from py2neo.bulk import merge_nodes, merge_relationships
from slices import loaded_corpus
from timing import Race, timed

from ideagraph.corpus import Corpus
from ideagraph.deriving import derive, graph_of
from ideagraph.publishing import write_graph
from ideagraph_cypher.address import Address
from ideagraph_cypher.writing.difference import differences
from ideagraph_cypher.writing.parts import Graph, Nodes
from ideagraph_loaders.filters import Filter
from ideagraph_loaders.reading import read_file

BATCH = 10_000
HELD_UNTIL = 2019
GENERATED = 1_000_000

# A node's labels, or a link's start, type and end; and rows of properties, or of a start, properties and an end.
Batch = tuple[tuple[str, ...], list[Any]]


def races() -> list[Race]:
    whole = loaded_corpus("nlp")
    earlier = replace(whole, records=whole.records.filter(pc.field("year") <= HELD_UNTIL))
    wanted, held = (graph_of(derive(one, [])) for one in (whole, earlier))
    return [
        _race("A first load of nlp", None, wanted, 3),
        _race(f"nlp after {HELD_UNTIL}, into the graph up to then", held, wanted, 2),
        _race(f"1% more, into {GENERATED:,} generated papers", *_generated(), 2),
    ]


def _generated() -> Iterator[Graph]:
    """The graph without the further papers, and with them."""
    with TemporaryDirectory() as folder:
        files = Path(folder, "first.jsonl"), Path(folder, "more.jsonl")
        write_corpus(*files, GENERATED)
        parts = [read_file(file, Filter()).records for file in files]
    return (graph_of(derive(Corpus(pa.concat_tables(parts[:count])), [])) for count in (1, 2))


def _race(job: str, held: Graph | None, wanted: Graph, target: float) -> Race:
    owner, batches = Corpus(), list(_batches(held or wanted.emptied(), wanted))
    peers: dict[str, Callable[[Address, list[Batch]], None]] = {"UNWIND + MERGE": _unwind, "py2neo": _py2neo}
    seconds = {}
    with empty_workspace() as original:
        if held:
            write_graph(original, owner, held)
            original.server.stop()
        for name in ("ours", *peers):
            with empty_workspace() as home:
                if held:
                    shutil.copytree(original.home, home.home)
                    os.sync()
                with home.connect() as (database, _):
                    work = partial(write_graph, home, owner, wanted)
                    if name in peers:
                        database.script("schema")
                        work = partial(peers[name], database.address, batches)
                seconds[name] = timed(work)[0]
    best, other = sorted(peers, key=seconds.__getitem__)
    note = f"{sum(len(rows) for _, rows in batches):,} nodes and links; {other} took {seconds[other]:.0f} s"
    return Race(job, best, seconds[best], seconds["ours"], target, note)


def _unwind(address: Address, batches: list[Batch]) -> None:
    with neo4j.GraphDatabase.driver(address.bolt_url, auth=(address.username, address.password)) as driver:
        for names, rows in batches:
            if len(names) == 3:
                ends = f"MATCH (a:{names[0]} {{id: row[0]}}) MATCH (b:{names[2]} {{id: row[2]}})"
                text = f"{ends} MERGE (a)-[r:{names[1]}]->(b) SET r += row[1]"
            else:
                text = f"MERGE (n:{names[0]} {{id: row.id}}) SET n += row, n:{names[-1]}"
            driver.execute_query(f"UNWIND $rows AS row {text}", rows=rows)


def _py2neo(address: Address, batches: list[Batch]) -> None:
    graph = py2neo.Graph(address.bolt_url, auth=(address.username, address.password))
    for names, rows in batches:
        if len(names) == 3:
            merge_relationships(graph.auto(), rows, names[1], (names[0], "id"), (names[2], "id"))
        else:
            merge_nodes(graph.auto(), rows, (names[0], "id"), set(names))


def _batches(held: Graph, wanted: Graph) -> Iterator[Batch]:
    ids = {nodes.label: nodes.table["id"] for nodes in wanted.nodes}
    for part, (_, changed, new, _) in differences(held, wanted):
        table = part.table.take(np.union1d(changed, new))
        if isinstance(part, Nodes):
            kinds = [((part.label, one), table.filter(pc.field("label") == one)) for one in part.labels]
            groups = [(names, own.select(part.keys).to_pylist()) for names, own in kinds or [((part.label,), table)]]
        else:
            values = table.select(part.keys).to_pylist() if part.keys else [{}] * table.num_rows
            starts, ends = (
                ids[part.start].take(table["start"]).to_pylist(),
                ids[part.end].take(table["end"]).to_pylist(),
            )
            groups = [((part.start, part.type, part.end), list(zip(starts, values, ends, strict=True)))]
        yield from ((names, rows[at : at + BATCH]) for names, rows in groups for at in range(0, len(rows), BATCH))
