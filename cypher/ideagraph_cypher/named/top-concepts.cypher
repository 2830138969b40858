// The 50 most used concepts that can appear in a hypothesis
MATCH (c:Concept) WHERE NOT c.vague
RETURN c.name AS name, [label IN labels(c) WHERE label <> 'Concept'][0] AS type,
       c.papers AS papers, c.first_year AS first_year
ORDER BY papers DESC, name LIMIT 50
