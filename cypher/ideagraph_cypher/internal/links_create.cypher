// Create relationships from rows of [internal id, internal id, properties]
UNWIND $rows AS row
MATCH (a) WHERE id(a) = row[0]
MATCH (b) WHERE id(b) = row[1]
CREATE (a)-[r:$($type)]->(b)
SET r = row[2]
