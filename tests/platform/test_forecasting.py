import json

from tests.corpora import make_papers
from tests.torchrun import torchrun

TOGETHER = """
MATCH (h:Hypothesis)-[:COMBINES]->(c)<-[:MENTIONS]-(p) WHERE $first <= p.year <= $last
WITH h, p, count(c) AS held WHERE held = COUNT { (h)-[:COMBINES]->() } RETURN h.id, p.id
"""


def test_training_ends_with_a_run_of_new_sets(trained, cypher):
    assert cypher("MATCH (r:Run) RETURN r.model, r.until, r.horizon, r.seed") == [("cp-gnn", 2013, 3, 0)]
    assert cypher("MATCH (h:Hypothesis) RETURN DISTINCT h.kind, h.status, h.as_of, COUNT { (h)-[:COMBINES]->() }") == [
        ("combination", "open", 2013, 3)
    ]
    assert cypher(TOGETHER, first=0, last=2013) == []
    assert cypher("MATCH (h:Hypothesis) WHERE NOT (h)-[:SUPPORTED_BY]->() RETURN h") == []
    scores = [score for (score,) in cypher("MATCH ()-[p:PROPOSED]->() RETURN p.score ORDER BY p.rank")]
    assert scores == sorted(scores, reverse=True)


def test_a_further_run_shares_its_hypotheses(trained, cypher):
    [(before,)] = cypher("MATCH (h:Hypothesis) RETURN count(h)")
    again = trained("predict", "--top", 5)
    assert cypher("MATCH (h:Hypothesis) RETURN count(h)") == [(before,)]
    assert [row["id"] for row in trained("ideas")] == [row["id"] for row in again]
    assert {(row["kind"], len(row["concepts"])) for row in trained("predict", "--kind", "pair")} == {("pair", 2)}
    assert {len(row["concepts"]) for row in trained("predict", "--size", 4, "--top", 9)} == {4}
    assert "A pair has size 2" in trained.error("predict", "--kind", "pair", "--size", 3)
    first = trained("runs")[-1]
    assert (first["proposed"], len(trained("ideas", "--run", first["id"]))) == (before, 20)


def test_what_cannot_be_done_is_said_plainly(platform):
    platform.load(make_papers([2010, 2011], tagged=True))
    assert "platform train" in platform.error("predict")
    assert "platform train" in platform.error("ideas")
    assert "from 2010 to 2011" in platform.error("train", "--until", 2030)
    assert "three years" in platform.error("train")
    assert "Choose from forecast" in platform.error("train", "oracle")
    assert "no setting 'height'" in platform.error("train", "--set", "height=2")


def test_two_workers_write_one_model_and_one_run(trained, cypher, workspace):
    printed = torchrun("ideagraph", "train", "lp", "--device", "cpu", "--set", "epochs=2", "--format", "json")
    assert [row["model"] for row in json.loads(printed)] == ["lp", "popularity", "chance"]
    assert sorted(cypher("MATCH (r:Run) RETURN r.model")) == [("cp-gnn",), ("lp",)]
    assert len(list(workspace.models.glob("*-lp"))) == 1


def test_only_training_takes_workers(platform, monkeypatch):
    monkeypatch.setenv("TORCHELASTIC_RUN_ID", "one")
    monkeypatch.setenv("WORLD_SIZE", "2")
    assert "without torchrun" in platform.error("predict")


def test_a_last_year_without_a_new_set_costs_only_the_figures(platform, cypher):
    papers = make_papers(range(2008, 2013), tagged=True)
    again = [{"title": f"Part {at}", "year": 2013, "concepts": one["concepts"]} for at, one in enumerate(papers[:30])]
    platform.load(papers + again)
    [figures] = platform("train", "--set", "cutoffs=2", "--set", "epochs=1")
    assert (figures["year"], figures["sets"], figures["hits@10"]) == (2013, 0, None)
    assert "there are no figures" in platform.said
    assert cypher("MATCH (r:Run) RETURN r.model") == [("forecast",)]
