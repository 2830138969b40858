// The sentences behind the links between a problem and a method or drug
// :param problem => "machine translation"
// :param solution => "beam search"
WITH $problem AS wanted
CALL (wanted) {
  MATCH (c:Concept) WHERE c.papers > CASE wanted WHEN '' THEN 0 END AND NOT c.vague AND c:Task|Disease
  RETURN c ORDER BY c.papers DESC
  UNION ALL MATCH (c:Concept {name: wanted}) RETURN c
  UNION ALL MATCH (c:Concept) WHERE any(name IN c.aliases + c.id WHERE toLower(name) = toLower(wanted)) RETURN c
}
WITH c LIMIT 1
WITH c, $solution AS wanted
CALL (c, wanted) {
  MATCH (c)-[link]->(s) WHERE wanted = '' AND link.paper_ids IS NOT NULL RETURN s ORDER BY link.papers DESC
  UNION ALL MATCH (s:Concept {name: wanted}) RETURN s
  UNION ALL MATCH (s:Concept) WHERE any(name IN s.aliases + s.id WHERE toLower(name) = toLower(wanted)) RETURN s
}
WITH c, s LIMIT 1
MATCH (c)-[link:SOLVED_BY|TREATED_BY|INDUCED_BY|NOT_HELPED_BY|LISTED_WITH]-(s)
UNWIND range(size(link.paper_ids) - 1, 0, -1)[..25] AS at
MATCH (p:Paper {id: link.paper_ids[at]})
WITH link, p, link.sentences[at] AS n, p.sentence_starts AS cuts,
     coalesce(p.title, '') + '\n' + coalesce(p.abstract, '') AS text
RETURN type(link) AS link, p.year AS year, p.id AS paper,
       CASE WHEN n + 1 < size(cuts) THEN trim(substring(text, cuts[n], cuts[n + 1] - cuts[n])) END AS sentence
ORDER BY link = 'LISTED_WITH', link, year DESC, paper
