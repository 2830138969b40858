// The relationships of one type to nodes from some others, for rows of [internal id, internal ids]
UNWIND $rows AS row
MATCH (b) WHERE id(b) = row[0]
WITH b, row[1] AS others
UNWIND [(a)-[r:$($type)]->(b) WHERE id(a) IN others | [id(r), id(a)]] AS found
RETURN collect(found[0]) AS link, collect(found[1]) AS start, collect(id(b)) AS end
