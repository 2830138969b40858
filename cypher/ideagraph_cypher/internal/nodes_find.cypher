// The internal ids of some nodes, in the order asked
UNWIND $ids AS id
MATCH (n:$($label) {id: id})
RETURN collect(id(n)) AS nodes
