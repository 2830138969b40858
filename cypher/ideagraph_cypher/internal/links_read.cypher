// The relationships of one type that leave some nodes
// A second MATCH would let a plan made on an empty graph scan every relationship for each node.
UNWIND $nodes AS node
MATCH (a) WHERE id(a) = node
UNWIND [(a)-[r:$($type)]->(b) | [id(b), [key IN $keys | r[key]]]] AS row
RETURN collect(node) AS start, collect(row[0]) AS end, collect(row[1]) AS values
