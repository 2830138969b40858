from ideagraph_cypher.queries import named_queries
from tests.corpora import make_papers


def test_each_named_query_finds_something(trained):
    trained.load(make_papers([2014, 2015], seed=1, tagged=True), name="later.jsonl")
    values = {"id": trained("ideas")[0]["id"]}
    for name, query in named_queries().items():
        parameters = [f"--param={key}={values.get(key, example)}" for key, example in query.examples.items()]
        assert trained("query", name, *parameters), name
    assert [row["id"] for row in trained("query", "ideas")] == [row["id"] for row in trained("ideas", "--ranked")]


def test_a_query_returns_every_row_and_cannot_write(platform, cypher):
    assert len(platform("query", "UNWIND range(1, $n) AS n RETURN n", "--param", "n=3000")) == 3000
    assert "read-only" in platform.error("query", "CREATE (:Paper)")
    assert cypher("MATCH (n) RETURN n") == []


def test_mistakes_are_named(platform):
    assert "Choose from" in platform.error("query", "idaes")
    assert "--param concept=" in platform.error("query", "neighbours")
    assert "Invalid input" in platform.error("query", "MATCH (n RETURN n")
