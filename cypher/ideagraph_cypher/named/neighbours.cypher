// The concepts that most often share a paper with one concept
// :param concept => "machine translation"
WITH $concept AS wanted
CALL (wanted) {
  MATCH (c:Concept) WHERE c.papers > CASE wanted WHEN '' THEN 0 END AND NOT c.vague
  RETURN c ORDER BY c.papers DESC
  UNION ALL MATCH (c:Concept {name: wanted}) RETURN c
  UNION ALL MATCH (c:Concept) WHERE any(name IN c.aliases + c.id WHERE toLower(name) = toLower(wanted)) RETURN c
}
WITH c LIMIT 1
MATCH (c)-[link:CO_OCCURS]-(other:Concept) WHERE NOT other.vague
RETURN c.name AS concept, other.name AS neighbour, link.papers AS papers, link.first_year AS first_year
ORDER BY papers DESC, neighbour LIMIT 25
