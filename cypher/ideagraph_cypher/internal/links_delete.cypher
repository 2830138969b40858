// Delete relationships by internal id
UNWIND $links AS link
MATCH ()-[r]->() WHERE id(r) = link
DELETE r
