// What shares papers with both of two concepts, up to a year (null for all years)
// :param concept => "machine translation"
// :param other => "active learning"
// :param year => null
WITH $concept AS wanted
CALL (wanted) {
  MATCH (a:Concept) WHERE a.papers > CASE wanted WHEN '' THEN 0 END AND NOT a.vague
  RETURN a ORDER BY a.papers DESC
  UNION ALL MATCH (a:Concept {name: wanted}) RETURN a
  UNION ALL MATCH (a:Concept) WHERE any(name IN a.aliases + a.id WHERE toLower(name) = toLower(wanted)) RETURN a
}
WITH a LIMIT 1
WITH a, $other AS wanted
CALL (a, wanted) {
  MATCH (b:Concept) WHERE b.papers > CASE wanted WHEN '' THEN 0 END AND NOT b.vague AND b <> a
  RETURN b ORDER BY b.papers DESC
  UNION ALL MATCH (b:Concept {name: wanted}) RETURN b
  UNION ALL MATCH (b:Concept) WHERE any(name IN b.aliases + b.id WHERE toLower(name) = toLower(wanted)) RETURN b
}
WITH a, b LIMIT 1
UNWIND [a, b] AS c
MATCH (c)<-[:MENTIONS]-(p) WHERE p.year <= coalesce($year, p.year)
MATCH (p)-[:MENTIONS]->(bridge)
WITH a, b, c, bridge, count(*) AS papers
WITH a, b, bridge, sum(CASE c WHEN a THEN papers END) AS with_concept, sum(CASE c WHEN b THEN papers END) AS with_other
WHERE with_concept > 0 AND with_other > 0 AND NOT bridge.vague AND NOT bridge IN [a, b]
ORDER BY CASE WHEN with_concept < with_other THEN with_concept ELSE with_other END DESC,
         with_concept + with_other DESC, bridge.name
WITH a, b, bridge, with_concept, with_other
WHERE none(c IN [a, b] WHERE EXISTS { (c)-[:BROADER*1..4]->(bridge) } OR EXISTS { (bridge)-[:BROADER*1..4]->(c) })
RETURN bridge.name AS bridge, with_concept, with_other LIMIT 15
