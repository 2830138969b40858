// The names of concepts that more than one paper mentions
MATCH (c:Concept) WHERE c.papers > 1 RETURN collect(c.name) AS names
