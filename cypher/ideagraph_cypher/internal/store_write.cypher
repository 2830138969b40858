// Record the store's format and state
MERGE (s:Ideagraph)
SET s += $store
