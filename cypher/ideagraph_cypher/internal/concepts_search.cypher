// Concepts with some text in a name: the one that goes by it first, then the most used
MATCH (c:Concept)
WHERE any(key IN c.keys WHERE key CONTAINS $key) OR any(alias IN c.aliases WHERE toLower(alias) CONTAINS toLower($text))
RETURN c.id AS id, c.name AS name,
       head([label IN labels(c) WHERE label IN ['Method', 'Task', 'Drug', 'Disease', 'Topic']]) AS type,
       c.papers AS papers, c.first_year AS first_year, c.vague AS vague, c.excluded AS excluded,
       c.aliases AS aliases, COLLECT { MATCH (c)-[:BROADER]->(b) RETURN b.name ORDER BY b.name } AS broader
ORDER BY $key IN c.keys DESC, papers DESC, id LIMIT $top
