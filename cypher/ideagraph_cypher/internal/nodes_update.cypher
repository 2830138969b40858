// Update nodes by internal id
UNWIND range(0, size($rows) - 1) AS at
MATCH (n) WHERE id(n) = $nodes[at]
SET n += $rows[at]
