// Concepts with some text in their name, the most used first
// :param text => "translation"
WITH $text AS wanted
CALL (wanted) {
  WITH toLower(wanted) AS lower MATCH (c:Concept) WHERE c.id CONTAINS lower RETURN c
  UNION MATCH (c:Concept) WHERE c.name CONTAINS wanted RETURN c
}
RETURN c.name AS name, [label IN labels(c) WHERE label <> 'Concept'][0] AS type, c.papers AS papers, c.vague AS vague
ORDER BY toLower(wanted) IN [c.id, toLower(name)] DESC, papers DESC, c.id LIMIT 20
