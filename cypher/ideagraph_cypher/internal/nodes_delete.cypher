// Delete nodes by internal id
UNWIND $rows AS node
MATCH (n) WHERE id(n) = node
DETACH DELETE n
