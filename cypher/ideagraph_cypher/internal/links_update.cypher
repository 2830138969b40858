// Update relationships by internal id
UNWIND range(0, size($rows) - 1) AS at
MATCH ()-[r]->() WHERE id(r) = $links[at]
SET r += $rows[at]
