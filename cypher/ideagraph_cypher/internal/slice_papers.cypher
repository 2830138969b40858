// The papers up to a year, as parallel lists
MATCH (p:Paper) WHERE p.year <= $until
RETURN collect(id(p)) AS node, collect(p.id) AS id, collect(p.year) AS year, collect(coalesce(p.venue, '')) AS venue,
       collect(p.abstract IS NOT NULL) AS has_abstract
