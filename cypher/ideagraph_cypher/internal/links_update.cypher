// Update relationships from rows of [internal id, properties]
UNWIND $rows AS row
MATCH ()-[r]->() WHERE id(r) = row[0]
SET r += row[1]
