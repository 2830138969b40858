"""`platform query` changes nothing: neither the graph, nor the server, nor others' work."""

from functools import partial
from http.server import SimpleHTTPRequestHandler

from tests.serving import serve

WRITING = [
    "UNWIND [1] AS x CALL (x) { CREATE (:Paper) } IN TRANSACTIONS ON ERROR CONTINUE",
    "CALL db.createLabel('Unwanted')",
    "CREATE INDEX unwanted FOR (n:Paper) ON (n.unwanted)",
    "CREATE USER unwanted SET PASSWORD 'long enough'",
]


def test_a_query_cannot_write_in_any_way(platform, cypher):
    for text in WRITING:
        assert "read-only" in platform.error("query", text)
    assert cypher("MATCH (n) RETURN n") == cypher("SHOW INDEXES WHERE name = 'unwanted'") == []
    assert cypher("SHOW USERS YIELD user") == [("neo4j",)]


def test_a_query_cannot_end_the_work_of_others(platform, driver):
    with driver.session() as session, session.begin_transaction() as other:
        [row] = other.run("SHOW TRANSACTIONS YIELD transactionId AS id, connectionId AS link, currentQuery AS text "
                          "WHERE text STARTS WITH 'SHOW' RETURN id, link")  # fmt: skip
        for text in (f"TERMINATE TRANSACTION '{row['id']}'", f"CALL dbms.killConnection('{row['link']}')"):
            for prefix in ("", "USE system ", "profile "):
                assert "read-only" in platform.error("query", prefix + text)
        assert other.run("RETURN 1").value() == [1]
    assert platform("query", "PROFILE RETURN 'skill' AS word") == [{"word": "skill"}]


def test_the_local_server_fetches_no_url(platform, tmp_path):
    (tmp_path / "rows.csv").write_text("a,b\n")
    with serve(partial(SimpleHTTPRequestHandler, directory=tmp_path)) as url:
        assert "blocked" in platform.error("query", f"LOAD CSV FROM '{url}/rows.csv' AS row RETURN row")
