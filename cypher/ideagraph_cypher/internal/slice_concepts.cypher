// The vocabulary, as parallel lists: nothing here is a count over time
MATCH (c:Concept) WHERE c.id IS NOT NULL
RETURN collect(id(c)) AS node, collect(c.id) AS id, collect(c.name) AS name, collect(c.vague) AS vague
