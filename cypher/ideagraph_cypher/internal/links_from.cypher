// The relationships of one type from nodes to some others, for rows of [internal id, internal ids]
UNWIND $rows AS row
MATCH (a) WHERE id(a) = row[0]
WITH a, row[1] AS others
UNWIND [(a)-[r:$($type)]->(b) WHERE id(b) IN others | [id(r), id(b)]] AS found
RETURN collect(found[0]) AS link, collect(id(a)) AS start, collect(found[1]) AS end
