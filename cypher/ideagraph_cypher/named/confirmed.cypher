// Hypotheses that later papers confirmed
MATCH (r:Run)-[proposed:PROPOSED {status: 'confirmed'}]->(h:Hypothesis)-[:CONFIRMED_BY]->(p:Paper)
RETURN r.id AS run, proposed.rank AS rank, h.id AS id, h.statement AS statement,
       min(p.year) AS confirmed_in, count(p) AS papers
ORDER BY run DESC, rank LIMIT 100
