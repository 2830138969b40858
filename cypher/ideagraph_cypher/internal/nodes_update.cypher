// Update nodes by internal id: their further labels replace any of the others
UNWIND range(0, size($rows) - 1) AS at
MATCH (n) WHERE id(n) = $nodes[at]
REMOVE n:$([label IN labels(n) WHERE label IN $others AND NOT label IN $labels[at]])
SET n:$($labels[at]), n += $rows[at]
