import json
import time
from threading import Lock

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ideagraph import publishing
from ideagraph.workspace import Workspace
from ideagraph_cypher.writing import batches, importing, sync
from ideagraph_cypher.writing.difference import compare
from ideagraph_cypher.writing.parts import Graph, Links, Nodes
from ideagraph_cypher.writing.reading import read_graph
from ideagraph_cypher.writing.sync import Sync
from tests.corpora import make_papers

LISTS = st.lists(st.none() | st.lists(st.integers(0, 2), max_size=2), min_size=6, max_size=6)


@given(LISTS, LISTS)
def test_rows_differ_where_their_lists_do(old, new):
    held, wanted = (pa.table({"x": pa.array(rows, pa.list_(pa.int64()))}) for rows in (old, new))
    changed, added, columns = compare(held, wanted, np.array([0, 1, 2, 3, 4, -1]))
    assert (added.tolist(), columns) == ([5], ["x"] * (old[:5] != new[:5]))
    assert changed.tolist() == [at for at in range(5) if old[at] != new[at]]


def concepts(keys, pairs=()):
    """`keys` has each concept's id and its keys, of one letter each."""
    ends = np.array(pairs, np.int32).reshape(-1, 2).T
    nodes = pa.table({"id": list(keys), "keys": pa.array(map(list, keys.values()), pa.list_(pa.string()))})
    links = pa.table({"start": ends[0], "end": ends[1], "papers": ends.sum(axis=0)})
    return Graph([Nodes("Concept", nodes, known_by="keys")], [Links("Concept", "CO_OCCURS", "Concept", links)])


def test_a_node_whose_id_changes_keeps_its_links_and_what_was_added_by_hand(workspace, cypher):
    held = concepts({"split": "abc", "gone": "d", "joins": "e", "joined": "fg", "stays": "h"}, [(0, 4), (1, 4), (3, 4)])
    wanted = concepts({"lesser": "a", "greater": "bc", "both": "efg", "stays": "dh"}, [(0, 3), (1, 3), (3, 2)])
    with workspace.connect() as (database, _):
        Sync(database, held).apply(held.emptied())
        cypher("MATCH (c)-[r]->() SET c.was = c.id, r.was = c.id")
        Sync(database, wanted).apply(held)
    assert set(cypher("MATCH (c) RETURN c.id, c.was")) == {
        *[("lesser", None), ("greater", "split"), ("both", "joined"), ("stays", None)]
    }
    assert set(cypher("MATCH (a)-[r]->(b) RETURN a.id, b.id, r.papers, r.was")) == {
        *[("lesser", "stays", 3, None), ("greater", "stays", 4, "split"), ("stays", "both", 5, None)]
    }


def test_batches_of_links_commit_one_at_a_time(workspace, cypher, monkeypatch):
    monkeypatch.setattr(sync, "LINK_BATCH", 200)
    pairs = np.unique(np.random.default_rng(0).integers(0, 100, (1_000, 2)), axis=0)
    held, wanted = (concepts({str(at): "" for at in range(100)}, some) for some in ((), pairs))
    committing, overlaps = [], []

    def about_to_commit(_):
        overlaps.append(len(committing))
        committing.append(True)
        time.sleep(0.1)
        committing.pop()

    with workspace.connect() as (database, _):
        Sync(database, held).apply(held.emptied())
        database.check = about_to_commit
        Sync(database, wanted).apply(held)
    assert cypher("MATCH ()-[r]->() RETURN count(r), sum(r.papers)") == [(len(pairs), pairs.sum())]
    assert (len(overlaps) > 4, any(overlaps)) == (True, False)


def test_a_commit_goes_ahead_if_its_turn_never_comes(monkeypatch, workspace, cypher):
    monkeypatch.setattr(batches, "PATIENCE", 0.1)
    held = Lock()
    held.acquire()
    monkeypatch.setattr(batches, "Lock", lambda: held)
    with workspace.connect() as (database, _):
        batches.in_turns(database)("nodes_create", label="Paper", labels=[[]], rows=[{"id": "p"}])
    assert cypher("MATCH (p:Paper) RETURN p.id") == [("p",)]


def test_a_load_does_not_read_the_graph_that_it_last_wrote(platform, graph, cypher, monkeypatch):
    papers = make_papers(range(2010, 2014), tagged=True)
    platform.load(papers[:50])
    with monkeypatch.context() as patch:
        patch.setattr(publishing, "read_graph", lambda *_: pytest.fail("the graph was read"))
        platform.load(
            [paper | {"year": 2009, "concepts": paper["concepts"][1:]} for paper in papers[40:]], name="b.jsonl"
        )
        platform.load(papers[40:], name="b.jsonl")
        platform("unload", "papers")
    stepwise = graph()
    cypher("MATCH (n) DETACH DELETE n")
    platform("load")
    assert graph() == stepwise


def test_a_load_mends_what_was_changed_by_hand(platform, graph, cypher, workspace):
    papers = make_papers([2010, 2011], tagged=True)
    platform.load(papers)
    whole = graph()
    cypher("MATCH (a)-[r:CO_OCCURS]->(b) WITH a, r, b LIMIT 1 CREATE (a)-[twin:CO_OCCURS]->(b) SET twin = r {.*}")
    cypher("MATCH (p:Paper) WITH p LIMIT 1 DETACH DELETE p")
    assert (platform.load(papers)["changes"] > 0, graph()) == (True, whole)
    cypher("MATCH (p:Paper) WITH p LIMIT 1 SET p.year = 'last'")
    cypher("MATCH (c:Task) WITH c LIMIT 1 REMOVE c:Task SET c:Drug")
    assert (platform("load")["changes"], graph()) == (2, whole)
    for file in workspace.cache.glob("graph/*/MENTIONS"):
        file.write_bytes(b"damaged")
    assert platform.load(papers)["changes"] == 0


def test_an_import_holds_every_value_as_it_is(tmp_path):
    texts = ['say "hi", \\"x\\', " padded ", "", None, "two\nlines", "β 🧪;", "a\x1fb", "x" * 300_000, ":LABEL", "null"]
    count = len(texts)
    lists = [[text or "", "last"] for text in texts[:-3]] + [[], None, ["first", ""]]
    papers = pa.table({"id": [json.dumps(text)[:20] for text in texts], "title": texts, "aliases": lists})
    concepts = pa.table({"id": ["a", "b"], "label": ["Task", "Method"], "vague": [True, False], "papers": [1, None]})
    links = pa.table({"start": range(count), "end": [0, 1] * (count // 2), "sentences": [[], [0, 2]] * (count // 2)})
    wanted = Graph(
        [Nodes("Paper", papers), Nodes("Concept", concepts, ["Task", "Method"])],
        [Links("Paper", "MENTIONS", "Concept", links), Links("Paper", "CITES", "Paper", links.slice(0, 0))],
    )
    workspace = Workspace(tmp_path / "odd, (name) é")
    try:
        with workspace.writing():
            held = importing.import_graph(workspace.server, wanted, {"format": 2, "corpus": "c", "loading": True})
        with workspace.connect() as (database, store):
            assert store.loading
            assert read_graph(database, wanted, int) == held != wanted
            importing.complete_import(database, held, wanted)
            assert read_graph(database, wanted, int) == wanted
    finally:
        workspace.server.stop()
