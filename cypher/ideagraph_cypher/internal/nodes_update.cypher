// Update nodes from rows of [internal id, further labels, properties]
UNWIND $rows AS row
MATCH (n) WHERE id(n) = row[0]
REMOVE n:$($labels)
SET n:$(row[1]), n += row[2]
