// A run's hypotheses in rank order: the latest run's, unless one is named
MATCH (r:Run) WHERE $run IS NULL OR r.id = $run
WITH r ORDER BY r.created DESC LIMIT 1
MATCH (r)-[p:PROPOSED]->(h:Hypothesis)
WITH r, h, p ORDER BY p.rank WITH r, h, head(collect(p)) AS p
WITH r, p, h, COLLECT { MATCH (h)-[:COMBINES]->(c) RETURN c ORDER BY c.id } AS members
WHERE NOT h.dismissed AND size(members) = size(p.members) AND none(c IN members WHERE c.vague)
      OR $status = 'known'
WITH r, p, h, members
WHERE ($kind IS NULL OR h.kind = $kind)
  AND (p.status = $status OR $status IS NULL AND p.status <> 'known')
  AND ($about IS NULL OR any(c IN members WHERE c.id = $about))
  AND ($author IS NULL OR any(c IN members WHERE EXISTS { (:Author {id: $author})-[:WROTE]->()-[:MENTIONS]->(c) }))
RETURN p.rank AS rank, h.id AS id, h.statement AS statement, h.kind AS kind, p.score AS score,
       p.probability AS probability, p.status AS status, r.until AS as_of, r.id AS run,
       [c IN members | c.name] AS concepts
ORDER BY rank
