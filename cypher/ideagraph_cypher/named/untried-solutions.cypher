// Methods or drugs that no paper has tried on one problem
// :param problem => "machine translation"
WITH $problem AS wanted
CALL (wanted) {
  MATCH (c:Concept) WHERE c.papers > CASE wanted WHEN '' THEN 0 END AND NOT c.vague AND c:Task|Disease
  RETURN c ORDER BY c.papers DESC
  UNION ALL MATCH (c:Concept {name: wanted}) RETURN c
  UNION ALL MATCH (c:Concept) WHERE any(name IN c.aliases + c.id WHERE toLower(name) = toLower(wanted)) RETURN c
}
WITH c LIMIT 1
WITH c, COLLECT {
  MATCH (r:Run) WHERE (r.request IS NULL OR r.request = 'solution about ' + c.id)
    AND COLLECT { MATCH (r)-[:PROPOSED]->(h) RETURN h.kind LIMIT 1 } = ['solution']
  WITH r ORDER BY r.created DESC LIMIT 1
  MATCH (c)<-[:PROBLEM]-(h:Hypothesis) WHERE r.id + ' about ' + c.id IN h.lists AND NOT h.dismissed
  MATCH (r)-[p:PROPOSED]->(h)
  WITH r, h, p ORDER BY p.rank WITH r, h, head(collect(p)) AS p
  RETURN p {.score, .probability, id: h.id, names: [(h)-[:SOLUTION]->(one) | one.name], basis: r.model} ORDER BY p.rank
} AS forecast
// Where no run has any, the ten most similar problems vote for theirs.
WITH c, forecast, COLLECT {
  WITH c WHERE forecast = []
  MATCH (c)-[:SOLVED_BY|TREATED_BY]->(shared) WHERE NOT shared.vague
  WITH shared ORDER BY shared.papers DESC, shared.id LIMIT 100
  MATCH (shared)<-[:SOLVED_BY|TREATED_BY]-(like) WHERE like <> c
  WITH like, sum(1 / log(2.0 + shared.papers)) / sqrt(like.papers) AS likeness WHERE NOT like.vague
  WITH like, likeness ORDER BY likeness DESC, like.id LIMIT 10
  MATCH (like)-[:SOLVED_BY|TREATED_BY]->(one) WHERE NOT one.vague AND one.papers >= 3
  WITH one, sum(likeness) AS score ORDER BY round(score, 6) DESC, one.papers DESC, one.id
  WHERE NOT EXISTS { (one)-[:SOLVED_BY|TREATED_BY|INDUCED_BY|NOT_HELPED_BY|LISTED_WITH|BROADER]-(c) }
    AND NOT EXISTS { MATCH (k:KnownPair) WHERE all(member IN [c, one] WHERE any(key IN k.keys WHERE key IN member.keys)) }
  RETURN {score: round(score, 3), names: [one.name], basis: 'similar problems'} LIMIT 20
} AS voted
UNWIND forecast + voted AS idea
RETURN c.name AS problem, idea.names AS untried, idea.probability AS probability, idea.score AS score,
       idea.basis AS basis, idea.id AS id
