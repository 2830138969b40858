// How many papers each year has
MATCH (p:Paper)
RETURN p.year AS year, count(*) AS papers, count(p.abstract) AS with_abstract ORDER BY year
