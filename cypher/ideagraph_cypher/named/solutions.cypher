// The methods or drugs that papers report for one problem
// :param problem => "machine translation"
WITH $problem AS wanted
CALL (wanted) {
  MATCH (c:Concept) WHERE c.papers > CASE wanted WHEN '' THEN 0 END AND NOT c.vague AND c:Task|Disease
  RETURN c ORDER BY c.papers DESC
  UNION ALL MATCH (c:Concept {name: wanted}) RETURN c
  UNION ALL MATCH (c:Concept) WHERE any(name IN c.aliases + c.id WHERE toLower(name) = toLower(wanted)) RETURN c
}
WITH c LIMIT 1
MATCH (c)-[link:SOLVED_BY|TREATED_BY]->(s:Concept) WHERE NOT s.vague
RETURN c.name AS problem, s.name AS solution, link.papers AS papers, link.first_year AS first_year
ORDER BY papers DESC, solution LIMIT 25
