// Delete relationships by internal id
UNWIND $rows AS link
MATCH ()-[r]->() WHERE id(r) = link
DELETE r
