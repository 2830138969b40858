// Everything that each run proposed, oldest run first
MATCH (r:Run)-[p:PROPOSED]->(h:Hypothesis)
WITH r, p, h ORDER BY p.rank
WITH r, collect(p {.rank, .score, .probability, .members, kind: h.kind, dismissed: h.dismissed}) AS proposals
RETURN r {.id, .model, .until, .horizon, .seed, .created} AS run, proposals ORDER BY r.created, r.id
