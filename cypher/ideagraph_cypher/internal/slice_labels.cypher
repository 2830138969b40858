// The concepts of each type, and the authors in the order of their ids
MATCH (n:Method) WITH collect(id(n)) AS nodes RETURN 'Method' AS label, nodes
UNION ALL
MATCH (n:Task) WITH collect(id(n)) AS nodes RETURN 'Task' AS label, nodes
UNION ALL
MATCH (n:Drug) WITH collect(id(n)) AS nodes RETURN 'Drug' AS label, nodes
UNION ALL
MATCH (n:Disease) WITH collect(id(n)) AS nodes RETURN 'Disease' AS label, nodes
UNION ALL
MATCH (n:Topic) WITH collect(id(n)) AS nodes RETURN 'Topic' AS label, nodes
UNION ALL
MATCH (n:Author) WHERE n.id IS NOT NULL WITH n ORDER BY n.id WITH collect(id(n)) AS nodes RETURN 'Author' AS label, nodes
