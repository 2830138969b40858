from tests.corpora import make_papers


def names(cypher, alias):
    return {
        name
        for (aliases,) in cypher("MATCH (c:Concept) WHERE $alias IN c.aliases RETURN c.aliases", alias=alias)
        for name in aliases
    }


def test_hypotheses_follow_a_merge_and_every_id_still_resolves(trained, cypher, workspace, graph):
    before, ids = graph(), {name for (name,) in cypher("MATCH (h:Hypothesis) RETURN h.id")}
    proposed = "MATCH ()-[p:PROPOSED]->() RETURN p.rank, p.score, p.members ORDER BY p.rank"
    predictions = cypher(proposed)

    [merged] = trained("concepts", "merge", "adaboost", "Random Forest")
    assert set(merged["aliases"]) == {"AdaBoost", "random forests"}
    assert cypher("MATCH (h:Hypothesis) RETURN count(h)")[0][0] < len(ids)
    assert {name for (name,) in cypher("MATCH (h:Hypothesis) UNWIND h.aliases + h.id AS id RETURN id")} == ids
    assert cypher("MATCH (h:Hypothesis) WHERE COUNT { (h)-[:COMBINES]->() } < 3 RETURN DISTINCT h.status") == [
        ("known",)
    ]
    assert cypher(proposed) == predictions

    workspace.curation_file.write_text("# nothing\n")
    trained("load")
    assert graph() == before


def test_decisions_survive_later_loads(platform, cypher, workspace):
    extra = [
        {"id": f"x{at}", "year": 2010, "concepts": [{"name": "RANSAC algorithm", "type": "Method"}]} for at in range(2)
    ]
    platform.load(make_papers(range(2008, 2012), tagged=True) + extra)
    assert names(cypher, "RANSAC") == {"RANSAC", "RANSAC algorithm"}
    platform("concepts", "split", "RANSAC algorithm")
    platform("concepts", "merge", "beam search", "Viterbi decoding")
    platform.load(make_papers([2012], tagged=True), name="more.jsonl")
    assert names(cypher, "RANSAC") == {"RANSAC"}
    assert names(cypher, "beam search") == {"beam search", "Viterbi decoding"}
    assert workspace.curation_file.read_text().endswith(
        "split: RANSAC algorithm\nmerge: beam search | Viterbi decoding\n"
    )


def test_a_hidden_concept_leaves_old_and_new_ideas(trained):
    def shown():
        return {name for row in trained("ideas", "--top", 500) for name in row["concepts"]}

    assert trained("concepts", "hide", "AdaBoost")[0]["excluded"] == "hidden"
    assert "AdaBoost" not in shown()
    trained("predict")
    assert "AdaBoost" not in shown()
    trained("concepts", "show", "AdaBoost")
    trained("predict")
    assert "AdaBoost" in shown()


def test_search_and_refusals(platform, workspace):
    platform.load(make_papers(tagged=True))
    assert {row["name"] for row in platform("concepts", "search", "Decoding")} == {
        "Viterbi decoding",
        "minimum Bayes risk decoding",
    }
    assert "No concept is called" in platform.error("concepts", "hide", "alchemy")
    assert "one concept already" in platform.error("concepts", "merge", "graph cut", "Graph-Cuts")
    assert "no other name" in platform.error("concepts", "split", "graph cuts")
    assert not workspace.curation_file.exists()
    workspace.curation_file.write_text("hide: AdaBoost\n\njoin a and b\n")
    assert "curation.txt, line 3" in platform.error("load")
