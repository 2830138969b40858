// The ids and internal ids of the nodes with a label
MATCH (n:$($label)) WHERE n.id IS NOT NULL
RETURN collect(n.id) AS ids, collect(id(n)) AS nodes
