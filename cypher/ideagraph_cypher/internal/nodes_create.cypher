// Create nodes from their further labels and their properties
UNWIND range(0, size($rows) - 1) AS at
CREATE (n:$([$label] + $labels[at]))
SET n = $rows[at]
RETURN collect(id(n)) AS nodes
