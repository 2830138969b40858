// The 20 best hypotheses of the latest run, with their concepts
MATCH (r:Run) WITH r ORDER BY r.created DESC LIMIT 1
MATCH (r)-[p:PROPOSED]->(h:Hypothesis) WHERE p.status <> 'known' AND NOT h.dismissed
WITH h, p ORDER BY p.rank WITH h, head(collect(p)) AS p
WITH p, h, [(h)-[:COMBINES]->(c) | c] AS concepts
WHERE size(concepts) = size(p.members) AND none(c IN concepts WHERE c.vague)
RETURN p.rank AS rank, h.id AS id, h AS hypothesis, p.score AS score, p.status AS status, concepts
ORDER BY rank LIMIT 20
