import json

import pyarrow.parquet as pq
import pytest

from ideagraph import loading, slicing
from ideagraph.corpus import Corpus

FORMAT_1 = "source id title abstract year venue doi url authors references keywords tagger mentions".split()
PAPERS = [
    {"id": "harm", "year": 2000, "title": "Cisplatin-induced nephrotoxicity in rats"},
    {"id": "cure", "year": 2001, "title": "A trial", "abstract": "We did it. Enalapril was effective in hypertension."},
]
EDGES = (
    "MATCH (a:Disease)-[r]->(b:Drug) WHERE type(r) <> 'CO_OCCURS' RETURN a.id, type(r), b.id, r.paper_ids, r.sentences"
)


def downgrade(workspace, cypher):
    table = pq.read_table(workspace.corpus_file)
    about = json.loads(table.schema.metadata[b"ideagraph"]) | {"format": 1}
    pq.write_table(
        table.select(FORMAT_1).replace_schema_metadata({"ideagraph": json.dumps(about)}), workspace.corpus_file
    )
    cypher(
        """MATCH (a)-[r:INDUCED_BY|TREATED_BY]->(b)
           CREATE (a)-[old:TREATED_BY]->(b) SET old = r {.first_year, .last_year, .papers, .years} DELETE r"""
    )
    cypher("MATCH (p:Paper)-[m:MENTIONS]->() REMOVE p.sentence_starts, p.aliases, m.sentences")
    cypher("MATCH (s:Ideagraph) SET s.format = 1")


@pytest.fixture
def released(platform, workspace, cypher, graph, monkeypatch):
    """Turns the workspace into one of format 1, where no tagger may run. Returns the graph as it was."""
    platform.load(PAPERS, "--domain", "biomed")
    current = graph()
    downgrade(workspace, cypher)
    monkeypatch.delattr(loading, "with_mentions")
    return current


def test_a_released_graph_is_upgraded_before_it_is_read(released, platform, workspace, cypher, graph):
    assert platform("query", "MATCH ()-[:TREATED_BY]->(d) RETURN d.id AS id") == [{"id": "enalapril"}]
    assert "Upgrading the graph" in platform.said
    assert graph() == released
    assert sorted(cypher(EDGES)) == [
        ("hypertension", "TREATED_BY", "enalapril", ["cure"], [2]),
        ("nephrotoxicity", "INDUCED_BY", "cisplatin", ["harm"], [0]),
    ]
    assert Corpus.open(workspace.corpus_file).records["reader"].null_count == 0
    assert platform("load")["changes"] == 0
    with workspace.graph() as database:
        assert "Upgrading" not in platform.said
        assert slicing.pull_slice(database, 2000).relations.to_pylist() == [
            {"paper": 0, "problem": 1, "solution": 0, "stance": "induced"}
        ]


def test_runs_and_curation_outlive_the_upgrade(trained, workspace, cypher, graph):
    [idea] = trained("ideas", "--top", 1)
    trained("concepts", "hide", idea["concepts"][0])
    cypher("MATCH (h:Hypothesis {id: $id}) SET h.dismissed = true", id=idea["id"])
    before = graph()
    downgrade(workspace, cypher)
    assert (len(trained("runs")), "Upgrading the graph" in trained.said, graph()) == (1, True, before)


def test_a_released_graph_without_its_corpus_is_refused(released, platform, workspace):
    workspace.corpus_file.unlink()
    assert "earlier format" in platform.error("query", "MATCH ()-[:TREATED_BY]->(d) RETURN d.id")
