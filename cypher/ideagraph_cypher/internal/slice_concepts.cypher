// The vocabulary's part of some concepts: nothing here is a count over time
UNWIND $nodes AS node
MATCH (c) WHERE id(c) = node
WITH c, [(c)-[:BROADER*1..4]->(b) | id(b)] AS broader
RETURN collect(id(c)) AS node, collect(c.id) AS id, collect(c.name) AS name, collect(c.vague) AS vague,
       collect(head([label IN labels(c) WHERE label IN ['Method', 'Task', 'Drug', 'Disease', 'Topic']])) AS type,
       collect(broader) AS broader
