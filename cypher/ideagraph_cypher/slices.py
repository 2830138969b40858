"""Pulls the tables of a time slice out of Neo4j.

A row costs the driver a hundred times what an item of a list does, so each query returns a few long lists, in which
a node is its internal id. The queries run side by side, and the lists are joined and cut at the year here.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import numpy.typing as npt
import pyarrow as pa
import pyarrow.compute as pc

from ideagraph_cypher.connection import Database

Ints = npt.NDArray[np.int64]

_TEXT, _NUMBER = pa.string(), pa.int64()
_PAPERS = pa.schema({"node": _NUMBER, "id": _TEXT, "year": _NUMBER, "venue": _TEXT, "has_abstract": pa.bool_()})
_CONCEPTS = pa.schema({"node": _NUMBER, "id": _TEXT, "name": _TEXT, "vague": pa.bool_()})
_STATED = pa.schema({"problem": _NUMBER, "solution": _NUMBER, "papers": pa.list_(_TEXT)})
_BROADER_STEPS = 4
_QUERIES_AT_ONCE = 3


def read_slice(database: Database, until: int) -> dict[str, pa.Table]:
    """`papers` up to a year, `concepts`, and by row number `mentions`, `broader`, `authorship` and `relations`.

    Rows are sorted by id, so the tables do not depend on the order in which the graph was written.
    """
    with ThreadPoolExecutor(_QUERIES_AT_ONCE) as pool:
        stated = pool.submit(_stated, database)
        linked, dated = pool.submit(_links, database), pool.submit(_papers, database, until)
        named, labelled = pool.submit(_concepts, database), pool.submit(_labels, database)

        links, papers, labels = linked.result(), dated.result(), labelled.result()
        mentioning, mentioned = _rows(links["MENTIONS"][0], papers["node"]), links["MENTIONS"][1]
        concepts = _among(named.result(), mentioned[mentioning >= 0])
        writers, written = links["WROTE"][0], _rows(links["WROTE"][1], papers["node"])
        authors = _among(pa.table({"node": labels.pop("Author")}), writers[written >= 0])
        return {
            "papers": papers.drop_columns("node"),
            "concepts": concepts.add_column(3, "type", _types(concepts, labels)).drop_columns("node"),
            "mentions": _pairs(paper=mentioning, concept=_rows(mentioned, concepts["node"])),
            "broader": _broader(*links["BROADER"], concepts),
            "authorship": _pairs(paper=written, author=_rows(writers, authors["node"])),
            "relations": _relations(stated.result(), papers, concepts),
        }


def _papers(database: Database, until: int) -> pa.Table:
    [found] = database.read("slice_papers", until=until)
    return pa.table(found, _PAPERS).sort_by([("year", "ascending"), ("id", "ascending")])


def _concepts(database: Database) -> pa.Table:
    return pa.table(database.read("slice_concepts")[0], _CONCEPTS).sort_by("id")


def _labels(database: Database) -> dict[str, Ints]:
    return {row["label"]: _ints(row["nodes"]) for row in database.read("slice_labels")}


def _links(database: Database) -> dict[str, tuple[Ints, Ints]]:
    return {row["type"]: (_ints(row["start"]), _ints(row["end"])) for row in database.read("slice_links")}


def _stated(database: Database) -> pa.Table:
    """A row for each sentence that takes a stance, with its paper's id."""
    parts = []
    for row in database.read("slice_relations"):
        links = pa.table({name: row[name] for name in _STATED.names}, _STATED)
        ends = links.select(["problem", "solution"]).take(pc.list_parent_indices(links["papers"]))
        ends = ends.append_column("stance", pa.repeat(row["stance"], ends.num_rows))
        parts.append(ends.append_column("paper", pc.list_flatten(links["papers"])))
    return pa.concat_tables(parts)


def _types(concepts: pa.Table, labels: dict[str, Ints]) -> pa.Array:
    label = np.repeat(np.arange(len(labels)), [len(nodes) for nodes in labels.values()])
    places = _rows(np.asarray(concepts["node"]), np.concatenate(list(labels.values())))
    return pa.array(list(labels)).take(pa.array(label).take(pa.array(places, mask=places < 0)))


def _broader(narrow: Ints, broad: Ints, concepts: pa.Table) -> pa.Table:
    """A way up may lead through concepts that are not in the slice."""
    step = pa.table({"broader": narrow, "next": broad})
    found = [pa.table({"concept": _rows(narrow, concepts["node"]), "broader": broad})]
    while len(found) < _BROADER_STEPS:
        further = found[-1].join(step, "broader", join_type="inner", use_threads=False)
        found.append(pa.table({"concept": further["concept"], "broader": further["next"]}))
    every = pa.concat_tables(found)
    return _pairs(concept=np.asarray(every["concept"]), broader=_rows(np.asarray(every["broader"]), concepts["node"]))


def _relations(stated: pa.Table, papers: pa.Table, concepts: pa.Table) -> pa.Table:
    ends = {name: _rows(np.asarray(stated[name]), concepts["node"]) for name in ("problem", "solution")}
    rows = {"paper": np.asarray(pc.index_in(stated["paper"], papers["id"]).fill_null(-1), np.int64)} | ends
    table = pa.table(rows | {"stance": stated["stance"]}).filter(np.minimum.reduce(list(rows.values())) >= 0)
    names = table.column_names
    return table.group_by(names, use_threads=False).aggregate([]).sort_by([(name, "ascending") for name in names])


def _pairs(**columns: Ints) -> pa.Table:
    """Two columns of row numbers: sorted, each pair once, and without those that lack an end."""
    first, second = columns.values()
    codes = np.sort((first << 32 | second)[(first >= 0) & (second >= 0)])
    codes = codes[np.diff(codes, prepend=-1) > 0]
    return pa.table([codes >> 32, codes & 0xFFFFFFFF], list(columns))


def _rows(nodes: Ints, among: pa.ChunkedArray | Ints) -> Ints:
    """Each node's place among some, or -1."""
    among = np.asarray(among)
    places = np.full(max(nodes.max(initial=0), among.max(initial=0)) + 1, -1)
    places[among] = np.arange(len(among))
    return places[nodes]


def _among(table: pa.Table, nodes: Ints) -> pa.Table:
    return table.filter(_rows(np.asarray(table["node"]), nodes) >= 0)


def _ints(values: list[int]) -> Ints:
    return np.fromiter(values, np.int64, len(values))
