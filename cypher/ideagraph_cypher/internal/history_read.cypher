// The nodes of one label that no corpus gives, with what each proposed
MATCH (n:$($label))
RETURN properties(n) AS node, [(n)-[p:PROPOSED]->(h:Hypothesis) | [h.id, properties(p)]] AS proposed
