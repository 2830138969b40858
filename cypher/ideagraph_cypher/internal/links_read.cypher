// The relationships of one type that leave some nodes
UNWIND $nodes AS node
MATCH (a) WHERE id(a) = node
MATCH (a)-[r]->(b) WHERE type(r) = $type
RETURN collect(id(r)) AS link, collect(node) AS start, collect(id(b)) AS end,
       collect([key IN $keys | r[key]]) AS values
