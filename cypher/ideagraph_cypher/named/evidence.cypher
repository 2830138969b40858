// The papers behind one hypothesis, and those that confirmed it
// :param id => "h-0123456789"
MATCH (h:Hypothesis)-[link:SUPPORTED_BY|CONFIRMED_BY]->(p:Paper) WHERE h.id = $id OR $id IN h.aliases
RETURN type(link) AS link, p.year AS year, coalesce(p.title, p.id) AS paper, p.url AS url,
       COLLECT { MATCH (h)-[:COMBINES]->(c)<-[:MENTIONS]-(p) RETURN c.name ORDER BY c.name } AS concepts
ORDER BY link, year DESC, paper
