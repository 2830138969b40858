// Create nodes as `history_read` gave them
UNWIND $rows AS row
CREATE (n:$($label)) SET n = row.node
WITH n, row
UNWIND row.proposed AS link
MATCH (h:Hypothesis {id: link[0]})
CREATE (n)-[p:PROPOSED]->(h) SET p = link[1]
