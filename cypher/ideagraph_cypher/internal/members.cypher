// The concepts that go by any of some normalised names, with their papers
MATCH (c:Concept) WHERE any(key IN c.keys WHERE $keys[key])
RETURN c.id AS id, c.name AS name, c.keys AS keys,
       COLLECT { MATCH (c)-[:BROADER*1..4]->(b) RETURN DISTINCT b.id } AS broader,
       [(p:Paper)-[:MENTIONS]->(c) WHERE p.year IS NOT NULL | [p.year, p.id]] AS papers
