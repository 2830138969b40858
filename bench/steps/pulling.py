"""Pulling the whole nlp corpus as a slice, beside reading the same tables a row at a time."""

from statistics import median

import neo4j
import pandas as pd
from slices import corpus, workspace
from timing import Race, timed

from ideagraph.slicing import pull_slice
from ideagraph_cypher.address import Address

TARGET = 30
_OURS_TIMES, _WARM_UPS = 5, 5
ROW_BY_ROW = {
    "papers": """MATCH (p:Paper) WHERE p.year <= $until
        RETURN p.id AS id, p.year AS year, p.venue AS venue, p.abstract IS NOT NULL AS has_abstract""",
    "concepts": """MATCH (c:Concept) WHERE c.first_year <= $until
        RETURN c.id AS id, c.name AS name, [label IN labels(c) WHERE label <> 'Concept'][0] AS type,
               c.vague AS vague""",
    "mentions": """MATCH (p:Paper)-[:MENTIONS]->(c) WHERE p.year <= $until RETURN p.id AS paper, c.id AS concept""",
    "broader": """MATCH (c:Concept)-[:BROADER*1..4]->(b) WHERE c.first_year <= $until AND b.first_year <= $until
        RETURN DISTINCT c.id AS concept, b.id AS broader""",
    "authorship": """MATCH (a)-[:WROTE]->(p:Paper) WHERE p.year <= $until RETURN p.id AS paper, a.id AS author""",
    "relations": """MATCH (a)-[link:SOLVED_BY|TREATED_BY|INDUCED_BY|NOT_HELPED_BY|LISTED_WITH]->(b)
        UNWIND link.paper_ids AS paper
        RETURN DISTINCT paper, a.id AS problem, b.id AS solution, type(link) AS stance""",
}


def row_by_row(address: Address, until: int) -> tuple[float, dict[str, pd.DataFrame]]:
    """The server has run each query before, without sending its rows."""
    login = address.username, address.password
    driver = neo4j.GraphDatabase.driver(address.bolt_url, auth=login, notifications_min_severity="OFF")
    with driver, driver.session(database=address.database) as session:
        for query in ROW_BY_ROW.values():
            session.run(f"CALL () {{ {query} }} RETURN count(*)", until=until).consume()
        return timed(lambda: {name: session.run(query, until=until).to_df() for name, query in ROW_BY_ROW.items()})


def races() -> list[Race]:
    until, home = corpus("nlp").until, workspace("nlp")
    try:
        with home.graph() as database:
            ours = [timed(lambda: pull_slice(database, until))[0] for _ in range(_WARM_UPS + _OURS_TIMES)]
            slice_, (peer, tables) = pull_slice(database, until), row_by_row(database.address, until)
    finally:
        home.server.stop()
    rows = {name: len(table) for name, table in tables.items()}
    assert rows == {name: getattr(slice_, name).num_rows for name in rows}, rows
    note = f"{sum(rows.values()):,} rows; ours takes {ours[0]:.1f} s from a server that has just started"
    return [Race("The nlp corpus", "A row at a time, `to_df()`", peer, median(ours[_WARM_UPS:]), TARGET, note)]
