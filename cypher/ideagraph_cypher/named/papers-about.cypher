// The latest papers that mention one concept
// :param concept => "machine translation"
WITH $concept AS wanted
CALL (wanted) {
  MATCH (c:Concept) WHERE c.papers > CASE wanted WHEN '' THEN 0 END AND NOT c.vague
  RETURN c ORDER BY c.papers DESC
  UNION ALL MATCH (c:Concept {name: wanted}) RETURN c
  UNION ALL MATCH (c:Concept) WHERE any(name IN c.aliases + c.id WHERE toLower(name) = toLower(wanted)) RETURN c
}
WITH c LIMIT 1
MATCH (c)<-[:MENTIONS]-(p:Paper)
WITH p ORDER BY coalesce(p.year, 0) DESC, p.id LIMIT 25
RETURN p.year AS year, coalesce(p.title, p.id) AS paper, p.venue AS venue, p.url AS url
