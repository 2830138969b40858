// How many papers mention one concept in each year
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
RETURN c.name AS concept, p.year AS year, count(*) AS papers ORDER BY year
