// Give each node its label in place of any of the others
UNWIND range(0, size($nodes) - 1) AS at
MATCH (n) WHERE id(n) = $nodes[at]
REMOVE n:$([label IN labels(n) WHERE label IN $others AND label <> $labels[at]])
SET n:$($labels[at])
