// Give nodes other ids, from rows of [old id, new id]
UNWIND $rows AS row
MATCH (n:$($label) {id: row[0]})
SET n.id = row[1]
