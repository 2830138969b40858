from collections import Counter

from ideagraph import hypotheses
from tests.corpora import make_papers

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
    first = trained("runs")[-1]
    assert (first["proposed"], len(trained("ideas", "--run", first["id"]))) == (before, 20)


def test_a_run_is_written_whole_or_not_at_all(trained, graph, monkeypatch):
    before, apply = graph(), hypotheses.Sync.apply

    def half(self, parts):
        apply(self, parts[:3])
        raise OSError("No space left on device")

    monkeypatch.setattr(hypotheses.Sync, "apply", half)
    assert "No space left" in trained.error("predict", "--kind", "pair")
    assert graph() == before


def test_later_papers_settle_statuses_and_nothing_else(trained, cypher):
    proposed = "MATCH ()-[p:PROPOSED]->(h) RETURN h.id, p.rank, p.score, p.members ORDER BY p.rank"
    before = cypher(proposed)
    trained.load(make_papers([2014], seed=1, tagged=True), name="2014.jsonl")
    assert {status for (status,) in cypher("MATCH (h:Hypothesis) RETURN h.status")} == {"open", "confirmed"}
    trained.load(make_papers(range(2015, 2019), seed=2, tagged=True), name="later.jsonl")
    expected = set(cypher(TOGETHER, first=2014, last=2016))
    assert set(cypher("MATCH (h {status: 'confirmed'})-[:CONFIRMED_BY]->(p) RETURN h.id, p.id")) == expected
    assert {status for (status,) in cypher("MATCH (h:Hypothesis) RETURN h.status")} == {"expired", "confirmed"}
    assert cypher("MATCH (h)-[:SUPPORTED_BY]->(p) WHERE p.year > h.as_of RETURN p") == []
    assert cypher(proposed) == before


def test_an_earlier_paper_makes_a_hypothesis_known(trained):
    top = trained("ideas")[0]
    trained.load([{"id": "old", "year": 2009, "concepts": top["concepts"]}], name="old.jsonl")
    assert top["id"] not in [row["id"] for row in trained("ideas")]
    assert [row["id"] for row in trained("ideas", "--status", "known")] == [top["id"]]


def test_later_papers_do_not_leak_into_a_forecast(platform, cypher):
    def forecast():
        figures = platform("train", "--until", 2013, "--set", "epochs=3")
        return figures, [(row["id"], row["score"]) for row in platform("ideas", "--ranked", "--top", 500)]

    platform.load(make_papers(tagged=True))
    before = forecast()
    cypher("MATCH (p:Paper) WHERE p.year > 2013 DETACH DELETE p")
    cypher("MATCH (c:Concept) SET c.papers = 1, c.first_year = 2020 WITH c MATCH (c)-[r:CO_OCCURS]->() DELETE r")
    assert forecast() == before


def test_ideas_are_varied_and_can_be_narrowed(trained):
    assert max(Counter(name for row in trained("ideas") for name in row["concepts"]).values()) <= 3
    about = trained("ideas", "--about", "Support-Vector Machine")
    assert about
    assert all("support vector machines" in row["concepts"] for row in about)
    assert trained("ideas", "--author", "author 32")
    assert "Did you mean: support vector machines" in trained.error("ideas", "--about", "suport vector machnes")
    assert "no run" in trained.error("ideas", "--run", "r-0")


def test_a_backtest_stands_beside_its_baselines_and_writes_nothing(platform, graph):
    platform.load(make_papers(tagged=True))
    before = graph()
    rows = platform("backtest", "cp-gnn", "--until", 2011, "--seeds", 1)
    seen = {row["model"]: row for row in rows if row["concepts"] == "seen"}
    assert (seen["chance"]["hits@10"], seen["chance"]["f1 1:1"]) == (9.9, 66.7)
    assert seen["cp-gnn"]["hits@30"] > seen["popularity"]["hits@30"]
    assert graph() == before


def test_what_cannot_be_done_is_said_plainly(platform):
    platform.load(make_papers([2010, 2011], tagged=True))
    assert "platform train" in platform.error("predict")
    assert "platform train" in platform.error("ideas")
    assert "from 2010 to 2011" in platform.error("train", "--until", 2030)
    assert "three years" in platform.error("train")
    assert "Choose from cp-gnn" in platform.error("train", "oracle")
    assert "no setting 'depth'" in platform.error("train", "--set", "depth=2")
    assert "A pair has size 2" in platform.error("predict", "--kind", "pair", "--size", 3)
