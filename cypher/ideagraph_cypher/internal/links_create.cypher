// Create relationships from the internal ids of their ends, and their properties
UNWIND range(0, size($rows) - 1) AS at
MATCH (a) WHERE id(a) = $starts[at]
MATCH (b) WHERE id(b) = $ends[at]
CREATE (a)-[r:$($type)]->(b)
SET r = $rows[at]
